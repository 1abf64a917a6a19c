import { expect, test } from 'vitest';
import { routesOf, type RouteCase } from '../support/routes.js';

// Less usual parts of the JavaScript frameworks, and packages built on them.

test.each<RouteCase>([
  [
    "Express: a package's middleware in front of a router",
    {
      'index.js': `const e = require('express');
        const { auth } = require('pkg');
        const r = e.Router().get('/a', h);
        e().use(auth.required, r);`,
    },
    ['GET /a'],
  ],
  [
    "Express: a package's own router",
    {
      'index.js': `const express = require('express');
        const { addAsync } = require('@awaitjs/express');
        const r = require('express-async-router').AsyncRouter();
        r.get('/a', () => {});
        const app = express();
        app.use('/api', r);`,
    },
    ['GET /api/a'],
  ],
  [
    'Koa: combined routers',
    {
      'index.js': `const Koa = require('koa');
        const Router = require('koa-router');
        const combine = require('koa-combine-routers');
        const a = new Router().get('/a', h);
        const b = Router({ prefix: '/b' }).get('/c', h);
        new Koa().use(combine(a, b)());`,
    },
    ['GET /a', 'GET /b/c'],
  ],
  [
    'Koa: koa-route',
    {
      'index.js': `const Koa = require('koa');
        const _ = require('koa-route');
        new Koa().use(_.get('/a', h));`,
    },
    ['GET /a'],
  ],
  [
    'Koa: routes as objects',
    {
      'index.js': `const Koa = require('koa');
        const r = require('koa-joi-router')();
        r.prefix('/p');
        r.route({ method: 'post', path: '/a', handler: h });
        new Koa().use(r.middleware());`,
    },
    ['POST /p/a'],
  ],
  [
    'Hono: $ around an OpenAPI app',
    {
      'index.ts': `import { Hono } from 'hono';
        import { describeRoute } from 'hono-openapi';
        import { OpenAPIHono, createRoute, $ } from '@hono/zod-openapi';
        const sub = $(new OpenAPIHono().use(x())).openapi(createRoute({ method: 'get', path: '/c' }), h);
        export default new Hono()
          .get('/a', describeRoute({}), h)
          .route('/', new Hono().get('/b', h))
          .route('/api', sub);`,
    },
    ['GET /a', 'GET /api/c', 'GET /b'],
  ],
  [
    "Hono: a factory's initApp",
    {
      'index.ts': `import { createFactory } from 'hono/factory';
        const f = createFactory({
          initApp(a) {
            a.get('/a', h);
          },
        });
        export default f.createApp();`,
    },
    ['GET /a'],
  ],
  [
    'Nest: routes on the HTTP adapter get no prefix',
    {
      'main.ts': `import { NestFactory } from '@nestjs/core';
        import { Module, Controller, Get } from '@nestjs/common';
        @Controller()
        class C {
          @Get('a') a() {}
        }
        @Module({ controllers: [C] })
        class M {}
        const app = await NestFactory.create(M);
        app.setGlobalPrefix('api');
        app.getHttpAdapter().get('/h', () => {});
        app
          .getHttpAdapter()
          .getInstance()
          .get('/raw', () => {});`,
    },
    ['GET /api/a', 'GET /h', 'GET /raw'],
  ],
  [
    "Nest: an Express app of the user's own",
    {
      'main.ts': `import { NestFactory } from '@nestjs/core';
        import { Module, Controller, Get } from '@nestjs/common';
        import { ExpressAdapter } from '@nestjs/platform-express';
        import express from 'express';
        @Controller()
        class C {
          @Get('a') a() {}
        }
        @Module({ controllers: [C] })
        class M {}
        const e = express();
        e.get('/h', () => {});
        const app = await NestFactory.create(M, new ExpressAdapter(e));
        await app.init();
        e.listen(1);`,
    },
    ['GET /a', 'GET /h'],
  ],
  [
    'Nest: configurable and conditional modules, and a mixin',
    {
      'main.ts': `import { NestFactory } from '@nestjs/core';
        import { Module, Controller, Get, ConfigurableModuleBuilder } from '@nestjs/common';
        import { ConditionalModule } from '@nestjs/config';
        const { ConfigurableModuleClass } = new ConfigurableModuleBuilder()
          .setClassMethodName('forRoot')
          .build();
        @Controller()
        class A {
          @Get('a') a() {}
        }
        @Module({ controllers: [A] })
        class MA extends ConfigurableModuleClass {}
        @Controller()
        class B {
          @Get('b') a() {}
        }
        @Module({ controllers: [B] })
        class MB {}
        function Crud() {
          class Base {
            @Get('all') all() {}
          }
          return Base;
        }
        @Controller('c')
        class C extends Crud() {}
        @Module({ imports: [MA.forRoot({}), ConditionalModule.registerWhen(MB, 'X')], controllers: [C] })
        class M {}
        await NestFactory.create(M);`,
    },
    ['GET /a', 'GET /b', 'GET /c/all'],
  ],
  [
    'Nest: an overridden register()',
    {
      'main.ts': `import { NestFactory } from '@nestjs/core';
        import { Module, Controller, Get, ConfigurableModuleBuilder } from '@nestjs/common';
        const { ConfigurableModuleClass } = new ConfigurableModuleBuilder().build();
        @Controller()
        class A {
          @Get('a') a() {}
        }
        @Module({ controllers: [A] })
        class MA extends ConfigurableModuleClass {
          static register(o) {
            return { ...super.register(o), global: true };
          }
        }
        @Module({ imports: [MA.register({})] })
        class M {}
        await NestFactory.create(M);`,
    },
    ['GET /a'],
  ],
  [
    'Nest: deep imports and RequestMapping',
    {
      'main.ts': `import { NestFactory } from '@nestjs/core';
        import { Module, RequestMapping, RequestMethod } from '@nestjs/common';
        import { Controller, Get } from '@nestjs/common/decorators';
        @Controller()
        class A {
          @Get('a') a() {}
          @RequestMapping({ path: 'b', method: RequestMethod.POST }) b() {}
        }
        @Module({ controllers: [A] })
        class M {}
        await NestFactory.create(M);`,
    },
    ['GET /a', 'POST /b'],
  ],
  [
    'Nest: nest-router',
    {
      'main.ts': `import { NestFactory } from '@nestjs/core';
        import { Module, Controller, Get } from '@nestjs/common';
        import { RouterModule } from 'nest-router';
        @Controller()
        class A {
          @Get('a') a() {}
        }
        @Module({ controllers: [A] })
        class MA {}
        @Module({ imports: [RouterModule.forRoutes([{ path: '/x', module: MA }]), MA] })
        class M {}
        await NestFactory.create(M);`,
    },
    ['GET /x/a'],
  ],
  [
    'Koa: a prefix with alternatives',
    {
      'index.js': `const Koa = require('koa');
        const Router = require('koa-router');
        new Koa().use(new Router({ prefix: '/(v4|latest)' }).get('/a', h).routes());`,
    },
    ['GET /latest/a', 'GET /v4/a'],
  ],
  [
    'Fastify: only fastify-cli is a dependency',
    {
      'app.js': `module.exports = async function (f, o) {
          f.register(require('./r'));
        };
        module.exports.options = {};`,
      'r.js': `module.exports = async (f) => f.get('/a', h);
        module.exports.autoPrefix = '/no';`,
      'package.json': '{"dependencies":{"fastify-cli":"5"}}',
    },
    ['GET /a'],
  ],
  [
    'Nest: generated CRUD routes are reported',
    {
      'main.ts': `import { NestFactory } from '@nestjs/core'; import { Module, Controller, Get } from '@nestjs/common'; import { Crud } from '@nestjsx/crud';
        @Crud({}) @Controller('a') class A { @Get('x') x() {} } @Module({ controllers: [A] }) class M {}
        await NestFactory.create(M);`,
    },
    ['GET /a/x', '? main.ts:2 the routes that @nestjsx/crud.Crud makes are not known'],
  ],
  [
    'Nest: a custom provider',
    {
      'main.ts': `import { NestFactory } from '@nestjs/core';
        import { Module, Controller, Get } from '@nestjs/common';
        class Config {
          constructor(private base: string) {}
          get prefix() {
            return this.base;
          }
        }
        @Controller('a')
        class A {
          @Get() x() {}
        }
        @Module({ providers: [{ provide: Config, useValue: new Config('api') }], controllers: [A] })
        class M {}
        const app = await NestFactory.create(M);
        app.setGlobalPrefix(app.get(Config).prefix);`,
    },
    ['GET /api/a'],
  ],
  [
    "Express: an app inside a package's wrapper",
    {
      'index.js': `const { addAsync } = require('@awaitjs/express');
        const app = addAsync(require('express')());
        app.get('/a', () => {});
        app.listen(1);`,
    },
    ['GET /a'],
  ],
])('%s', async (_, files, expected) => {
  expect(await routesOf(files)).toEqual(expected);
});
