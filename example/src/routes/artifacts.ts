import type { FastifyPluginCallback } from 'fastify';
import { forbidCaching } from '../hooks/no-store.js';
import { errors, integer, nameParams, object, pageOf, pageQuery, paginate, text } from '../lib/index.js';
import type { ByName, PageQuery } from '../lib/index.js';
import { createLink, download, listArtifacts, putArtifact } from '../services/index.js';

const artifactSchema = object({ name: text, bytes: integer, sha256: text });
const linkSchema = object({ path: text, expires: integer, signature: text });

export const artifactRoutes: FastifyPluginCallback = (app, _options, done) => {
  app.put<ByName & { Body: { content: string } }>(
    '/:name',
    {
      schema: {
        params: nameParams,
        body: object({ content: text }),
        response: { 200: artifactSchema, ...errors },
      },
    },
    (request) => putArtifact(request.params.name, request.body.content),
  );

  app.get<{ Querystring: PageQuery }>(
    '',
    {
      schema: {
        querystring: object({}, pageQuery),
        response: { 200: pageOf(artifactSchema), ...errors },
      },
    },
    (request) => paginate(listArtifacts(), request.query),
  );

  app.post<ByName>(
    '/:name/links',
    {
      schema: {
        params: nameParams,
        response: { 201: linkSchema, ...errors },
      },
    },
    (request, reply) => reply.code(201).send(createLink(request.params.name)),
  );

  done();
};

/** A signed link stands in for the API key. */
export const downloadRoutes: FastifyPluginCallback = (app, _options, done) => {
  app.addHook('onRequest', forbidCaching);

  app.get<ByName & { Querystring: { expires: number; signature: string } }>(
    '/:name',
    {
      schema: {
        security: [],
        params: nameParams,
        querystring: object({ expires: integer, signature: text }),
        response: { 200: { description: 'The content', content: { 'text/plain': { schema: text } } }, ...errors },
      },
    },
    (request) => download(request.params.name, request.query.expires, request.query.signature),
  );

  done();
};
