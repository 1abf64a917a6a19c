import { expect, test } from 'vitest';
import { loadRoutes } from '../../src/source/load-routes.js';
import { memoryWorkspace } from '../support/repository.js';
import { python, routesOf, type RouteCase } from '../support/routes.js';

const URLS =
  'from django.conf import settings\nfrom django.urls import include, path, re_path, register_converter\nfrom django.views import View\ndef view(request): pass\n';
const MANAGE = 'import os\nos.environ.setdefault("DJANGO_SETTINGS_MODULE", "shop.conf.local")\n';

const CASES: RouteCase[] = [
  [
    'regular expressions become templates',
    {
      'urls.py':
        URLS +
        python`
        urlpatterns = [
            re_path(r"^files/(?P<id>[0-9]{1,8})(?:/(?P<rest>.*))?$", view),
            re_path(r"^go/(?P<url>(?!x)https?://.+)$", view),
            re_path(r"^(?:robots|humans)\\.txt/?", view),
            re_path(r"^year/(\\d+)-(\\w+)/\\Z", view),
            re_path(r".*", view),
        ]`,
    },
    [
      'ALL /files/{id}',
      'ALL /files/{id}/{rest:path}',
      'ALL /go/{url:path}',
      'ALL /humans.txt',
      'ALL /humans.txt/',
      'ALL /robots.txt',
      'ALL /robots.txt/',
      'ALL /year/{arg}-{arg}/',
      'ALL /{path:path}',
    ],
  ],
  [
    'settings are defaults, and a table wrapped in itself stands once',
    {
      'shop/urls.py':
        URLS +
        python`
        class Tail:
            regex = ".+"
        register_converter(Tail, "tail")
        urlpatterns = [path(getattr(settings, "API", "api/") + "<tail:name>", view)]
        if settings.DEBUG:
            urlpatterns.append(path("debug", view))
        if settings.BASE:
            urlpatterns = [path(settings.BASE, include(urlpatterns))]`,
      'manage.py': MANAGE,
      'shop/conf/local.py': 'from .base import *\n',
      'shop/conf/base.py': 'import os\nBASE = os.getenv("BASE", "shop/")\n',
    },
    ['ALL /shop/api/{name:path}', 'ALL /shop/debug conditional'],
  ],
  [
    'a router that overrides `urls`, a nested router, and a view behind two decorators',
    {
      'urls.py':
        URLS +
        python`
        from django.contrib.auth.decorators import login_required
        from django.views.decorators.cache import never_cache
        from rest_framework import mixins, routers, viewsets
        from rest_framework_nested.routers import NestedSimpleRouter
        class Page(View):
            def get(self, request): pass
        class Pets(mixins.RetrieveModelMixin, viewsets.GenericViewSet):
            lookup_field = "name"
        class WithExtras(routers.DefaultRouter):
            def __init__(self):
                super().__init__()
                self.trailing_slash = ""
            @property
            def urls(self):
                return super().urls + [path("page", login_required(never_cache(Page.as_view())))]
        router = WithExtras()
        router.register("pets", Pets)
        young = NestedSimpleRouter(router, "pets", lookup="mother")
        young.register("young", Pets)
        from rest_framework.schemas import get_schema_view
        urlpatterns = router.urls + young.urls + [path("schema", get_schema_view())]`,
    },
    ['GET /page', 'GET /pets/{mother_name}/young/{name}', 'GET /pets/{name}', 'GET /schema'],
  ],
  [
    "what a package adds to the project's own routes is unresolved, and its own tables are not",
    {
      'urls.py':
        URLS +
        python`
        from django.contrib import admin
        from other import BulkRouter, FancyView, more_patterns
        class Own(FancyView):
            def post(self, request): pass
        urlpatterns = [
            path("admin/", admin.site.urls),
            path("auth/", include("allauth.urls")),
            path("own", Own.as_view()),
            path("bulk/", include(BulkRouter().urls)),
            *more_patterns(),
        ]`,
    },
    [
      'POST /own',
      '? urls.py:9 the URL pattern is not known',
      '? urls.py:12 the methods that Own inherits are not known: other.FancyView',
      '? urls.py:13 the included table comes from an installed package: other.BulkRouter().urls',
    ],
  ],
];

test.each(CASES)('%s', async (_, files, expected) => {
  expect(await routesOf(files)).toEqual(expected);
});

test('the entry is found through manage.py and the settings, which also name code that runs', async () => {
  const table = await loadRoutes(
    await memoryWorkspace({
      'manage.py': MANAGE,
      'shop/__init__.py': '',
      'shop/conf/local.py':
        'ROOT_URLCONF = "shop.web"\nINSTALLED_APPS = ["shop"]\nMIDDLEWARE = ["shop.timing.timed"]\n',
      'shop/models.py': '',
      'shop/timing.py': 'def timed(get_response):\n    return get_response\n',
      'shop/web.py': 'from django.urls import path\nurlpatterns = [path("", lambda request: 1)]\n',
    }),
  );
  expect(table).toMatchObject({
    entry: 'shop/web.py',
    framework: 'django',
    routes: [{ method: 'ALL', path: '/', scope: [{ file: 'shop/timing.py', line: 1, endLine: 2 }] }],
    unresolved: [],
    loadedFiles: ['shop/__init__.py', 'shop/conf/local.py', 'shop/models.py', 'shop/timing.py'],
  });
});
