import { expect, test } from 'vitest';
import { python, routesOf, type RouteCase } from '../support/routes.js';

// The ways in which a default reaches a path.

test.each<RouteCase>([
  [
    "a variable with no default takes the example environment's value",
    {
      'index.js': "require('express')().get(`/api/${process.env.API_VERSION}/a`, h);",
      '.env.example': 'API_VERSION="v2" # x',
    },
    ['GET /api/v2/a'],
  ],
  [
    'env-schema',
    {
      'index.ts': `import Fastify from 'fastify';
        import envSchema from 'env-schema';
        const env = envSchema({
          schema: { type: 'object', properties: { P: { type: 'string', default: '/v1' } } },
        });
        Fastify().register(async (f) => f.get('/a', h), { prefix: env.P });`,
    },
    ['GET /v1/a'],
  ],
  [
    '@fastify/env',
    {
      'index.ts': `import Fastify from 'fastify';
        import env from '@fastify/env';
        import { Type } from '@sinclair/typebox';
        const app = Fastify();
        await app.register(env, { schema: Type.Object({ P: Type.String({ default: '/v1' }) }) });
        app.register(async (f) => f.get('/a', h), { prefix: app.config.P });`,
    },
    ['GET /v1/a'],
  ],
  [
    'env-var',
    {
      'index.ts': `import express from 'express';
        import { get } from 'env-var';
        express().get(get('P').default('/v1').asString() + '/a', h);`,
    },
    ['GET /v1/a'],
  ],
  [
    "a validator's result, spread",
    {
      'index.ts': `import express from 'express';
        import { z } from 'zod';
        const s = z.object({ P: z.string().default('/v1') });
        const r = s.safeParse(process.env);
        if (!r.success) {
          process.exit(1);
        }
        const env = { ...r.data, x: 1 };
        express().get(env.P + '/a', h);`,
    },
    ['GET /v1/a'],
  ],
  [
    "Nest's validation schema",
    {
      'main.ts': `import { NestFactory } from '@nestjs/core';
        import { Module, Controller, Get } from '@nestjs/common';
        import { ConfigModule, ConfigService } from '@nestjs/config';
        import * as Joi from 'joi';
        @Controller()
        class C {
          @Get('a') a() {}
        }
        @Module({
          imports: [ConfigModule.forRoot({ validationSchema: Joi.object({ P: Joi.string().default('api') }) })],
          controllers: [C],
        })
        class M {}
        const app = await NestFactory.create(M);
        app.setGlobalPrefix(app.get(ConfigService).get('P'));`,
    },
    ['GET /api/a'],
  ],
  [
    'a property of the config package',
    {
      'index.js': `const config = require('config');
        require('express')().get(config.api.prefix + '/a', h);`,
      'config/default.json': '{"api":{"prefix":"/api"}}',
    },
    ['GET /api/a'],
  ],
  [
    'Flask: config classes that agree, chosen by an unknown name',
    {
      'app.py': python`
        import os
        from flask import Flask, Blueprint
        class Base: PREFIX = '/api'
        class Dev(Base): pass
        class Prod(Base): pass
        by = dict(dev=Dev, prod=Prod)
        bp = Blueprint('a', __name__)
        @bp.get('/a')
        def a(): ...
        def create_app(name):
            app = Flask(__name__)
            app.config.from_object(by[name])
            app.register_blueprint(bp, url_prefix=app.config['PREFIX'])
            return app`,
    },
    ['GET /api/a'],
  ],
  [
    'Flask: from_pyfile and from_mapping',
    {
      'app.py': python`
        from flask import Flask
        app = Flask(__name__)
        app.config.from_mapping(V='/v1')
        app.config.from_pyfile('settings.py')
        app.add_url_rule(app.config['P'] + app.config['V'] + '/a', 'a', lambda: 1)`,
      'settings.py': "P = '/api'",
    },
    ['GET /api/v1/a'],
  ],
  [
    'a pydantic model as keyword arguments',
    {
      'main.py': python`
        from fastapi import FastAPI, APIRouter
        from pydantic import BaseModel
        class O(BaseModel):
            tags: list = []
        r = APIRouter(**O().model_dump())
        @r.get('/a')
        def a(): ...
        app = FastAPI(); app.include_router(r)`,
    },
    ['GET /a'],
  ],
  [
    'StrEnum with auto()',
    {
      'main.py': python`
        from enum import StrEnum, auto
        from fastapi import FastAPI
        class T(StrEnum):
            PETS = auto()
        app = FastAPI(); app.add_api_route(f'/{T.PETS}', lambda: 1)`,
    },
    ['GET /pets'],
  ],
  [
    'HTTPMethod',
    {
      'main.py': python`
        from http import HTTPMethod
        from fastapi import FastAPI
        app = FastAPI(); app.add_api_route('/a', lambda: 1, methods=[HTTPMethod.POST])`,
    },
    ['POST /a'],
  ],
])('%s', async (_, files, expected) => {
  expect(await routesOf(files)).toEqual(expected);
});
