import { describe, expect, test } from 'vitest';
import { compareVersions } from '../../src/project/compare.js';
import { comparisonText } from '../../src/report/changes.js';
import { palette } from '../../src/report/terminal.js';
import { memoryWorkspace } from '../support/repository.js';
import { python } from '../support/routes.js';

type Files = Record<string, string>;
type Edit = [from: string, to: string];

/** The first file is the entry. Each edit applies to every file. */
async function compare(files: Files, ...edits: Edit[]) {
  const edited = Object.entries(files).map(([path, text]) => [
    path,
    edits.reduce((now, [from, to]) => now.replaceAll(from, to), text),
  ]);
  expect(Object.fromEntries(edited)).not.toEqual(files);
  const options = { entry: Object.keys(files)[0] };
  return compareVersions(
    await memoryWorkspace(files, options),
    await memoryWorkspace(Object.fromEntries(edited), options),
  );
}

async function guardsAfter(files: Files, ...edits: Edit[]) {
  const { guards } = await compare(files, ...edits);
  return guards.map(({ route, removed, added }) =>
    [route, ...removed.map((name) => `-${name}`), ...added.map((name) => `+${name}`)].join(' '),
  );
}

const EXPRESS = {
  'app.js': `const express = require('express');
const { auth, staff } = require('./guards');
const pets = require('./pets');
const app = express();
const ADMIN = '/admin';
const admin = express.Router();
app.get('/open', (req, res) => res.json('open'));
app.use(ADMIN, auth, admin);
admin.get('/users', ...staff, (req, res) => res.json('users'));
admin.route('/keys').get(role('read'), pets.list(1)).post(role('write'), wrap(async (req, res) => res.json('key')));
app.use('/pets', (req, res, next) => next());
app.get('/pets/:id', pets.show.bind(pets));
app.get('/toys', pets.list(2));
function role(name) { return (req, res, next) => next(name); }
function wrap(handler) { return (req, res, next) => handler(req, res).catch(next); }
app.listen(1);`,
  'guards.js': `const auth = (req, res, next) => next();
function isStaff(req, res, next) { next(); }
function audit(req, res, next) { next(); }
const staff = [isStaff, audit];
module.exports = { auth, staff };`,
  'pets.js': `module.exports = { show(req, res) { res.json('pet'); }, list: (kind) => (req, res) => res.json(kind) };`,
};

const FASTIFY = {
  'app.ts': `import Fastify from 'fastify';
import helmet from '@fastify/helmet';
const app = Fastify();
const closed = { preHandler: [app.authenticate] };
app.register(async (inner) => {
  inner.register(helmet);
  inner.addHook('onRequest', async () => {});
  inner.get('/a', { ...closed, schema: {} }, async () => 1);
});
app.route({ method: 'GET', url: '/b', onRequest: app.limit, handler: async () => 2 });
app.listen({});`,
};

const NEST = {
  'main.ts': `import { NestFactory, APP_GUARD } from '@nestjs/core';
import { Controller, Get, HttpCode, Module, UseGuards } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { AuthGuard } from '@nestjs/passport';
class AdminGuard {}
class Throttle {}
class Tenant {}
const Roles = (role) => () => {};
@ApiTags('users')
@UseGuards(AuthGuard('jwt'), AdminGuard)
@Controller('users')
class Users {
  @Get() list() {}
  @Roles('admin')
  @HttpCode(200)
  @Get(':id')
  one() {}
}
@Controller('pets')
class Pets {
  @Get() list() {}
  @Get('free') free() {}
}
@Module({ controllers: [Users, Pets], providers: [{ provide: APP_GUARD, useClass: Throttle }] })
class App {
  configure(consumer) { consumer.apply(Tenant).exclude('pets/free').forRoutes('pets'); }
}
(await NestFactory.create(App)).listen(1);`,
};

const FASTAPI = {
  'main.py': python`
    from fastapi import APIRouter, Depends, FastAPI
    from deps import User, admin, key
    app = FastAPI()
    router = APIRouter(dependencies=[Depends(key)])
    @router.get("/me")
    def me(user: User): return 1
    @router.delete("/users/{id}", dependencies=[Depends(admin)], summary="Go")
    def remove(id: int): return 2
    app.include_router(router, prefix="/v1")
    @app.middleware("http")
    async def timing(request, call_next): pass`,
  'deps.py': python`
    from typing import Annotated
    from fastapi import Depends
    def key(): pass
    def token(): pass
    def current(token=Depends(token)): pass
    def admin(): pass
    User = Annotated[dict, Depends(current)]`,
};

const FLASK = {
  'app.py': python`
    from flask import Flask
    from flask_login import login_required
    app = Flask(__name__, static_folder=None)
    @app.before_request
    def load_user(): pass
    @app.route("/a")
    @login_required
    def a(): return "a"`,
};

const DJANGO = {
  'manage.py':
    'import os\nos.environ.setdefault("DJANGO_SETTINGS_MODULE", "site_.settings")\nfrom django.core.management import execute_from_command_line\nexecute_from_command_line()\n',
  'site_/__init__.py': '',
  'site_/settings.py': 'ROOT_URLCONF = "site_.urls"\nMIDDLEWARE = ["django.middleware.csrf.CsrfViewMiddleware"]\n',
  'site_/urls.py': python`
    from django.contrib.auth.decorators import login_required
    from django.contrib.auth.mixins import LoginRequiredMixin
    from django.urls import path
    from rest_framework.permissions import IsAdminUser
    from rest_framework.views import APIView
    def home(request): return 1
    class Keys(LoginRequiredMixin, APIView):
        permission_classes = [IsAdminUser]
        def get(self, request): return 2
    urlpatterns = [
        path("home", login_required(home)),
        path("keys", Keys.as_view()),
    ]`,
};

describe('guards', () => {
  test.each<[string, Files, Edit, string[]]>([
    [
      'of a mount',
      EXPRESS,
      ['ADMIN, auth,', 'ADMIN,'],
      ['GET /admin/keys -auth', 'POST /admin/keys -auth', 'GET /admin/users -auth'],
    ],
    ['in a list of another file', EXPRESS, ['[isStaff, audit]', '[audit]'], ['GET /admin/users -isStaff']],
    [
      'with other arguments',
      EXPRESS,
      ["post(role('write')", "post(role('read')"],
      ["POST /admin/keys -role('write') +role('read')"],
    ],
    ['of one verb of a chain', EXPRESS, ["role('read'), ", ''], ['GET /admin/keys -role']],
    [
      'around a handler',
      EXPRESS,
      ["wrap(async (req, res) => res.json('key'))", "(req, res) => res.json('key')"],
      ['POST /admin/keys -wrap'],
    ],
    [
      'written in place',
      EXPRESS,
      ["app.use('/pets', (req, res, next) => next());", ''],
      ['GET /pets/{id} -use (inline)'],
    ],
    ['gained', EXPRESS, ["'/open',", "'/open', auth,"], ['GET /open +auth']],
    ['a prefix that gets another name is none', EXPRESS, ['ADMIN', 'BACK_OFFICE'], []],
    ["a handler's factory is none", EXPRESS, ['pets.list(2)', 'pets.list(3)'], []],
    ['a bound handler is none', EXPRESS, ['pets.show.bind(pets)', 'pets.show'], []],
    ['shared options', FASTIFY, ['...closed, ', ''], ['GET /a -app.authenticate']],
    ['a hook', FASTIFY, ["inner.addHook('onRequest', async () => {});", ''], ['GET /a -onRequest (inline)']],
    ['a plugin', FASTIFY, ['inner.register(helmet);', ''], ['GET /a -helmet']],
    ['an option', FASTIFY, ['onRequest: app.limit, ', ''], ['GET /b -app.limit']],
    ['of a controller', NEST, [', AdminGuard)', ')'], ['GET /users -AdminGuard', 'GET /users/{id} -AdminGuard']],
    ['a decorator of ours', NEST, ["@Roles('admin')", ''], ['GET /users/{id} -Roles']],
    ['a status or a tag is none', NEST, ["@ApiTags('users')", "@ApiTags('people') @HttpCode(201)"], []],
    [
      'configured',
      NEST,
      [".exclude('pets/free').forRoutes('pets')", '.forRoutes(Users)'],
      ['GET /pets -Tenant', 'GET /users +Tenant', 'GET /users/{id} +Tenant'],
    ],
    [
      'provided',
      NEST,
      ['{ provide: APP_GUARD, useClass: Throttle }', ''],
      ['GET /pets', 'GET /pets/free', 'GET /users', 'GET /users/{id}'].map((route) => `${route} -Throttle`),
    ],
    ['a dependency of a route', FASTAPI, ['dependencies=[Depends(admin)], ', ''], ['DELETE /v1/users/{id} -admin']],
    ['of a router', FASTAPI, ['dependencies=[Depends(key)]', ''], ['GET /v1/me -key', 'DELETE /v1/users/{id} -key']],
    ['behind an alias', FASTAPI, ['user: User', ''], ['GET /v1/me -current -token']],
    ['of a dependency', FASTAPI, ['token=Depends(token)', ''], ['GET /v1/me -token']],
    [
      'a decorated middleware',
      FASTAPI,
      ['@app.middleware("http")\n', ''],
      ['GET /v1/me -timing', 'DELETE /v1/users/{id} -timing'],
    ],
    ['a summary is none', FASTAPI, ['"Go"', '"Gone"'], []],
    ["a view's decorator", FLASK, ['@login_required\n', ''], ['GET /a -login_required']],
    ['before each request', FLASK, ['@app.before_request\n', ''], ['GET /a -load_user']],
    ['around a view', DJANGO, ['login_required(home)', 'home'], ['ALL /home -login_required']],
    ['a permission class', DJANGO, ['[IsAdminUser]', '[]'], ['GET /keys -IsAdminUser']],
    ['a mixin', DJANGO, ['(LoginRequiredMixin, ', '('], ['GET /keys -LoginRequiredMixin']],
    [
      'a setting',
      DJANGO,
      ['"django.middleware.csrf.CsrfViewMiddleware"', ''],
      ['ALL /home', 'GET /keys'].map((route) => `${route} -django.middleware.csrf.CsrfViewMiddleware`),
    ],
  ])('%s', async (_, files, edit, expected) => {
    expect(await guardsAfter(files, edit)).toEqual(expected);
  });

  test('one guard is one line', async () => {
    expect(comparisonText(await compare(EXPRESS, ['ADMIN, auth,', 'ADMIN,']), palette(false))).toEqual([
      'lost    auth  GET /admin/keys, POST /admin/keys, GET /admin/users',
      '',
      '0 routes added, 0 removed, 0 deprecated, 3 with other guards',
    ]);
  });
});

describe('renames', () => {
  test.each<[string, Files, Edit[], string[]]>([
    ['a handler written in place', EXPRESS, [["'/open'", "'/public'"]], ['GET /open > GET /public']],
    [
      'a named handler, edited too',
      EXPRESS,
      [
        ["'/pets/:id'", "'/pets/by/:id'"],
        ["'pet'", "'cat'"],
      ],
      ['GET /pets/{id} > GET /pets/by/{id}'],
    ],
    [
      'a prefix',
      FASTAPI,
      [['/v1', '/v2']],
      ['GET /v1/me > GET /v2/me', 'DELETE /v1/users/{id} > DELETE /v2/users/{id}'],
    ],
    [
      'a controller',
      NEST,
      [["Controller('users')", "Controller('people')"]],
      ['GET /users > GET /people', 'GET /users/{id} > GET /people/{id}'],
    ],
    [
      'not with another handler',
      EXPRESS,
      [
        ["'/open'", "'/public'"],
        ["'open'", "'shut'"],
      ],
      [],
    ],
    ['not with another method', EXPRESS, [["get('/open'", "put('/public'"]], []],
    ["not with a factory's other handler", EXPRESS, [["'/toys', pets.list(2)", "'/bones', pets.list(3)"]], []],
    ['not where two would fit', EXPRESS, [["'/open'", "['/one', '/two']"]], []],
  ])('%s', async (_, files, edits, expected) => {
    const { renamed } = await compare(files, ...edits);
    expect(renamed.map(({ from, route }) => `${from} > ${route}`)).toEqual(expected);
  });

  test('one is shown once, with the guards that it loses', async () => {
    const comparison = await compare(FLASK, ['"/a")\n@login_required', '"/b")']);
    expect([comparison.added, comparison.removed].map((list) => list.map(({ route }) => route))).toEqual([
      ['GET /b'],
      ['GET /a'],
    ]);
    expect(comparisonText(comparison, palette(false))).toEqual([
      '> GET /b (renamed from GET /a)  unowned  app.py:6',
      '',
      'lost    login_required  GET /b',
      '',
      '0 routes added, 0 removed, 0 deprecated, 1 renamed, 1 with other guards',
    ]);
  });
});

describe('Go', () => {
  const server = (imported: string, code: string) => ({
    'main.go': `package main\nimport ("net/http"; "${imported}")\n${code}
func show(w http.ResponseWriter, r *http.Request) {}
func admin(next http.Handler) http.Handler {
  return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { next.ServeHTTP(w, r) })
}`,
  });
  const main = (...lines: string[]) => `func main() {\n${lines.join('\n')}\n}`;

  test.each([
    ['github.com/gin-gonic/gin', main('r := gin.New()', 'g := r.Group("", admin)', 'g.GET("/a", show)'), ', admin', ''],
    ['github.com/gin-gonic/gin', main('r := gin.New()', 'r.Group("").Use(admin).GET("/a", show)'), '.Use(admin)', ''],
    ['github.com/gin-gonic/gin', main('r := gin.New()', 'r.GET("/a", admin, show)'), 'admin, ', ''],
    ['github.com/labstack/echo/v4', main('r := echo.New()', 'r.GET("/a", show, admin)'), ', admin', ''],
    ['github.com/go-chi/chi/v5', main('r := chi.NewRouter()', 'r.With(admin).Get("/a", show)'), '.With(admin)', ''],
    [
      'github.com/gorilla/mux',
      main('r := mux.NewRouter()', 'r.Use(admin)', 'r.HandleFunc("/a", show).Methods("GET")'),
      'r.Use(admin)',
      '',
    ],
    ['fmt', main('http.Handle("GET /a", admin(show))'), 'admin(show)', 'show'],
    [
      'fmt',
      main('r := http.NewServeMux()', 'r.HandleFunc("GET /a", show)', 'http.Handle("/", admin(r))'),
      'admin(r)',
      'r',
    ],
    [
      'fmt',
      main('r := http.NewServeMux()', 'r.HandleFunc("GET /a", show)', 'http.ListenAndServe("", admin(r))'),
      'admin(r)',
      'r',
    ],
  ])('%#: %s', async (imported, code, from, to) => {
    expect(await guardsAfter(server(imported, code), [from, to])).toEqual(['GET /a -admin']);
  });
});

test("Django: the settings' middleware", async () => {
  const files = {
    'urls.py': 'from django.urls import path\nurlpatterns = [path("a", lambda request: 1)]\n',
    'settings.py': 'MIDDLEWARE = ["django.middleware.csrf.CsrfViewMiddleware", "other.Timing"]\n',
  };
  expect(await guardsAfter(files, ['"django.middleware.csrf.CsrfViewMiddleware", ', ''])).toEqual([
    'ALL /a -django.middleware.csrf.CsrfViewMiddleware',
  ]);
});
