import type { FastifyInstance } from 'fastify';
import { firstRow, pool } from './database.js';
import { refusal, requireSession } from './session.js';

interface Note {
  id: number;
  text: string;
}

interface OneNote {
  Params: { id: number };
}

const body = { type: 'object', required: ['text'], properties: { text: { type: 'string', minLength: 1 } } };
const params = { type: 'object', properties: { id: { type: 'integer', minimum: 1, maximum: 2 ** 31 - 1 } } };

export function notes(app: FastifyInstance): void {
  app.post<{ Body: { text: string } }>('', { schema: { body } }, async (request, reply) => {
    const { userId } = await requireSession(request);
    const sql = 'INSERT INTO notes (user_id, text) VALUES ($1, $2) RETURNING id, text';
    return reply.code(201).send(await firstRow(sql, userId, request.body.text));
  });

  app.get('', async (request) => {
    const { userId } = await requireSession(request);
    return (await pool.query<Note>('SELECT id, text FROM notes WHERE user_id = $1 ORDER BY id', [userId])).rows;
  });

  app.get<OneNote>('/:id', { schema: { params } }, async (request) => {
    const { userId } = await requireSession(request);
    const note = await firstRow('SELECT id, text FROM notes WHERE id = $1 AND user_id = $2', request.params.id, userId);
    if (!note) throw refusal(404, 'no such note');
    return note;
  });

  app.delete<OneNote>('/:id', { schema: { params } }, async (request, reply) => {
    const { userId } = await requireSession(request);
    const sql = 'DELETE FROM notes WHERE id = $1 AND user_id = $2 RETURNING id';
    if (!(await firstRow(sql, request.params.id, userId))) throw refusal(404, 'no such note');
    return reply.code(204).send();
  });
}
