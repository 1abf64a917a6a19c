"""Prints what Django's resolver holds for each URL module named, with the methods that its views do not refuse."""
import json
import logging
import re
import sys

import django
from django.conf import settings

settings.configure(
    INSTALLED_APPS=["django.contrib.contenttypes", "django.contrib.auth"],
    ALLOWED_HOSTS=["*"],
    SECRET_KEY="test",
    REST_FRAMEWORK={"DEFAULT_AUTHENTICATION_CLASSES": []},
)
django.setup()
logging.disable()

from django.test import RequestFactory
from django.urls import URLResolver, get_resolver
from django.utils.regex_helper import normalize


def leaves(patterns, prefix=""):
    for entry in patterns:
        ((template, _),) = normalize(entry.pattern.regex.pattern)
        if isinstance(entry, URLResolver):
            yield from leaves(entry.url_patterns, prefix + template)
        elif entry.name not in ("api-root", "openapi-json", "openapi-view") and "%(format)s" not in template:
            yield "/" + re.sub(r"%\(\w+\)s", "{}", prefix + template), entry.callback


def answers(view, method):
    try:
        return view(RequestFactory().generic(method, "/")).status_code != 405
    except Exception:
        return True


def routes(module):
    for path, view in leaves(get_resolver(module).url_patterns):
        methods = [method for method in ("GET", "POST", "PUT", "PATCH", "DELETE") if answers(view, method)]
        yield from (f"{method} {path}" for method in (["ALL"] if answers(view, "PURGE") else methods))


print(json.dumps([sorted(set(routes(module))) for module in sys.argv[1:]]))
