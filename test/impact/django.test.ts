import { expect, test } from 'vitest';
import { family, selectedBy, type Edits } from './support.js';

const FILES = {
  'featuremap.yaml': 'entry: shop/urls.py\n',
  'manage.py': 'import os\nos.environ.setdefault("DJANGO_SETTINGS_MODULE", "shop.settings")\n',
  'shop/__init__.py': '',
  'shop/settings.py': 'ROOT_URLCONF = "shop.urls"\nINSTALLED_APPS = ["shop"]\nMIDDLEWARE = ["shop.timing.Timing"]\n',
  'shop/timing.py': 'class Timing:\n    def __call__(self, request):\n        return "timed"\n',
  'shop/urls.py': `from django.urls import include, path
from rest_framework.routers import SimpleRouter
from . import views
router = SimpleRouter()
router.register("pets", views.Pets)
urlpatterns = [
    path("api/", include(router.urls)),
    path("toys/", views.Toys.as_view()),
    path("about/", views.about),
]
`,
  'shop/views.py': `from django.shortcuts import render
from django.views.generic import ListView
from rest_framework import mixins, serializers, viewsets
from .models import Pet, Toy

class PetSerializer(serializers.ModelSerializer):
    class Meta:
        model = Pet
        fields = ["name"]
    def validate_name(self, name):
        return name.strip()

class Pets(mixins.ListModelMixin, viewsets.GenericViewSet):
    serializer_class = PetSerializer
    def get_queryset(self):
        return Pet.objects.order_by("name")

class Toys(ListView):
    model = Toy
    def get_context_data(self):
        return {"title": "Toys"}

def about(request):
    return render(request, "about.html")
`,
  'shop/models.py': `from django.db import models
class Pet(models.Model):
    def shout(self):
        return "woof"
class Toy(models.Model):
    def __str__(self):
        return "toy"
`,
  'shop/templates/about.html': 'About\n',
  'shop/templates/shop/toy_list.html': 'Toys\n',
  'shop/migrations/0001_initial.py': 'operations = []\n',
  'shop/management/commands/sweep.py': 'def handle():\n    return "swept"\n',
  ...family('F01', ['GET /api/pets/']),
  ...family('F02', ['GET /toys/']),
  ...family('F03', ['ALL /about/']),
};

test.each<[string, Edits, string]>([
  ['a function view', { 'shop/views.py': ['(request, "about.html")', '(request, "about.html", {})'] }, 'F03'],
  ["a method that a view's base calls", { 'shop/views.py': ['"Toys"', '"Games"'] }, 'F02'],
  ["one that a viewset's base calls", { 'shop/views.py': ['order_by("name")', 'order_by("id")'] }, 'F01'],
  ["a serializer's validator", { 'shop/views.py': ['strip()', 'lower()'] }, 'F01'],
  ["a serializer's fields", { 'shop/views.py': ['["name"]', '["id"]'] }, 'F01'],
  ["a model's method", { 'shop/models.py': ['"toy"', '"game"'] }, 'F02'],
  ['a template', { 'shop/templates/about.html': 'Us\n' }, 'F03'],
  ['a template that Django finds by a model', { 'shop/templates/shop/toy_list.html': 'Games\n' }, 'all'],
  ['middleware that the settings name', { 'shop/timing.py': ['"timed"', '"late"'] }, 'all'],
  ['the settings', { 'shop/settings.py': ['ROOT', 'USE_TZ = False\nROOT'] }, 'all'],
  ['a migration', { 'shop/migrations/0001_initial.py': ['[]', '[1]'] }, 'all'],
  ['a new route', { 'shop/urls.py': ['    path("about/"', '    path("new/", views.about),\n    path("about/"'] }, ''],
  ['a management command', { 'shop/management/commands/sweep.py': ['swept', 'done'] }, ''],
])('Django: %s', async (_, edits, expected) => {
  expect((await selectedBy(FILES, edits)).replaceAll('?', '')).toBe(expected);
});
