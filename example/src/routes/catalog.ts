import type { FastifyPluginCallback } from 'fastify';
import { errors, listOf, nameParams, object, pageOf, pageQuery, paginate, text } from '../lib/index.js';
import type { ByName, PageQuery } from '../lib/index.js';
import {
  createTemplate,
  fillTemplate,
  listLabels,
  listTemplates,
  putLabel,
  submitJob,
  taskSchema,
  wakeWorker,
} from '../services/index.js';
import type { Template } from '../services/index.js';
import { jobSchema } from './jobs.js';

const templateSchema = object({ name: text, task: taskSchema });
const color = { type: 'string', pattern: '^#[0-9a-fA-F]{6}$' };
const labelSchema = object({ name: text, color });

/** Two small areas share this router: job templates and labels. */
export const catalogRoutes: FastifyPluginCallback = (app, _options, done) => {
  app.post<{ Body: Template }>(
    '/templates',
    {
      schema: {
        body: templateSchema,
        response: { 201: templateSchema, ...errors },
      },
    },
    (request, reply) => reply.code(201).send(createTemplate(request.body.name, request.body.task)),
  );

  app.get<{ Querystring: PageQuery }>(
    '/templates',
    {
      schema: {
        querystring: object({}, pageQuery),
        response: { 200: pageOf(templateSchema), ...errors },
      },
    },
    (request) => paginate(listTemplates(), request.query),
  );

  app.post<ByName & { Body: { values: Record<string, string> } }>(
    '/templates/:name/jobs',
    {
      schema: {
        params: nameParams,
        body: object({ values: { type: 'object', additionalProperties: text } }),
        response: { 201: jobSchema, ...errors },
      },
    },
    (request, reply) => {
      const job = submitJob(fillTemplate(request.params.name, request.body.values));
      wakeWorker();
      return reply.code(201).send(job);
    },
  );

  app.put<ByName & { Body: { color: string } }>(
    '/labels/:name',
    {
      schema: {
        params: nameParams,
        body: object({ color }),
        response: { 200: labelSchema, ...errors },
      },
    },
    (request) => putLabel(request.params.name, request.body.color),
  );

  app.get<{ Querystring: { prefix?: string } }>(
    '/labels',
    {
      schema: {
        querystring: object({}, { prefix: text }),
        response: { 200: object({ items: listOf(labelSchema) }), ...errors },
      },
    },
    (request) => ({ items: listLabels(request.query.prefix ?? '') }),
  );

  done();
};
