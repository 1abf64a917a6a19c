import type { FastifyPluginCallback } from 'fastify';
import { config } from '../config.js';
import { errors, flag, integer, object, text, VERSION } from '../lib/index.js';

export const healthRoutes: FastifyPluginCallback = (app, _options, done) => {
  app.get('/health', { schema: { security: [], response: { 200: object({ status: text }) } } }, () => ({
    status: 'ok',
  }));
  done();
};

export const systemRoutes: FastifyPluginCallback = (app, _options, done) => {
  const info = object({ name: text, version: text, authRequired: flag, maxQueues: integer });
  app.get('/info', { schema: { response: { 200: info, ...errors } } }, () => ({
    name: 'job-server',
    version: VERSION,
    authRequired: config.apiKey !== '',
    maxQueues: config.maxQueues,
  }));
  done();
};
