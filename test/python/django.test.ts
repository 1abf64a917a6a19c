import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { folder } from '../support/repository.js';
import { routesOf } from '../support/routes.js';

// Each generated project is loaded in the real Django, whose resolver and views must agree with our table.

const IMPORTS = `
from functools import wraps
from django.http import HttpResponse
from django.urls import include, path, re_path
from django.utils.decorators import method_decorator
from django.views import View, generic
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_GET, require_POST, require_http_methods
from ninja import NinjaAPI, Router
from rest_framework import generics, mixins, routers, viewsets
from rest_framework.decorators import action, api_view

def only(*methods):
    def decorate(view):
        @wraps(view)
        def wrapper(request, *args, **kwargs):
            if request.method not in methods:
                return HttpResponse(status=405)
            return view(request, *args, **kwargs)
        return wrapper
    return decorate
`;

const verbs = fc.subarray(['get', 'post', 'put', 'patch', 'delete'], { minLength: 1 });
const quoted = (words: string[]) => words.map((word) => `"${word.toUpperCase()}"`).join(', ');
const method = (name: string) => `    def ${name}(self, request, **kwargs): return HttpResponse()\n`;
const pick = fc.constantFrom;

/** Each gives the declarations of something called NAME, and the expression that `path()` takes. */
const functionView = fc
  .oneof(
    pick('', '@require_GET', '@require_POST', '@csrf_exempt\n@require_POST', '@api_view()'),
    fc
      .tuple(pick('@require_http_methods([HOLE])', '@api_view([HOLE])', '@only(HOLE)'), verbs)
      .map(([form, list]) => form.replace('HOLE', quoted(list))),
  )
  .map((decorator) => [`${decorator}\ndef NAME(request, **kwargs): return HttpResponse()\n`, 'NAME']);

const classView = fc
  .tuple(
    pick(
      'View',
      'generic.TemplateView',
      'generic.FormView',
      'generic.DeleteView',
      'generic.RedirectView',
      'generics.ListCreateAPIView',
      'generics.RetrieveUpdateAPIView',
    ),
    verbs,
    pick('', '    http_method_names = ["get", "post", "delete"]\n'),
    pick('', '', '@method_decorator(require_http_methods(["GET", "PUT"]), name="dispatch")\n'),
    pick('HOLE', 'csrf_exempt(HOLE)', 'require_http_methods(["GET", "POST"])(HOLE)'),
  )
  .map(([base, own, names, decorator, wrapper]) => [
    `class BaseNAME(${base}):\n${own.map(method).join('')}${decorator}class NAME(BaseNAME):\n${names}    pass\n`,
    wrapper.replace('HOLE', 'NAME.as_view()'),
  ]);

const extraAction = fc
  .tuple(verbs, pick('True', 'False'), pick('', ', url_path="by-name"', ', url_path=r"tags/(?P<tag>[^/.]+)"'))
  .map(([list, detail, path]) => {
    const [last, ...rest] = list.toReversed();
    const mapped = rest.length > 0 ? `    @extra.mapping.${last}\n${method('other')}` : '';
    return `    @action(detail=${detail}, methods=[${quoted(rest.length > 0 ? rest : list)}]${path})\n${method('extra')}${mapped}`;
  });

const viewset = fc
  .tuple(
    fc.oneof(
      pick('viewsets.ModelViewSet', 'viewsets.ReadOnlyModelViewSet'),
      fc
        .subarray(['List', 'Create', 'Retrieve', 'Update', 'Destroy'])
        .map((names) => [...names.map((name) => `mixins.${name}ModelMixin`), 'viewsets.GenericViewSet'].join(', ')),
    ),
    pick('', '    lookup_field = "slug"\n', '    http_method_names = ["get", "patch"]\n', method('destroy')),
    fc.option(extraAction, { nil: '' }),
    pick('SimpleRouter()', 'DefaultRouter()', 'SimpleRouter(trailing_slash=False)'),
    pick('', 'pets', 'owners/(?P<owner>[0-9]+)/pets'),
  )
  .map(([bases, member, extra, router, prefix]) => [
    `class SetNAME(${bases}):\n${member}${extra}    pass\nNAME = routers.${router}\nNAME.register(r"${prefix}", SetNAME, basename="NAME")\n`,
    'include(NAME.urls)',
  ]);

const ninja = fc
  .tuple(verbs, pick('', '/', 'pets', '/pets/'), pick('', '/', '/{int:pet}', 'all/'))
  .map(([list, prefix, path]) => [
    `NAME = NinjaAPI(urls_namespace="NAME")\ninnerNAME = Router()\n@innerNAME.api_operation([${quoted(list)}], "${path}")\n` +
      `def viewNAME(request${path.includes('{') ? ', pet: int' : ''}): return 1\nNAME.add_router("${prefix}", innerNAME)\n`,
    'NAME.urls',
  ]);

const entry = fc.record({
  view: fc.oneof(functionView, classView, viewset, ninja),
  pattern: pick('path("NAME/", HOLE)', 'path("NAME/<int:n>/", HOLE)', 're_path(r"^NAME/(?P<n>[a-z]+)/", HOLE)'),
  placed: pick(
    'urlpatterns += [HOLE]',
    'urlpatterns.append(HOLE)',
    'urlpatterns = [*urlpatterns, path("in/", include([HOLE]))]',
    'urlpatterns = [path("v/", include((urlpatterns + [HOLE], "app")))]',
    'shared = [HOLE]\nurlpatterns += [path(f"{version}/", include(shared)) for version in ("a", "b")]',
  ),
});

test('Django, REST framework and django-ninja', async () => {
  const samples = fc.sample(fc.array(entry, { minLength: 1, maxLength: 4 }), { seed: 20261229, numRuns: 80 });
  const projects = samples.map((entries, project) => {
    const named = (text: string, index: number) => text.replaceAll('NAME', `v${project}x${index}`);
    const views = entries.map(({ view: [declarations] }, index) => named(declarations, index));
    const urls = entries.map(({ view: [, view], pattern, placed }, index) =>
      named(placed.replace('HOLE', pattern.replace('HOLE', view)), index),
    );
    return {
      [`p${project}/urls.py`]: ['from .views import *', 'urlpatterns = []', ...urls].join('\n'),
      [`p${project}/views.py`]: [IMPORTS, ...views].join('\n'),
      [`p${project}/__init__.py`]: '',
    };
  });
  const { root } = folder(Object.assign({}, ...projects));
  const script = fileURLToPath(new URL('django-routes.py', import.meta.url));
  const printed = execFileSync('python3', [script, ...projects.map((_, project) => `p${project}.urls`)], {
    env: { ...process.env, PYTHONPATH: root },
    encoding: 'utf8',
    stdio: 'pipe',
  });

  for (const [index, real] of JSON.parse(printed).entries()) {
    const ours = (await routesOf(projects[index])).map((route) => route.replace(/\{\w+\}/g, '{}')).sort();
    expect(ours, Object.values(projects[index]).join('\n').replace(IMPORTS, '')).toEqual(real);
  }
});
