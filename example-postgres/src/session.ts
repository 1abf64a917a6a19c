import type { FastifyRequest } from 'fastify';
import { firstRow } from './database.js';

export interface Session {
  token: string;
  userId: number;
  name: string;
}

export function refusal(statusCode: number, message: string): Error {
  return Object.assign(new Error(message), { statusCode });
}

/** The session whose token the request carries. */
export async function requireSession({ headers }: FastifyRequest): Promise<Session> {
  const session = await firstRow<Session>(
    'SELECT token, user_id AS "userId", name FROM sessions JOIN users ON users.id = user_id WHERE token::text = $1',
    headers.authorization?.replace(/^Bearer /, ''),
  );
  if (!session) throw refusal(401, 'log in first');
  return session;
}
