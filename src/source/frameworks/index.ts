import { controllers } from './controllers.js';
import { express } from './express.js';
import { fastapi } from './fastapi.js';
import { fastify } from './fastify.js';
import { flask } from './flask.js';
import type { Framework } from './framework.js';
import { hono } from './hono.js';
import { koa } from './koa.js';
import { nestjs } from './nest.js';
import { nextjs } from './nextjs.js';

export const FRAMEWORKS: readonly Framework[] = [
  fastify,
  express,
  controllers,
  nestjs,
  hono,
  koa,
  nextjs,
  fastapi,
  flask,
];
