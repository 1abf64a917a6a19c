import type { FastifyPluginCallback } from 'fastify';
import { forbidCaching } from '../hooks/no-store.js';
import { errors, integer, listOf, nameParams, noContent, object, text, type ByName } from '../lib/index.js';
import { deleteSecret, listSecrets, putSecret } from '../services/index.js';

// The value is left out of the response schema, so it is never sent back.
const secretSchema = object({ name: text, version: integer });

export const secretRoutes: FastifyPluginCallback = (app, _options, done) => {
  app.addHook('onRequest', forbidCaching);

  app.put<ByName & { Body: { value: string } }>(
    '/:name',
    {
      schema: {
        params: nameParams,
        body: object({ value: text }),
        response: { 200: secretSchema, ...errors },
      },
    },
    (request) => putSecret(request.params.name, request.body.value),
  );

  app.get(
    '',
    {
      schema: {
        response: { 200: object({ items: listOf(secretSchema) }), ...errors },
      },
    },
    () => ({ items: listSecrets() }),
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
      deleteSecret(request.params.name);
      return reply.code(204).send();
    },
  );

  done();
};
