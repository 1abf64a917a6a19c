import websocket from '@fastify/websocket';
import Fastify, { type FastifyInstance } from 'fastify';
import { config } from './config.js';
import { requireApiKey } from './hooks/api-key.js';
import { VERSION } from './lib/index.js';
import { artifactRoutes, downloadRoutes } from './routes/artifacts.js';
import { catalogRoutes } from './routes/catalog.js';
import { eventRoutes } from './routes/events.js';
import { jobRoutes } from './routes/jobs.js';
import { queueRoutes } from './routes/queues.js';
import { secretRoutes } from './routes/secrets.js';
import { healthRoutes, systemRoutes } from './routes/system.js';
import { webhookRoutes } from './routes/webhooks.js';

async function protectedRoutes(app: FastifyInstance): Promise<void> {
  app.addHook('onRequest', requireApiKey);
  await app.register(systemRoutes);
  await app.register(jobRoutes, { prefix: '/jobs' });
  await app.register(queueRoutes, { prefix: '/queues' });
  await app.register(eventRoutes, { prefix: '/events' });
  await app.register(webhookRoutes, { prefix: '/webhooks' });
  await app.register(secretRoutes, { prefix: '/secrets' });
  await app.register(artifactRoutes, { prefix: '/artifacts' });
  await app.register(catalogRoutes);
}

export async function buildApp(options: { openapi: boolean }): Promise<FastifyInstance> {
  const app = Fastify({ logger: { level: config.logLevel }, forceCloseConnections: true });
  if (options.openapi) {
    const swagger = await import('@fastify/swagger');
    await app.register(swagger.default, {
      openapi: {
        info: { title: 'Job server', version: VERSION },
        components: { securitySchemes: { apiKey: { type: 'apiKey', in: 'header', name: 'X-API-Key' } } },
        security: [{ apiKey: [] }],
      },
    });
  }
  await app.register(websocket);
  await app.register(healthRoutes);
  await app.register(downloadRoutes, { prefix: '/downloads' });
  await app.register(protectedRoutes);
  return app;
}
