import { expect, test } from 'vitest';
import { routesOf, type RouteCase } from '../support/routes.js';

// Apps and routers that come through a container of dependencies, a controller class or a folder loader.

test.each<RouteCase>([
  [
    'typedi',
    {
      'index.ts': `import express from 'express';
        import { Container } from 'typedi';
        import { R } from './r';
        const app = express();
        app.use('/api', Container.get(R).router);`,
      'r.ts': `import { Router } from 'express';
        import { Service } from 'typedi';
        @Service()
        export class R {
          router = Router();
          constructor(private c: any) {
            this.router.get('/a', c.a);
          }
        }`,
    },
    ['GET /api/a'],
  ],
  [
    'tsyringe',
    {
      'index.ts': `import express from 'express';
        import { container, injectable } from 'tsyringe';
        import { R } from './r';
        @injectable()
        class App {
          app = express();
          constructor(private r: R) {
            this.app.use('/api', r.router);
          }
        }
        container.resolve(App).app.listen(1);`,
      'r.ts': `import { Router } from 'express';
        export class R {
          router = Router();
          constructor() {
            this.router.get('/a', () => {});
          }
        }`,
    },
    ['GET /api/a'],
  ],
  [
    'Inversify',
    {
      'index.ts': `import express from 'express';
        import { Container, inject } from 'inversify';
        import { R } from './r';
        const T = { R: Symbol.for('R'), App: Symbol.for('App') };
        class App {
          app = express();
          constructor(@inject(T.R) private r: IR) {}
          init() {
            this.app.use('/api', this.r.router);
          }
        }
        const c = new Container();
        c.bind<IR>(T.R).to(R).inSingletonScope();
        c.bind(T.App).to(App);
        c.get<App>(T.App).init();`,
      'r.ts': `import { Router } from 'express';
        export class R {
          router = Router();
          constructor() {
            this.router.get('/a', () => {});
          }
        }`,
    },
    ['GET /api/a'],
  ],
  [
    'Awilix, required by destructuring',
    {
      'index.js': `const { createContainer, asClass, asFunction } = require('awilix');
        const express = require('express');
        class Server {
          constructor({ router }) {
            this.e = express();
            this.e.use(router);
          }
          start() {
            this.e.listen(1);
          }
        }
        const c = createContainer()
          .register({ server: asClass(Server).singleton() })
          .register('router', asFunction(require('./r')).singleton());
        c.resolve('server').start();`,
      'r.js': `module.exports = ({ logger }) =>
          require('express')
            .Router()
            .get('/api/a', () => {});`,
    },
    ['GET /api/a'],
  ],
  [
    'routing-controllers',
    {
      'index.ts': `import { createExpressServer, JsonController, Get } from 'routing-controllers';
        @JsonController('/u')
        class U {
          @Get('/:id') one() {}
        }
        createExpressServer({ routePrefix: '/api', controllers: [U] }).listen(1);`,
    },
    ['GET /api/u/{id}'],
  ],
  [
    'inversify-express-utils',
    {
      'index.ts': `import { InversifyExpressServer } from 'inversify-express-utils';
        import './u';
        new InversifyExpressServer(container, null, { rootPath: '/api' }).build().listen(1);`,
      'u.ts': `import { controller, httpGet } from 'inversify-express-utils';
        @controller('/u')
        class U {
          @httpGet('/:id') one() {}
        }`,
    },
    ['GET /api/u/{id}'],
  ],
  [
    'consign',
    {
      'index.js': `const app = require('express')();
        require('consign')().include('models').then('routes').into(app);`,
      'routes/a.js': "module.exports = (app) => app.get('/a', () => {});",
    },
    ['GET /a'],
  ],
  [
    'require-dir',
    {
      'index.js': `const app = require('express')();
        const routes = require('require-dir')('./routes');
        Object.keys(routes).forEach((k) => app.use('/' + k, routes[k]));`,
      'routes/a.js': `module.exports = require('express')
          .Router()
          .get('/x', () => {});`,
    },
    ['GET /a/x'],
  ],
  [
    'require-directory with a visitor',
    {
      'index.js': `const Koa = require('koa');
        const Router = require('koa-router');
        const app = new Koa();
        require('require-directory')(module, \`\${process.cwd()}/routes\`, {
          visit: (o) => {
            if (o instanceof Router) app.use(o.routes());
          },
        });`,
      'routes/a.js': "module.exports = new (require('koa-router'))().get('/x', () => {});",
    },
    ['GET /x'],
  ],
  [
    'readdir with a callback',
    {
      'index.js': `const app = require('express')();
        app.use(x());
        require('fs').readdir(__dirname + '/routes', (err, files) => {
          if (err) throw err;
          files.forEach((f) => app.use('/' + f.replace(/\\.js$/, ''), require('./routes/' + f)));
        });`,
      'routes/a.js': `module.exports = require('express')
          .Router()
          .get('/x', () => {});`,
    },
    ['GET /a/x'],
  ],
  [
    'glob with a callback and an ignored file',
    {
      'index.js': `const app = require('express')();
        require('glob')(\`\${__dirname}/routes/*.js\`, { ignore: '**/index.js' }, (err, files) => {
          files.forEach((f) => app.use(require(f)));
        });`,
      'routes/a.js': `module.exports = require('express')
          .Router()
          .get('/x', () => {});`,
      'routes/index.js': `module.exports = require('express')
          .Router()
          .get('/no', () => {});`,
    },
    ['GET /x'],
  ],
])('%s', async (_, files, expected) => {
  expect(await routesOf(files)).toEqual(expected);
});
