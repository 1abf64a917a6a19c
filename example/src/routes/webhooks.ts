import type { FastifyPluginCallback } from 'fastify';
import {
  errors,
  flag,
  idParams,
  integer,
  listOf,
  noContent,
  object,
  pageOf,
  pageQuery,
  paginate,
  text,
} from '../lib/index.js';
import type { ById, PageQuery } from '../lib/index.js';
import { createWebhook, deleteWebhook, listDeliveries, listWebhooks, type WebhookInput } from '../services/index.js';

// The signing key is left out of the response schema, so it is never sent back.
const webhookSchema = object({ id: text, url: text, kinds: listOf(text) });
const deliverySchema = object({ id: text, kind: text, attempts: integer, delivered: flag });

export const webhookRoutes: FastifyPluginCallback = (app, _options, done) => {
  app.post<{ Body: WebhookInput }>(
    '',
    {
      schema: {
        body: object({ url: text }, { kinds: { ...listOf(text), default: [] }, signingKey: text }),
        response: { 201: webhookSchema, ...errors },
      },
    },
    (request, reply) => reply.code(201).send(createWebhook(request.body)),
  );

  app.get(
    '',
    {
      schema: {
        response: { 200: object({ items: listOf(webhookSchema) }), ...errors },
      },
    },
    () => ({ items: listWebhooks() }),
  );

  app.delete<ById>(
    '/:id',
    {
      schema: {
        params: idParams,
        response: { 204: noContent, ...errors },
      },
    },
    (request, reply) => {
      deleteWebhook(request.params.id);
      return reply.code(204).send();
    },
  );

  app.get<ById & { Querystring: PageQuery }>(
    '/:id/deliveries',
    {
      schema: {
        params: idParams,
        querystring: object({}, pageQuery),
        response: { 200: pageOf(deliverySchema), ...errors },
      },
    },
    (request) => paginate(listDeliveries(request.params.id), request.query),
  );

  done();
};
