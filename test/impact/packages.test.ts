import { describe, expect, test } from 'vitest';
import { repository } from '../support/repository.js';
import { affectedBy, edited, family, selectedBy, type Edits, type Sources } from './support.js';

const FAMILIES = { ...family('F01', ['GET /a']), ...family('F02', ['GET /b']), ...family('F03', ['GET /c']) };

/** Each package with what it needs. `ms` is installed twice: the linter has its own. */
const NEEDS: Record<string, string[]> = {
  'express@5.0.0': ['ms@2.0.0'],
  'slugify@1.0.0': ['charmap@1.1.0'],
  'charmap@1.1.0': [],
  'pg@8.0.0': [],
  'vue@3.0.0': [],
  'eslint@9.0.0': ['ms@3.0.0'],
  'ms@2.0.0': [],
  'ms@3.0.0': [],
};
const RUNTIME = ['express', 'slugify', 'pg', 'vue'];
const split = (id: string) => id.split('@') as [string, string];
const each = (write: (name: string, version: string, needs: [string, string][]) => string) =>
  Object.entries(NEEDS)
    .map(([id, needs]) => write(...split(id), needs.map(split)))
    .join('');
const direct = (write: (name: string, version: string) => string) =>
  each((name, version) => ([...RUNTIME, 'eslint'].includes(name) ? write(name, version) : ''));
const section = (head: string, needs: [string, string][], write: (need: [string, string]) => string) =>
  needs.length > 0 ? head + needs.map(write).join('') : '';
const npmEntries = Object.entries(NEEDS).map(([id, needs]) => ({
  name: split(id)[0],
  version: split(id)[1],
  isNested: id === 'ms@3.0.0',
  needs: Object.fromEntries(needs.map(split)),
}));

const LOCKFILES: [string, string, string][] = [
  [
    'npm',
    'package-lock.json',
    JSON.stringify({
      lockfileVersion: 3,
      packages: Object.fromEntries(
        npmEntries.map(({ name, version, needs, isNested }) => [
          `${isNested ? 'node_modules/eslint/' : ''}node_modules/${name}`,
          { version, dependencies: needs },
        ]),
      ),
    }),
  ],
  [
    'npm 6',
    'package-lock.json',
    JSON.stringify({
      lockfileVersion: 1,
      dependencies: Object.fromEntries(
        npmEntries
          .filter(({ isNested }) => !isNested)
          .map(({ name, version, needs }) => [
            name,
            { version, requires: needs, dependencies: name === 'eslint' ? { ms: { version: '3.0.0' } } : {} },
          ]),
      ),
    }),
  ],
  ...(
    [
      ['9.0', 'snapshots', ''],
      ['6.0', 'packages', '/'],
    ] as const
  ).map(([format, key, slash]): [string, string, string] => [
    `pnpm ${format}`,
    'pnpm-lock.yaml',
    `lockfileVersion: '${format}'\nimporters:\n  .:\n    dependencies:\n` +
      direct((name, version) => `      ${name}:\n        specifier: '*'\n        version: ${version}\n`) +
      `${key}:\n` +
      each(
        (name, version, needs) =>
          `  ${slash}${name}@${version}:\n    dev: false\n` +
          section('    dependencies:\n', needs, ([other, wanted]) => `      ${other}: ${wanted}\n`),
      ),
  ]),
  [
    'yarn 1',
    'yarn.lock',
    '# yarn lockfile v1\n\n' +
      each(
        (name, version, needs) =>
          `"${name}@${name === 'ms' ? version[0] : '*'}":\n  version "${version}"\n` +
          section('  dependencies:\n', needs, ([other, v]) => `    ${other} "${other === 'ms' ? v[0] : '*'}"\n`),
      ),
  ],
  [
    'yarn 4',
    'yarn.lock',
    '__metadata:\n  version: 8\n\n' +
      each(
        (name, version, needs) =>
          `"${name}@npm:${name === 'ms' ? version[0] : '*'}":\n  version: ${version}\n` +
          section('  dependencies:\n', needs, ([other, v]) => `    ${other}: "npm:${other === 'ms' ? v[0] : '*'}"\n`),
      ),
  ],
];

const NODE: Sources = {
  'featuremap.yaml': 'entry: src/main.js\nserver:\n  start: npm start\n',
  'package.json': JSON.stringify({
    version: '0.1.0',
    type: 'module',
    scripts: { start: 'node src/main.js', lint: 'eslint .' },
    dependencies: Object.fromEntries(RUNTIME.map((name) => [name, '*'])),
    devDependencies: { eslint: '*', typescript: '5' },
  }),
  'src/main.js': `import express from 'express';
import { slug } from './text.js';
const app = express();
app.get('/a', (req, res) => res.send(1));
app.get('/b', (req, res) => res.send(slug('b')));
app.get('/c', (req, res) => res.send(3));
app.listen(3000);
`,
  'src/text.js': "export { default as slug } from 'slugify';\n",
  'src/App.vue': "<script>import { ref } from 'vue';</script>",
  ...FAMILIES,
};

test('the built command can use the parsers that are bundled into it', () => {
  const [, name, text] = LOCKFILES.find(([manager]) => manager === 'pnpm 9.0')!;
  const repo = repository({ ...NODE, [name]: text, 'pnpm-workspace.yaml': 'packages: []\n' });
  repo.write({ [name]: text.replaceAll('1.1.0', '1.2.0'), 'pnpm-workspace.yaml': 'packages: [tools]\n' });
  expect(repo.featuremap('affected', '--base', 'HEAD', '--format', 'ids').stdout).toBe('F02\n');
});

describe.each(LOCKFILES)('the lockfile of %s', (_, name, text) => {
  /** Updates one package, whose version is the only one of its number after its name. */
  const updating = (id: string) => {
    const [own, version] = split(id);
    const updated = text.replace(
      new RegExp(`(\\b${own}\\b(?:(?!\\d\\.\\d)[^])*?)${version}`, 'g'),
      `$1${version}-next`,
    );
    expect(updated).not.toBe(text);
    return selectedBy({ ...NODE, [name]: text }, { [name]: updated });
  };
  test.each([
    ['a package that one route uses', 'slugify@1.0.0', 'F02'],
    ['one that only that package needs', 'charmap@1.1.0', 'F02'],
    ['one that the framework needs', 'ms@2.0.0', 'all'],
    ["the linter's copy of it", 'ms@3.0.0', ''],
    ['the linter', 'eslint@9.0.0', ''],
  ])('%s', async (_, id, expected) => {
    expect(await updating(id)).toBe(expected);
  });
});

describe('package.json', () => {
  test.each<[string, [string, string], string]>([
    ['the version', ['0.1.0', '0.2.0'], ''],
    ['a script', ['eslint .', 'eslint src'], ''],
    ['the script that starts the server', ['node src', 'node --expose-gc src'], 'all'],
    ['a linter', ['"eslint":"*"', '"eslint":"9"'], ''],
    ['the compiler', ['"5"', '"6"'], 'all'],
    ['a package that one route uses', ['"slugify":"*"', '"slugify":"2"'], 'F02'],
    ["the front end's package", ['"vue":"*"', '"vue":"3"'], ''],
    ['a driver that no code imports', ['"pg":"*"', '"pg":"8"'], 'all'],
    ['how modules load', ['"module"', '"commonjs"'], 'all'],
    ['a key that we do not know', ['"type"', '"config":{"port":1},"type"'], 'all'],
    ['text that is no JSON', ['{', '<<<<<<< HEAD\n{'], 'all'],
  ])('%s', async (_, edit, expected) => {
    expect(await selectedBy(NODE, { 'package.json': edit })).toBe(expected);
  });

  test('a package that goes with its import selects the code that used it', async () => {
    const without = { 'package.json': ['"slugify":"*",', ''], 'src/text.js': 'export const slug = String;' };
    expect(await selectedBy(NODE, without)).toBe('F02');
    expect(await selectedBy(NODE, { 'package.json': ['"pg":"*",', ''] })).toBe('all');
  });

  test('a package that an autoloaded file only passes on is part of start-up', async () => {
    const files = edited(NODE, {
      'src/main.js': `import Fastify from 'fastify';
import autoload from '@fastify/autoload';
const app = Fastify();
app.register(autoload, { dir: import.meta.dirname + '/plugins' });
app.get('/a', () => 1);
app.listen();`,
      'src/plugins/slugs.js': "import slugify from 'slugify';\nexport default slugify;",
    });
    expect(await selectedBy(files, { 'package.json': ['"slugify":"*"', '"slugify":"2"'] })).toBe('all');
  });

  test('that of another project counts for nothing', async () => {
    const edits = { 'web/package.json': '{"type": "module"}', 'src/admin/package.json': '{}', 'uv.lock': '?' };
    expect(await selectedBy(NODE, edits)).toBe('');
  });

  test('the version counts for the route that shows it', async () => {
    const files = edited(NODE, { 'src/main.js': ['send(3)', "send(require('../package.json').version)"] });
    expect(await selectedBy(files, { 'package.json': ['0.1.0', '0.2.0'] })).toBe('F03');
  });

  test.each([
    ['package-lock.json', '{"lockfileVersion": 9}', 'its lockfileVersion is not supported'],
    ['yarn.lock', 'slugify: 1', 'an entry has no version'],
    ['bun.lockb', '\0', 'its format is not supported'],
  ])('a %s that cannot be read selects all', async (file, text, fault) => {
    const { families } = await affectedBy(NODE, { [file]: text });
    const reason = { kind: 'global', chain: [file], file, note: `it cannot be read: ${fault}` };
    expect(families.map(({ reasons }) => reasons)).toEqual(Array(3).fill([reason]));
  });
});

describe('Python', () => {
  const PYTHON: Sources = {
    'featuremap.yaml': 'entry: main.py\n',
    'main.py': `import yaml
from importlib.metadata import version
from flask import Flask
import requests
app = Flask(__name__)
@app.get("/a")
def a():
    return yaml.dump(1)
@app.get("/b")
def b():
    return requests.get("b")
@app.get("/c")
def c():
    return version("shop")
`,
    'pyproject.toml': `[project]
name = "shop"
version = "0.1.0"
dependencies = ["Flask>=3", "PyYAML", "requests[socks]>=2", "psycopg"]
[dependency-groups]
dev = ["faker>=1"]
[tool.ruff]
line-length = 100
`,
    ...FAMILIES,
  };
  const needs = { flask: ['werkzeug'], werkzeug: [], pyyaml: [], requests: ['urllib3'], urllib3: [], faker: [] };
  const lockfile = (write: (names: string[]) => string) =>
    Object.entries(needs)
      .map(([name, others]) => `[[package]]\nname = "${name}"\nversion = "1"\n${write(others)}\n`)
      .join('\n');

  test.each([
    ['uv.lock', lockfile((names) => `dependencies = [${names.map((name) => `{ name = "${name}" }`)}]`)],
    ['poetry.lock', lockfile((names) => `[package.dependencies]\n${names.map((name) => `${name} = "*"`)}`)],
  ])('%s', async (file, text) => {
    const updating = (name: string) =>
      selectedBy({ ...PYTHON, [file]: text }, { [file]: [`"${name}"\nversion = "1"`, `"${name}"\nversion = "2"`] });
    const selected = await Promise.all(['pyyaml', 'urllib3', 'werkzeug', 'faker'].map(updating));
    expect(selected).toEqual(['F01', 'F02', 'all', '']);
  });

  test.each<[string, Edits, string]>([
    ["a linter's settings", { 'pyproject.toml': ['100', '120'] }, ''],
    ['a development dependency', { 'pyproject.toml': ['faker>=1', 'faker>=2'] }, ''],
    ['a package that one route uses', { 'pyproject.toml': ['>=2', '>=3'] }, 'F02'],
    ['the version, which a route asks for', { 'pyproject.toml': ['0.1.0', '0.2.0'] }, 'F03'],
    ['a driver', { 'pyproject.toml': ['"psycopg"', '"psycopg>3"'] }, 'all'],
    ['a pin of what a package is built on', { 'requirements.txt': 'urllib3==2 # via requests\n' }, 'F02'],
    ['a pin of what the framework is built on', { 'requirements.txt': 'Werkzeug==3\n' }, 'all'],
    ['a linter among the requirements', { 'requirements.txt': 'flake8==7\n' }, ''],
    ['the requirements of the tests', { 'requirements/test.txt': '-r base.txt\nfreezegun\n' }, ''],
    ['another index', { 'requirements.txt': '--index-url https://example.com\n' }, 'all'],
  ])('%s', async (_, edits, expected) => {
    expect(await selectedBy(PYTHON, edits)).toBe(expected);
  });

  test.each<[string, [string, string], string]>([
    ['a package that one route uses', ['==2', '==3'], 'F02'],
    ['a development package', ['faker = "*"', 'faker = "==9"'], ''],
    ['the interpreter', ['3.12', '3.13'], 'all'],
  ])('in a Pipfile, %s', async (_, edit, expected) => {
    const Pipfile = '[packages]\nrequests = "==2"\n[dev-packages]\nfaker = "*"\n[requires]\npython_version = "3.12"\n';
    expect(await selectedBy(edited(PYTHON, { 'pyproject.toml': null, Pipfile }), { Pipfile: edit })).toBe(expected);
  });
});

describe('Go', () => {
  const GO: Sources = {
    'featuremap.yaml': 'entry: main.go\n',
    'go.mod': `module shop

go 1.22

require (
\texample.com/slug v1.0.0
\texample.com/runes v2.0.0 // indirect
\tgithub.com/stretchr/testify v1.9.0
)
`,
    'main.go': `package main

import (
\t"net/http"
\t"example.com/slug/ascii"
)

func main() {
\thttp.HandleFunc("GET /a", a)
\thttp.HandleFunc("GET /b", b)
\thttp.ListenAndServe(":1", nil)
}

func b(w http.ResponseWriter, r *http.Request) { ascii.Write(w) }
`,
    'a.go': `package main

import "net/http"

//go:embed texts/*.md
var texts string

func a(w http.ResponseWriter, r *http.Request) { w.Write([]byte(texts)) }
`,
    ...FAMILIES,
  };
  test.each<[string, Edits, string]>([
    ['a module that one route uses', { 'go.mod': ['v1.0.0', 'v1.1.0'] }, 'F02'],
    ['an indirect one', { 'go.mod': ['v2.0.0', 'v2.1.0'] }, 'all'],
    ["the tests' module", { 'go.mod': ['v1.9.0', 'v1.10.0'] }, ''],
    ['the version of Go', { 'go.mod': ['1.22', '1.23'] }, 'all'],
    ['checksums', { 'go.sum': 'example.com/slug v1.0.0 h1:a=' }, ''],
    ['an embedded file', { 'texts/help.md': 'Help' }, 'F01'],
  ])('%s', async (_, edits, expected) => {
    expect(await selectedBy(GO, edits)).toBe(expected);
  });
});
