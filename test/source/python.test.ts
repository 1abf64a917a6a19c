import { expect, test } from 'vitest';
import { routesOf, type RouteCase } from '../support/routes.js';

const fastapi = (body: string) => `from fastapi import APIRouter, FastAPI\napp = FastAPI()\ndef h(): ...\n${body}\n`;
const flask = (body: string) => `from flask import Blueprint, Flask\napp = Flask(__name__)\ndef h(): ...\n${body}\n`;
const router = (path: string) =>
  `from fastapi import APIRouter\nrouter = APIRouter()\n@router.get("${path}")\ndef h(): ...\n`;
const one = (title: string, source: string, expected: string[]): RouteCase => [title, { 'main.py': source }, expected];

test.each<RouteCase>([
  one(
    'FastAPI joins prefixes as typed, and one router can be included twice',
    fastapi(`r = APIRouter(prefix="/pets")
@r.get("")
@r.get("/")
def pets():
    """@r.get("/docstring")"""
app.include_router(r, prefix="/a")
app.include_router(r, prefix="/b")`),
    ['GET /a/pets', 'GET /a/pets/', 'GET /b/pets', 'GET /b/pets/'],
  ),
  one(
    "FastAPI's ways to add a route, and their flags",
    fastapi(`app.get("/")(h)
app.add_api_route("/added", h, methods=["PUT", "PATCH"])
@app.api_route("/files/{rest:path}", methods=["POST"], deprecated=True)
async def files(q: str = Query(deprecated=True)): ...
@app.websocket("/feed")
async def feed(): ...
r = APIRouter(include_in_schema=False)
r.delete("/{id:int}")(h)
app.include_router(r)`),
    ['GET /', 'PUT /added', 'PATCH /added', 'WS /feed', 'POST /files/{rest:path} deprecated', 'DELETE /{id} hidden'],
  ),
  one(
    'a settings class gives the default',
    fastapi(`from pydantic_settings import BaseSettings
import os
class Conf(BaseSettings):
    ROOT: str = '/v3'
conf = Conf()
r = APIRouter()
r.get("/pets")(h)
app.include_router(r, prefix=conf.ROOT)
if os.getenv("DEBUG"):
    app.get(f"{conf.ROOT}" "/debug")(h)`),
    ['GET /v3/debug conditional', 'GET /v3/pets'],
  ),
  one(
    'mounted apps, subclassed routers and static files',
    fastapi(`from fastapi.staticfiles import StaticFiles
class Versioned(APIRouter):
    def __init__(self, name, **rest):
        super().__init__(prefix="/" + name, **rest)
inner = FastAPI(root_path="/ignored")
r = Versioned("v1")
r.get("/a")(h)
inner.include_router(r)
app.mount("/api", inner)
app.mount("/static", StaticFiles(directory="x"))`),
    ['GET /api/v1/a'],
  ),
  one(
    'new syntax, comprehensions and match',
    fastapi(`type Id = int
def first[T](items: list[T]) -> T:
    return items[0]
try:
    pass
except KeyError, ValueError:
    pass
for path in [f"/{name}" for name in ("a", "b") if name != "b"]:
    app.get(path)(h)
match "two":
    case "one":
        app.get("/one")(h)
    case "two":
        app.get(first(["/%s" % "two"]))(h)`),
    ['GET /a', 'GET /two'],
  ),
  one(
    "an installed package's router is unresolved",
    fastapi('from auth_kit import make_router\napp.get("/a")(h)\napp.include_router(make_router())'),
    ['GET /a', '? main.py:6 the router comes from an installed package: auth_kit.make_router()'],
  ),
  one(
    'a wrapper that uses functools.wraps does not run what it wraps',
    fastapi(`from functools import wraps
def logged(fn):
    @wraps(fn)
    def inner(): return fn()
    return inner
@logged
def never():
    app.get("/never")(h)
app.get("/a")(logged(h))`),
    ['GET /a', '? main.py:11 start-up was not seen to reach this registration, so its routes are not listed'],
  ),
  ...['0.136.1', '0.137.0'].map((version): RouteCase => [
    `an include after FastAPI ${version}`,
    {
      'main.py': fastapi('r = APIRouter()\nr.get("/early")(h)\napp.include_router(r)\nr.get("/late")(h)'),
      'requirements.txt': `fastapi==${version}\n`,
    },
    version < '0.137' ? ['GET /early'] : ['GET /early', 'GET /late'],
  ]),
  [
    'source roots, a shared namespace, star imports and a subpackage with a third-party name',
    {
      'server/src/acme/api/main.py': fastapi(`from acme.tools import router as a
from .fastapi.all import *
from acme import api
from . import lazy
for r in (a, router, lazy.router): app.include_router(r)
app.get(api.settings.PATH)(h)`),
      'server/pyproject.toml': '',
      'server/src/acme/api/__init__.py': 'from acme.api import settings\n',
      'server/src/acme/api/settings.py': 'PATH = "/d"\n',
      'server/src/acme/api/fastapi/__init__.py': '',
      'server/src/acme/api/fastapi/all.py': router('/b'),
      'server/src/acme/api/lazy/__init__.py':
        'import importlib\ndef __getattr__(name):\n    return getattr(importlib.import_module(".impl", __name__), name)\n',
      'server/src/acme/api/lazy/impl.py': router('/c'),
      'tools/pyproject.toml': '',
      'tools/acme/tools/__init__.py': router('/a'),
    },
    ['GET /a', 'GET /b', 'GET /c', 'GET /d'],
  ],
  [
    'a package that imports its own submodule by its full name',
    {
      'main.py': fastapi('from shop import settings\napp.get(settings.PATH)(h)'),
      'shop/__init__.py': 'from shop import settings\n',
      'shop/settings.py': 'PATH = "/a"\n',
    },
    ['GET /a'],
  ],
  [
    'a project folder that bears the name of the framework',
    { 'fastapi/main.py': fastapi('app.get("/a")(h)'), 'requirements.txt': '' },
    ['GET /a'],
  ],
  [
    'packages found in a folder',
    {
      'main.py': fastapi(`import glob, importlib, os
for folder in sorted(glob.glob(os.path.dirname(__file__) + "/plugins/*")):
    if os.path.isdir(folder):
        app.include_router(importlib.import_module("plugins." + os.path.basename(folder)).router)`),
      'plugins/__init__.py': '',
      'plugins/a/__init__.py': router('/a'),
    },
    ['GET /a'],
  ],
  one(
    'Flask: converters, methods, nested blueprints and views',
    flask(`from flask.views import MethodView
outer = Blueprint("outer", __name__, url_prefix="/own")
inner = Blueprint("inner", __name__, url_prefix="/in")
inner.route("/<int:id>", methods=["GET", "DELETE"])(h)
outer.register_blueprint(inner)
app.register_blueprint(outer, url_prefix="/given")
class Pets(MethodView):
    def get(self): ...
    def post(self): ...
app.add_url_rule("/pets/<path:rest>", view_func=Pets.as_view("pets"))`),
    ['GET /given/in/{id}', 'DELETE /given/in/{id}', 'GET /pets/{rest:path}', 'POST /pets/{rest:path}'],
  ),
  [
    'Flask: blueprints that are filled from below, a subclassed app, and current_app',
    {
      'wsgi.py': 'from shop import create_app\napp = create_app()\n',
      'shop/__init__.py': `from flask import Flask
class Shop(Flask):
    def __init__(self, *args):
        Flask.__init__(self, *args)
def create_app():
    app = Shop(__name__)
    with app.app_context():
        from . import pages
        from shop.api import bp
        Flask.register_blueprint(app, bp, url_prefix="/api")
    return app
`,
      'shop/pages.py': 'from flask import current_app as app\n@app.get("/")\ndef home(): ...\n',
      'shop/api/__init__.py':
        'from flask import Blueprint\nbp = Blueprint("api", __name__)\nfrom shop.api import pets\n',
      'shop/api/pets.py': 'from shop.api import bp\n@bp.post("/pets")\ndef add(): ...\n',
    },
    ['GET /', 'POST /api/pets'],
  ],
  one(
    'Flask: resources that a factory adds to an app made before it',
    flask(`from flask_restful import Api, Resource
api = Api(app, prefix="/api")
class Pet(Resource):
    def get(self): ...
def start():
    api.add_resource(Pet, "/pets/<id>", "/animals/<id>")`),
    ['GET /api/animals/{id}', 'GET /api/pets/{id}'],
  ),
])('%s', async (_, files, expected) => {
  expect(await routesOf(files)).toEqual(expected);
});
