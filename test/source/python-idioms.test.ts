import { expect, test } from 'vitest';
import { python, routesOf, type RouteCase } from '../support/routes.js';

// Less usual ways to build a server in Python.

test.each<RouteCase>([
  [
    'FastAPI: a wrapper of the app, mounted in it',
    {
      'main.py': python`
        import socketio
        from fastapi import FastAPI
        app = FastAPI()
        app.mount('/ws', socketio.ASGIApp(server, other_asgi_app=app))
        app.add_api_route('/a', lambda: 1)`,
    },
    ['GET /a'],
  ],
  [
    "FastAPI: a package's router class, filled or not",
    {
      'main.py': python`
        from fastapi import FastAPI
        from fastapi_extras import CarefulRouter, StatusRouter
        pets = CarefulRouter(prefix='/p')
        pets.add_api_route('/a', lambda: 1)
        app = FastAPI()
        app.include_router(pets)
        app.include_router(StatusRouter())`,
    },
    ['GET /p/a', '? main.py:7 the router comes from an installed package: fastapi_extras.StatusRouter'],
  ],
  [
    "FastAPI: another router's routes",
    {
      'main.py': python`
        from fastapi import FastAPI, APIRouter
        r = APIRouter()
        @r.get('/a')
        def a(): ...
        app = FastAPI(routes=r.routes)`,
    },
    ['GET /a'],
  ],
  [
    'FastAPI: additions to routes',
    {
      'main.py': python`
        from fastapi import FastAPI, APIRouter
        from starlette.routing import Route
        r = APIRouter()
        @r.get('/a')
        def a(): ...
        app = FastAPI(); app.router.routes.extend(r.routes); app.routes.append(Route('/b', a))`,
    },
    ['GET /a', 'GET /b'],
  ],
  [
    'Flask: Flask-Sock',
    {
      'app.py': python`
        from flask import Flask
        from flask_sock import Sock
        app = Flask(__name__); sock = Sock(app)
        @sock.route('/w')
        def w(ws): ...
        @app.route('/a')
        def a(): ...`,
    },
    ['GET /a', 'WS /w'],
  ],
  [
    'Flask: flask-openapi3',
    {
      'app.py': python`
        from flask_openapi3 import OpenAPI, APIBlueprint
        app = OpenAPI(__name__); b = APIBlueprint('b', __name__, url_prefix='/api')
        @b.get('/a')
        def a(): ...
        app.register_api(b)`,
    },
    ['GET /api/a'],
  ],
  [
    'a package that makes routes and has no model is reported',
    {
      'app.py': python`
        from flask import Flask
        from flask_classful import FlaskView
        class QuotesView(FlaskView):
            def index(self): ...
            def get(self, id): ...
        app = Flask(__name__)
        QuotesView.register(app)`,
    },
    ['? app.py:7 the routes that flask_classful.FlaskView.register makes are not known'],
  ],
  [
    "a package's optional import of its own module",
    {
      'web/__init__.py': python`
        from flask import Flask
        try:
            from . import drive
        except ImportError:
            drive = None
        app = Flask(__name__)
        if drive:
            app.add_url_rule(drive.PATH, 'a', lambda: 1)`,
      'web/drive.py': "PATH = '/a'",
    },
    ['GET /a conditional'],
  ],
  [
    'os.walk',
    {
      'main.py': python`
        import os, importlib
        from fastapi import FastAPI
        app = FastAPI()
        for root, _, files in os.walk('routers'):
            for f in files:
                if f.endswith('.py') and not f.startswith('_'):
                    app.include_router(importlib.import_module(os.path.join(root, f)[:-3].replace(os.sep, '.')).router)`,
      'routers/a.py': python`
        from fastapi import APIRouter
        router = APIRouter()
        @router.get('/a')
        def a(): ...`,
    },
    ['GET /a'],
  ],
  [
    "Werkzeug's find_modules",
    {
      'app.py': python`
        from flask import Flask
        from werkzeug.utils import find_modules, import_string
        app = Flask(__name__)
        for n in find_modules('views'):
            m = import_string(n)
            if hasattr(m, 'bp'): app.register_blueprint(m.bp)`,
      'views/__init__.py': '',
      'views/a.py': python`
        from flask import Blueprint
        bp = Blueprint('a', __name__)
        @bp.route('/a')
        def a(): ...`,
    },
    ['GET /a'],
  ],
  [
    'modules that __all__ lists',
    {
      'run.py': python`
        from flask import Flask
        app = Flask(__name__)
        from views import *`,
      'views/__init__.py': "__all__ = ['a']",
      'views/a.py': python`
        from run import app
        @app.route('/a')
        def a(): ...`,
    },
    ['GET /a'],
  ],
  [
    "FastAPI: an app inside a package's wrapper",
    {
      'main.py': python`
        from fastapi import FastAPI
        from pkg import instrument
        app = instrument(FastAPI())
        @app.get('/a')
        def a(): ...`,
    },
    ['GET /a'],
  ],
  [
    "Flask: a subclass, and a view's own methods",
    {
      'main.py': python`
        import flask
        class App(flask.Flask):
            def __init__(self, *a, **k):
                super(App, self).__init__(__name__, *a, **k)
                self.add_url_rule('/a', view_func=self.a)
            def a(self): ...
        def b(): ...
        b.methods = ['POST']
        app = App(); app.add_url_rule('/b', view_func=b)`,
    },
    ['GET /a', 'POST /b'],
  ],
  [
    '__init_subclass__',
    {
      'main.py': python`
        from fastapi import FastAPI
        class Base:
            registry = []
            def __init_subclass__(cls, **k):
                Base.registry.append(cls)
        class Pets(Base): pass
        app = FastAPI()
        for c in Base.registry:
            app.add_api_route('/' + c.__name__.lower(), lambda: 1)`,
    },
    ['GET /pets'],
  ],
  [
    '__subclasses__',
    {
      'main.py': python`
        from fastapi import FastAPI
        class Base: pass
        class Pets(Base): pass
        app = FastAPI()
        for c in Base.__subclasses__():
            app.add_api_route('/' + c.__name__.lower(), lambda: 1)`,
    },
    ['GET /pets'],
  ],
  [
    '__post_init__',
    {
      'main.py': python`
        from dataclasses import dataclass, field
        from fastapi import FastAPI
        @dataclass
        class S:
            app: FastAPI = field(default_factory=FastAPI)
            def __post_init__(self):
                self.app.add_api_route('/a', lambda: 1)
        app = S().app`,
    },
    ['GET /a'],
  ],
  [
    'vars of a module',
    {
      'main.py': python`
        from fastapi import FastAPI, APIRouter
        import routers
        app = FastAPI()
        for name in routers.__all__:
            app.include_router(getattr(routers, name).router)
        for v in vars(routers).values():
            if isinstance(v, APIRouter): app.include_router(v)`,
      'routers/__init__.py': python`
        from . import a
        __all__ = ['a']`,
      'routers/a.py': python`
        from fastapi import APIRouter
        router = APIRouter()
        router.add_api_route('/a', lambda: 1)`,
    },
    ['GET /a'],
  ],
  [
    'attributes in a format',
    {
      'main.py': python`
        import os, pydantic
        from fastapi import FastAPI
        class S(pydantic.BaseSettings):
            A: str = os.environ.get('A', default='/api')
            V: int = 1
            D = dict(x='/a')
        s = S(_env_file='.env')
        app = FastAPI(); app.add_api_route('{a}/v{0.V}'.format(s, a=s.A) + s.D['x'], lambda: 1)`,
    },
    ['GET /api/v1/a'],
  ],
  [
    'urljoin',
    {
      'main.py': python`
        from urllib.parse import urljoin
        from flask import Flask
        app = Flask(__name__); app.add_url_rule(urljoin('/api/', 'a'), 'a', lambda: 1)`,
    },
    ['GET /api/a'],
  ],
  [
    'Flask: DispatcherMiddleware',
    {
      'main.py': python`
        from flask import Flask
        from werkzeug.middleware.dispatcher import DispatcherMiddleware
        app = Flask(__name__); admin = Flask('admin')
        app.add_url_rule('/a', 'a', lambda: 1); admin.add_url_rule('/b', 'b', lambda: 1)
        app.wsgi_app = DispatcherMiddleware(app.wsgi_app, {'/admin': admin})`,
    },
    ['GET /a', 'GET /admin/b'],
  ],
  [
    'modules loaded by path',
    {
      'main.py': python`
        import importlib.util
        from pathlib import Path
        from fastapi import FastAPI
        app = FastAPI()
        for f in (Path(__file__).parent / 'routers').glob('*.py'):
            spec = importlib.util.spec_from_file_location(f.stem, f)
            m = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(m)
            app.include_router(m.router)`,
      'routers/a.py': python`
        from fastapi import APIRouter
        router = APIRouter()
        router.add_api_route('/a', lambda: 1)`,
    },
    ['GET /a'],
  ],
])('%s', async (_, files, expected) => {
  expect(await routesOf(files)).toEqual(expected);
});
