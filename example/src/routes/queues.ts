import type { FastifyPluginCallback } from 'fastify';
import { errors, flag, integer, listOf, nameParams, noContent, object, text, type ByName } from '../lib/index.js';
import { createQueue, deleteQueue, listJobs, listQueues, pauseQueue, wakeWorker } from '../services/index.js';
import type { Queue } from '../services/index.js';

const queueSchema = object({ name: text, paused: flag, waiting: integer });

function withWaiting(queue: Queue): Queue & { waiting: number } {
  return { ...queue, waiting: listJobs({ queue: queue.name, status: 'queued' }).length };
}

export const queueRoutes: FastifyPluginCallback = (app, _options, done) => {
  app.post<{ Body: { name: string; paused?: boolean } }>(
    '',
    {
      schema: {
        body: object({ name: text }, { paused: flag }),
        response: { 201: queueSchema, ...errors },
      },
    },
    (request, reply) => reply.code(201).send(withWaiting(createQueue(request.body.name, request.body.paused ?? false))),
  );

  app.get(
    '',
    {
      schema: {
        response: { 200: object({ items: listOf(queueSchema) }), ...errors },
      },
    },
    () => ({ items: listQueues().map(withWaiting) }),
  );

  app.patch<ByName & { Body: { paused: boolean } }>(
    '/:name',
    {
      schema: {
        params: nameParams,
        body: object({ paused: flag }),
        response: { 200: queueSchema, ...errors },
      },
    },
    (request) => {
      const queue = pauseQueue(request.params.name, request.body.paused);
      wakeWorker();
      return withWaiting(queue);
    },
  );

  app.delete<ByName>(
    '/:name',
    {
      schema: {
        params: nameParams,
        response: { 204: noContent, ...errors },
      },
    },
    (request, reply) => {
      deleteQueue(request.params.name);
      return reply.code(204).send();
    },
  );

  done();
};
