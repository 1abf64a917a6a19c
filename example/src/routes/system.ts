import type { FastifyPluginCallback } from 'fastify';
import { config } from '../config.js';
import { errors, flag, integer, object, text, VERSION } from '../lib/index.js';

const healthSchema = {
  security: [],
  response: { 200: object({ status: text }) },
};

const infoSchema = {
  response: { 200: object({ name: text, version: text, authRequired: flag, maxQueues: integer }), ...errors },
};

export const healthRoutes: FastifyPluginCallback = (app, _options, done) => {
  app.get('/health', { schema: healthSchema }, () => ({ status: 'ok' }));
  done();
};

export const systemRoutes: FastifyPluginCallback = (app, _options, done) => {
  app.get('/info', { schema: infoSchema }, () => ({
    name: 'job-server',
    version: VERSION,
    authRequired: config.apiKey !== '',
    maxQueues: config.maxQueues,
  }));
  done();
};
