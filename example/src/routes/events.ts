import type { FastifyPluginCallback } from 'fastify';
import { errors, integer, listOf, object, text } from '../lib/index.js';
import { eventsAfter, subscribe } from '../services/index.js';

interface After {
  Querystring: { after?: number };
}

const querystring = object({}, { after: { type: 'integer', minimum: 0 } });
const eventSchema = object({ kind: text, seq: integer, subject: text });
const streamSchema = {
  querystring,
  response: {
    200: { description: 'Server-sent events', content: { 'text/event-stream': { schema: text } } },
    ...errors,
  },
};

const HELLO = { kind: 'hello' };

export const eventRoutes: FastifyPluginCallback = (app, _options, done) => {
  app.get<After>(
    '',
    {
      schema: {
        querystring,
        response: { 200: object({ items: listOf(eventSchema) }), ...errors },
      },
    },
    (request) => ({ items: eventsAfter(request.query.after ?? 0) }),
  );

  app.get<After>('/stream', { schema: streamSchema }, (request, reply) => {
    const send = (event: object): void => void reply.raw.write(`data: ${JSON.stringify(event)}\n\n`);
    reply.hijack();
    reply.raw.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-cache' });
    send(HELLO);
    reply.raw.on('close', subscribe(send, request.query.after));
  });

  app.get<After>('/socket', { websocket: true, schema: { hide: true, querystring } }, (socket, request) => {
    const send = (event: object): void => socket.send(JSON.stringify(event));
    send(HELLO);
    socket.on('close', subscribe(send, request.query.after));
    socket.on('message', (message: Buffer) => {
      if (message.toString() === 'ping') send({ kind: 'pong' });
      else socket.close(1003, 'Only "ping" is understood');
    });
  });

  done();
};
