import { languageOf } from '../languages/index.js';
import type { Language } from '../languages/language.js';
import { controllers } from './controllers.js';
import { django } from './django/index.js';
import { express } from './express.js';
import { fastapi } from './fastapi.js';
import { fastify } from './fastify.js';
import { flask } from './flask.js';
import type { Framework } from './framework.js';
import { chi } from './go/chi.js';
import { echo } from './go/echo.js';
import { gin } from './go/gin.js';
import { gorilla } from './go/gorilla.js';
import { netHttp } from './go/net-http.js';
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
  django,
  netHttp,
  gin,
  echo,
  chi,
  gorilla,
];

export function frameworksOf(language: Language): Framework[] {
  return FRAMEWORKS.filter((framework) => framework.language === language);
}

export function frameworkNamed(name: string | undefined): Framework | undefined {
  return FRAMEWORKS.find((framework) => framework.name === name);
}

/** The language of a server's entry. A folder is served by a framework whose routes are files. */
export function languageOfEntry(entry: string): Language {
  return languageOf(entry) ?? (FRAMEWORKS.find((framework) => framework.serverFolders) as Framework).language;
}
