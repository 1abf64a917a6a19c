import { expect, test } from 'vitest';
import { owning, recordable, starting } from '../footprints/support.js';
import { python } from '../support/routes.js';

const LIBRARY = {
  'lib.py': python`
    import functools, os, signal, subprocess, sys, threading

    def noted(function):
        return functools.wraps(function)(lambda *args: function(*args))

    def answer(kind):
        return first() if kind == "a" else second()

    @noted
    def first():
        subprocess.run([sys.executable, "-c", "import lib; lib.in_child()"], env={}, check=True)
        return [word for word in Pages().read()]

    def second():
        thread = threading.Thread(target=in_thread)
        thread.start()
        thread.join()
        return ["b"]

    class Pages:
        def read(self):
            with open("page" + ".txt") as page:
                return page.read().split()

    def in_child(): return 1
    def in_thread(): return 2
    def never(): return 3
    def die(): os.kill(os.getpid(), signal.SIGKILL)`,
  'page.txt': 'one two',
  'hooks/sitecustomize.py': 'import builtins\nbuiltins.customised = True\n',
};

const FASTAPI = python`
  from fastapi import FastAPI
  from lib import answer, die
  app = FastAPI()
  @app.get("/health")
  def health(): return {"customised": customised}
  @app.get("/a")
  def a(): return answer("a")
  @app.get("/b")
  async def b(): return answer("b")
  @app.get("/die")
  def end(): die()`;

const FLASK = FASTAPI.replace('from fastapi import FastAPI', 'from flask import Flask')
  .replace('FastAPI()', 'Flask(__name__)')
  .replace('async ', '');

const DJANGO = {
  'manage.py': python`
    import os, sys
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "settings")
    from django.core.management import execute_from_command_line
    execute_from_command_line(sys.argv)`,
  'settings.py': 'ROOT_URLCONF = "urls"\nSECRET_KEY = "test"\nALLOWED_HOSTS = ["127.0.0.1"]\n',
  'urls.py': python`
    from django.http import JsonResponse
    from django.urls import path
    from lib import answer, die
    def health(request): return JsonResponse({"customised": customised})
    def a(request): return JsonResponse(answer("a"), safe=False)
    def b(request): return JsonResponse(answer("b"), safe=False)
    def end(request): die()
    urlpatterns = [
        path("health", health),
        path("a", a),
        path("b", b),
        path("die", end),
    ]`,
};

test.each([
  ['FastAPI', { 'app.py': FASTAPI }, 'python3 -m uvicorn app:app --host 127.0.0.1 --port "$PORT"'],
  ['Flask', { 'app.py': FLASK }, 'python3 -m flask run --host 127.0.0.1 --port "$PORT"'],
  ['Django', DJANGO, 'python3 manage.py runserver --noreload "127.0.0.1:$PORT"'],
])('a %s server is recorded, with its threads, children, files and a crash', async (_, files, start) => {
  const crash =
    'featuremap api GET /b\nfeaturemap restart --hard\ncurl -s "$FEATUREMAP_URL/die" || true\nfeaturemap restart';
  const server = recordable({
    ...LIBRARY,
    ...files,
    ...starting(start, { server: { env: { PYTHONPATH: 'hooks' } } }),
    ...owning('F01', '/a'),
    ...owning('F02', '/b', `${crash}\nfeaturemap api GET /health`),
  });
  await server.record();
  expect(await server.ran('lib.py')).toEqual({
    F01: ['Pages.read', 'answer', 'first', 'in_child', 'noted', 'noted/wraps()'],
    F02: ['answer', 'die', 'in_thread', 'noted', 'second'],
  });
  expect(await server.after(['lib.py', '["b"]', '["c"]'])).toBe('F02 | F01');
  expect(await server.after(['lib.py', 'return 1', 'return 0'])).toMatch(/^F01 \|/);
  expect(await server.after(['page.txt', 'two', 'three'])).toMatch(/^F01 \|/);
});
