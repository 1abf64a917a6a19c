import Fastify from 'fastify';
import { accounts } from './accounts.js';
import { pool } from './database.js';
import { notes } from './notes.js';

const app = Fastify({ logger: true });

app.get('/health', async () => {
  await pool.query('SELECT 1');
  return { status: 'ok' };
});
await app.register(accounts);
await app.register(notes, { prefix: '/notes' });

await app.listen({ host: '127.0.0.1', port: Number(process.env.PORT ?? 3000) });
