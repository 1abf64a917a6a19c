"""Imports main.py from each folder that is named, and prints the routes of its app, `r0`, as JSON."""
import importlib
import json
import os
import re
import sys


def routes_of(app):
    if hasattr(app, "url_map"):
        rules = [(re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", rule.rule), rule.methods) for rule in app.url_map.iter_rules()]
    else:
        rules = [(route.path, route.methods) for route in app.routes]
    return sorted({f"{method} {path}" for path, methods in rules for method in methods - {"HEAD", "OPTIONS"}})


def load(folder):
    sys.path.insert(0, folder)
    try:
        return routes_of(importlib.import_module("main").r0)
    finally:
        sys.path.remove(folder)
        for file in os.listdir(folder):
            sys.modules.pop(file.removesuffix(".py"), None)


print(json.dumps([load(folder) for folder in sys.argv[1:]]))
