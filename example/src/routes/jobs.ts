import type { FastifyPluginCallback } from 'fastify';
import { errors, idParams, integer, object, pageOf, pageQuery, paginate, text } from '../lib/index.js';
import type { ById, PageQuery } from '../lib/index.js';
import {
  cancelJob,
  getJob,
  JOB_STATUSES,
  listJobs,
  retryJob,
  submitJob,
  taskSchema,
  wakeWorker,
} from '../services/index.js';
import type { JobStatus, Task } from '../services/index.js';

const status = { type: 'string', enum: JOB_STATUSES };
export const jobSchema = object(
  { id: text, queue: text, task: taskSchema, status, attempt: integer },
  { output: text, error: text },
);
const oneJob = { params: idParams, response: { 200: jobSchema, ...errors } };

export const jobRoutes: FastifyPluginCallback = (app, _options, done) => {
  app.post<{ Body: { task: Task; queue?: string } }>(
    '',
    {
      schema: {
        body: object({ task: taskSchema }, { queue: text }),
        response: { 201: jobSchema, ...errors },
      },
    },
    (request, reply) => {
      const job = submitJob(request.body.task, request.body.queue);
      wakeWorker();
      return reply.code(201).header('location', `/jobs/${job.id}`).send(job);
    },
  );

  app.get<{ Querystring: PageQuery & { status?: JobStatus; queue?: string } }>(
    '',
    {
      schema: {
        querystring: object({}, { ...pageQuery, status, queue: text }),
        response: { 200: pageOf(jobSchema), ...errors },
      },
    },
    (request) => paginate(listJobs(request.query), request.query),
  );

  app.get<ById>('/:id', { schema: oneJob }, (request) => getJob(request.params.id));

  app.get<ById>(
    '/:id/status',
    {
      schema: {
        deprecated: true,
        params: idParams,
        response: { 200: object({ status }), ...errors },
      },
    },
    (request, reply) => reply.header('deprecation', 'true').send({ status: getJob(request.params.id).status }),
  );

  app.post<ById>('/:id/cancel', { schema: oneJob }, (request) => cancelJob(request.params.id));

  app.post<ById>('/:id/retry', { schema: oneJob }, (request) => {
    const job = retryJob(request.params.id);
    wakeWorker();
    return job;
  });

  done();
};
