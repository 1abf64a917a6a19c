import type { FastifyInstance } from 'fastify';
import { randomBytes, scryptSync, timingSafeEqual } from 'node:crypto';
import { firstRow, pool } from './database.js';
import { refusal, requireSession } from './session.js';

interface Credentials {
  Body: { name: string; password: string };
}

const schema = {
  body: {
    type: 'object',
    required: ['name', 'password'],
    properties: { name: { type: 'string', minLength: 1 }, password: { type: 'string', minLength: 8 } },
  },
};

const hashOf = (password: string, salt: Buffer): Buffer => scryptSync(password, salt, 32);

export function accounts(app: FastifyInstance): void {
  app.post<Credentials>('/users', { schema }, async ({ body }, reply) => {
    const salt = randomBytes(16);
    const user = await firstRow(
      'INSERT INTO users (name, salt, password_hash) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING RETURNING id, name',
      body.name,
      salt,
      hashOf(body.password, salt),
    );
    if (!user) throw refusal(409, 'that name is taken');
    return reply.code(201).send(user);
  });

  app.post<Credentials>('/sessions', { schema }, async ({ body }, reply) => {
    const user = await firstRow<{ id: number; salt: Buffer; hash: Buffer }>(
      'SELECT id, salt, password_hash AS hash FROM users WHERE name = $1',
      body.name,
    );
    if (!user || !timingSafeEqual(user.hash, hashOf(body.password, user.salt))) {
      throw refusal(401, 'wrong name or password');
    }
    return reply.code(201).send(await firstRow('INSERT INTO sessions (user_id) VALUES ($1) RETURNING token', user.id));
  });

  app.get('/sessions/current', async (request) => ({ name: (await requireSession(request)).name }));

  app.delete('/sessions/current', async (request, reply) => {
    await pool.query('DELETE FROM sessions WHERE token = $1', [(await requireSession(request)).token]);
    return reply.code(204).send();
  });
}
