import { describe, expect, test } from 'vitest';
import { affectedBy, edited, family, selectedBy, type Edits, type Sources } from './support.js';

const FAMILIES = { ...family('F01', ['GET /a']), ...family('F02', ['GET /b']), ...family('F03', ['GET /c']) };

/** An Express server, given what `/b` and `/a` answer and what stands above them. */
function express(b: string, { a = '1', top = '', config = '' } = {}): Sources {
  return {
    'featuremap.yaml': `entry: src/main.js\n${config}`,
    'package.json': '{"name": "shop"}',
    'src/main.js': `const express = require('express');
const fs = require('fs');
const path = require('path');
const app = express();
${top}
app.get('/a', (req, res) => res.send(${a}));
app.get('/b', (req, res) => res.send(${b}));
app.get('/c', (req, res) => res.send(3));
app.listen(3000);
`,
    ...FAMILIES,
  };
}

function flask(b: string, { a = '1', top = '', config = '' } = {}): Sources {
  return {
    'featuremap.yaml': `entry: shop/main.py\n${config}`,
    'pyproject.toml': '[project]\nname = "shop"\n',
    'shop/__init__.py': '',
    'shop/main.py': `import importlib, subprocess
from pathlib import Path
from flask import Flask, render_template
app = Flask(__name__)
${top}
@app.get("/a")
def a():
    return ${a}
@app.get("/b")
def b(name=None):
    return ${b}
@app.get("/c")
def c():
    return 3
`,
    ...FAMILIES,
  };
}

/** Gives a file its first content, and then changes it. */
function afterEditing(files: Sources, path: string) {
  const [before, after] = /\.[jt]s$/.test(path) ? ['exports.x = 1;', 'exports.x = 2;'] : ['x = 1', 'x = 2'];
  return selectedBy({ ...files, [path]: before }, { [path]: after });
}

describe('what the server reads', () => {
  test.each([
    ["fs.readFileSync('prompts/system.md')", 'prompts/system.md', 'F02'],
    ["fs.readFileSync('prompts/system.md')", 'docs/system.md', ''],
    ["fs.readFileSync(path.join(__dirname, '..', 'docs', 'help.md'))", 'docs/help.md', 'F02'],
    ["fs.readFileSync(path.join(__dirname, '../README.md'))", 'README.md', 'F02'],
    ["req.query.names.includes('README.md')", 'README.md', ''],
    ["fs.readFileSync('test/fixtures/seed.csv')", 'test/fixtures/seed.csv', 'F02'],
    ["fs.readFileSync('.motd')", '.motd', 'F02'],
    ['fs.readFileSync(`prompts/${req.query.name}.md`)', 'prompts/any.md', 'F02'],
    ["fs.readdirSync(path.join(__dirname, '../prompts'))", 'prompts/deep/any.md', 'F02'],
    ["fs.readFileSync('build/' + req.query.name)", '.github/workflows/build.yml', ''],
    ["fs.readFileSync('dist/help.txt')", 'src/help.txt', 'F02'],
    ["fetch('/docs')", 'docs/guide.md', ''],
    ["res.render('pets/list')", 'views/pets/list.ejs', 'F02'],
    ['res.render(req.query.page)', 'views/any.ejs', 'F02'],
    ["fs.readFileSync('src/App.vue')", 'src/App.vue', 'F02'],
    ["fs.readFileSync('web/widget.js')", 'web/widget.js', 'F02'],
  ])('%s, and an edit of %s', async (b, path, expected) => {
    expect(await afterEditing(express(b), path)).toBe(expected);
  });

  test.each([
    ['(Path(__file__).parent / "prompts" / "system.md").read_text()', 'shop/prompts/system.md'],
    ['open(f"prompts/{name}.md").read()', 'prompts/other.md'],
    ['render_template("mail/" + name + ".txt")', 'shop/templates/mail/hello.txt'],
  ])('%s reads %s', async (b, path) => {
    expect(await afterEditing(flask(b), path)).toBe('F02');
  });

  test.each([
    ['@openapi', 'F02'],
    ['@deprecated', ''],
  ])('a comment with %s, in source that swagger-jsdoc is given', async (tag, expected) => {
    const top = "require('./routes/pets');\nconst spec = require('swagger-jsdoc')({ apis: ['src/routes/*.js'] });";
    const files = {
      ...express('spec', { top }),
      'src/routes/pets.js': `/** ${tag} old */\nexports.list = () => [];\n`,
    };
    expect(await selectedBy(files, { 'src/routes/pets.js': ['old', 'new'] })).toBe(expected);
  });

  test('the path of a URL names no folder', async () => {
    expect(await afterEditing(flask('2', { top: 'print(path("docs/", view))' }), 'docs/guide.md')).toBe('');
  });

  test('a path from `__file__` means one folder, and no other of its name', async () => {
    const files = flask('2', { top: 'app.static_folder = Path(__file__).resolve().parents[0] / "web"' });
    expect([await afterEditing(files, 'shop/web/a.js'), await afterEditing(files, 'web/a.js')]).toEqual(['all', '']);
  });

  test('a folder that is served counts with the code in it', async () => {
    const files = express('2', { top: "app.use(express.static(path.join(__dirname, 'public')));" });
    expect(await afterEditing(files, 'src/public/app.js')).toBe('all');
  });

  test.each([
    ['../client', 'apps/client/src/list.component.ts', ''],
    ['../client', 'apps/client/src/list.component.html', ''],
    ['../client', 'apps/client/src/plain.js', 'all'],
    ['../../client', 'apps/client/src/list.component.ts', 'all'],
    ['../../client/', 'apps/client/src/list.component.html', 'all'],
  ])('serving %s beside a front end with its own build: %s selects "%s"', async (folder, path, expected) => {
    const { 'src/main.js': main, ...others } = express('2', {
      top: `app.use(express.static(path.join(__dirname, '${folder}')));`,
    });
    const files = {
      ...others,
      'featuremap.yaml': 'entry: apps/api/src/main.js\n',
      'apps/api/src/main.js': main,
      'apps/client/tsconfig.json': '{}',
      'apps/client/src/list.component.ts': 'export const size = 0;\n',
    };
    expect(await afterEditing(files, path)).toBe(expected);
  });

  test("the tests' settings count where the build inherits from them, and not where it only refers to them", async () => {
    const selected = (settings: string) =>
      afterEditing({ ...express('2'), 'tsconfig.json': settings }, 'tsconfig.spec.json');
    expect(await selected('{"references": [{"path": "./tsconfig.spec.json"}]}')).toBe('');
    expect(await selected('{"extends": "./tsconfig.spec.json"}')).toBe('all');
  });

  test('the package `config` reads its folder', async () => {
    expect(await afterEditing(express('2', { top: "const config = require('config');" }), 'config/default.js')).toBe(
      'all',
    );
  });

  test('a deleted file counts for the code that read it', async () => {
    const files = { ...express("fs.readFileSync('src/motd.txt')"), 'src/motd.txt': 'Hello' };
    expect(await selectedBy(files, { 'src/motd.txt': null })).toBe('F02');
  });

  test('a template belongs to the routes that render it, or one that includes it', async () => {
    const files = {
      ...flask('render_template("page.html")', { a: 'render_template("row.html")' }),
      'shop/templates/page.html': '{% extends "table.html" %}',
      'shop/templates/table.html': '{% include "row.html" %}',
      'shop/templates/row.html': '<tr>',
    };
    const { families } = await affectedBy(files, { 'shop/templates/row.html': '<td>' });
    expect(families.map(({ id, reasons }) => [id, ...reasons.map(({ chain }) => chain.join(' > '))])).toEqual([
      ['F01', 'shop/templates/row.html > main.py a > GET /a'],
      ['F02', 'shop/templates/row.html > shop/templates/table.html > shop/templates/page.html > main.py b > GET /b'],
    ]);
    const computed = edited(files, { 'shop/templates/table.html': '{% include kind ~ ".html" %}' });
    expect(await afterEditing(computed, 'shop/templates/cell.html')).toBe('F02');
  });

  test('what is rendered says more than the folder that start-up gives the engine', async () => {
    const top = "app.set('views', path.join(__dirname, 'views'));";
    const files = { ...express("res.render('page')", { top }), 'src/views/page.pug': 'include parts/row' };
    expect(await afterEditing(files, 'src/views/parts/row.pug')).toBe('F02');
    expect(await afterEditing(files, 'src/views/layout.pug')).toBe('all');
  });
});

describe('code that the server cannot load', () => {
  test.each([
    'src/components/Pet.vue',
    'src/cli.js',
    'src/web/pet.component.ts',
    'src/web/pet.component.html',
    'src/web/pet.component.scss',
    'client/assets/logo.svg',
    'client/migrations/1.js',
  ])('%s counts for nothing', async (path) => {
    const files = { ...express('2'), 'src/web/pet.component.ts': '', 'client/package.json': '{}' };
    expect(await afterEditing(files, path)).toBe('');
  });

  test.each(['shop/cli.py', 'shop/scheduler/jobs.py'])('nor does %s', async (path) => {
    expect(await afterEditing(flask('2'), path)).toBe('');
  });

  test.each([
    [express("require('./plugins/' + req.query.name)"), 'src/plugins/late.js', 'src/cli.js'],
    [express('import(path.join(__dirname, "plugins", req.query.name))'), 'src/plugins/late.js', 'src/cli.js'],
    [express('require(req.query.name)'), 'src/cli.js', 'web/app.js'],
    [flask('importlib.import_module(f"shop.plugins.{name}")'), 'shop/plugins/late.py', 'shop/cli.py'],
    [flask('importlib.import_module(name)'), 'shop/cli.py', 'scripts/release.py'],
    [flask('load("shop.jobs:tally")'), 'shop/jobs.py', 'shop/cli.py'],
  ])('a load by name widens only to what it could load (%#)', async (files, loadable, other) => {
    expect([await afterEditing(files, loadable), await afterEditing(files, other)]).toEqual(['F02', '']);
  });

  test('and so does a load by entry point', async () => {
    const files = {
      ...flask('[point.load() for point in importlib.metadata.entry_points(group="shop")]'),
      'pyproject.toml': '[project.entry-points.shop]\nlate = "shop.late:plugin"\n',
    };
    expect([await afterEditing(files, 'shop/late.py'), await afterEditing(files, 'shop/cli.py')]).toEqual(['F02', '']);
  });

  test("what `require(name)(argument)` is given is no module's name", async () => {
    const files = { ...express('2', { top: "require('helmet')(app);" }), 'src/report.js': "console.log('old');\n" };
    expect(await selectedBy(files, { 'src/report.js': ['old', 'new'] })).toBe('');
  });

  test('an alias that does not resolve may lead to any file of its name', async () => {
    const files = express('tax()', { top: "const tax = require('~lib/money/tax');" });
    expect(await afterEditing(files, 'src/shared/money/tax.js')).toBe('all');
  });
});

describe('what every family depends on', () => {
  test.each([
    'migrations/001-pets.sql',
    'src/migrations/001-pets.js',
    'alembic/versions/1a.py',
    'prisma/schema.prisma',
    'db/schema.sql',
    '.env',
    'tsconfig.json',
  ])('%s', async (path) => {
    expect(await afterEditing(express('2'), path)).toBe('all');
  });

  test.each<[string, Sources]>([
    [
      'config/base.json',
      { 'tsconfig.json': '{"extends": "./config/strict"}', 'config/strict.json': '{"extends": ["./base.json"]}' },
    ],
    [
      'packages/settings/node.json',
      {
        'tsconfig.json': '{\n// Shared.\n"extends": "@shop/settings/node.json"}',
        'packages/settings/package.json': '{"name": "@shop/settings"}',
      },
    ],
    ['tools/presets.js', { 'babel.config.js': "module.exports = require('./tools/presets');" }],
  ])('%s, which the build settings inherit from', async (path, settings) => {
    expect(await afterEditing({ ...express('2'), ...settings }, path)).toBe('all');
    expect(await afterEditing(express('2'), path)).toBe('');
  });
});

test('the files that build settings only list are not run', async () => {
  const settings = '{"include": ["src/cli.js"], "compilerOptions": {"paths": {"@tax": ["src/tax.js"]}}}';
  const files = { ...express("require('./tax').x"), 'tsconfig.json': settings };
  expect([await afterEditing(files, 'src/cli.js'), await afterEditing(files, 'src/tax.js')]).toEqual(['', 'F02']);
});

describe('other ways in', () => {
  const HELPER = { 'src/helper.js': 'exports.sum = () => 1;\nexports.other = () => 2;\n' };
  const withHelper = { a: 'helper.sum() + helper.other()', top: "const helper = require('./helper');" };

  test.each([
    "new Worker(path.join(__dirname, 'worker.js'))",
    "new Worker(new URL('./worker.js', import.meta.url))",
    "child.fork('./dist/worker')",
    "child.execSync('node src/worker.js --once')",
    "child.spawn(process.execPath, [__dirname + '/worker.js'])",
  ])('%s runs what its file imports', async (b) => {
    const files = { ...express(b, withHelper), ...HELPER, 'src/worker.js': "postMessage(require('./helper').sum());" };
    expect(await selectedBy(files, { 'src/helper.js': ['1', '5'] })).toBe('F01 F02');
    expect(await selectedBy(files, { 'src/helper.js': ['2', '5'] })).toBe('F01');
    expect(await selectedBy(files, { 'src/worker.js': ['sum', 'other'] })).toBe('F02');
  });

  test('a Python child script', async () => {
    const files = {
      ...flask('subprocess.run(["python", "-m", "shop.report"])', { a: 'total()', top: 'from shop.sums import total' }),
      'shop/sums.py': 'def total():\n    return 1\n',
      'shop/report.py': 'from shop import sums\nif __name__ == "__main__":\n    print(sums.total())\n',
    };
    expect(await selectedBy(files, { 'shop/sums.py': ['1', '2'] })).toBe('F01 F02');
  });

  test.each<[string, Sources?]>([
    ['server:\n  start: node -r ./boot/setup src/main.js'],
    ['server:\n  start: node --import=./boot/setup.js src/main.js'],
    ['server:\n  start: node src/main.js\n  env:\n    NODE_OPTIONS: --require ./boot/setup.js'],
    [
      'server:\n  start: npm start',
      { 'package.json': '{"scripts": {"prestart": "npm run x", "x": "node boot/setup"}}' },
    ],
    ['server:\n  build: cd boot && node setup.js'],
    ['server:\n  before: make seed', { Makefile: 'seed:\n\tnode boot/setup.js\n' }],
    ['server:\n  after: node boot/setup.js'],
    ['services:\n  db:\n    start: node boot/setup.js'],
    ['identities:\n  admin:\n    login: node boot/setup.js'],
    [
      'harness:\n  launch: control up\n  stop: control down\n  runVariable: RUN\n  path: [bin]',
      { 'bin/control': '#!/bin/sh\n. "$(dirname "$0")/common.sh"\n', 'bin/common.sh': 'node "$ROOT/boot/setup.js"' },
    ],
  ])('what %j runs', async (config, more) => {
    const files = {
      ...express('2', { ...withHelper, config }),
      ...HELPER,
      ...more,
      'boot/setup.js': "process.env.SUM = require('../src/helper').sum();",
    };
    expect(await selectedBy(files, { 'boot/setup.js': ['SUM', 'TOTAL'] })).toBe('all');
    expect(await selectedBy(files, { 'src/helper.js': ['1', '5'] })).toBe('all');
    expect(await selectedBy(files, { 'src/helper.js': ['2', '5'] })).toBe('F01');
  });

  test.each([
    ['harness:\n  launch: up\n  stop: down\n  runVariable: RUN', 'launch: up'],
    ['services:\n  db:\n    start: up', 'start: up'],
    ['identities:\n  admin:\n    login: up', 'login: up'],
  ])('an edit of %j', async (config, text) => {
    expect(await selectedBy(express('2', { config }), { 'featuremap.yaml': [text, `${text} --fast`] })).toBe('all');
  });

  test('without server.start, a launcher beside the entry counts, and a script that imports the entry does not', async () => {
    const files = { ...express('2'), 'bin/www': "require('../src/main');", 'src/cli.js': "require('./main');" };
    const edit = (path: string) => selectedBy(files, { [path]: ['require', 'run(); require'] });
    expect([await edit('bin/www'), await edit('src/cli.js')]).toEqual(['all', '']);
  });

  test('a minified bundle is not parsed, and any change to it selects all', async () => {
    const bundle = 'exports.a=function(){return 1};'.repeat(20_000);
    const files = { ...express("require('./vendor.min').a()"), 'src/vendor.min.js': bundle };
    expect(await selectedBy(files, { 'src/main.js': ['.a()', '.b()'] })).toBe('F02');
    expect(await selectedBy(files, { 'src/vendor.min.js': ['1', '2'] })).toBe('all');
  });

  test('what a client program imports belongs to the family that runs it', async () => {
    const files = {
      ...express('2'),
      ...family('F03', ['GET /c'], { shell: 'node clients/sync.js' }),
      'clients/sync.js': "require('./retry');",
    };
    expect(await afterEditing(files, 'clients/retry.js')).toBe('F03');
  });
});

describe('Source:', () => {
  const listing = (...source: string[]) => family('F03', ['GET /c'], { source });

  test('a folder of prompts counts, and the docs in a folder of code do not', async () => {
    const files = { ...express('2'), ...listing('prompts/', 'src/') };
    expect([await afterEditing(files, 'prompts/a.md'), await afterEditing(files, 'src/a.md')]).toEqual(['F03', '']);
  });

  test('adds a family that no reference ties to the file', async () => {
    const files = { ...express("require('./tax').x"), ...listing('src/tax.js') };
    expect(await afterEditing(files, 'src/tax.js')).toBe('F02 F03');
  });

  test('takes no family away', async () => {
    const edits = { 'src/data/seed.csv': 'rex' };
    for (const files of [express('2'), { ...express('2'), ...listing('src/data/') }]) {
      const { families, unaccounted } = await affectedBy(files, edits);
      expect([families.length, unaccounted]).toEqual([3, ['src/data/seed.csv']]);
    }
    const config = 'impact:\n  ignore: [src/data]\n  global: ["*.md"]';
    expect(await selectedBy(express('2', { config }), edits)).toBe('');
    expect(await selectedBy(express('2', { config }), { 'README.md': 'x' })).toBe('all');
  });

  test('is all there is to go by without a server', async () => {
    const files = {
      ...family('F01', [], { source: ['web/notes/'] }),
      ...family('F02', []),
      'web/notes/list.tsx': 'a()',
    };
    expect(await selectedBy(files, { 'web/notes/list.tsx': null })).toBe('F01');
    expect(await affectedBy(files, { 'web/app.tsx': 'b()' })).toMatchObject({ families: [], certain: false });
  });
});

describe('what the user sees', () => {
  const reasonsOf = async (files: Sources, edits: Edits) =>
    (await affectedBy(files, edits)).families.map(({ kind, reasons }) => ({ kind, reasons }));

  test('start-up code that a route also uses is one global reason, with what would narrow it', async () => {
    const files = express('port()', { top: 'const port = () => 1;\nconsole.log(port());' });
    const reason = { kind: 'global', file: 'src/main.js', line: 5, help: expect.stringContaining('run --record') };
    expect(await reasonsOf(files, { 'src/main.js': ['=> 1', '=> 2'] })).toMatchObject(
      Array(3).fill({ kind: 'global', reasons: [reason] }),
    );
  });

  test('so is code that the routes of every family use', async () => {
    const files = edited(express('log()', { a: 'log()', top: 'const log = () => 1;' }), {
      'src/main.js': ['send(3)', 'send(log())'],
    });
    const reason = { kind: 'global', chain: ['main.js log'], note: 'routes of every family use it' };
    expect(await reasonsOf(files, { 'src/main.js': ['=> 1', '=> 2'] })).toMatchObject(
      Array(3).fill({ kind: 'global', reasons: [reason] }),
    );
  });

  test.each<[string, Edits, string[], boolean]>([
    ['a handler that no family covers', { 'src/main.js': ['send(3)', 'send(4)'] }, ['GET /c'], false],
    ['a new route', { 'src/main.js': ['app.listen', "app.put('/d', () => 1);\napp.listen"] }, ['PUT /d'], false],
    ['a file that nothing links to the server', { Dockerfile: 'FROM node' }, [], false],
    ['code that it cannot load', { 'src/cli.js': 'run();' }, [], true],
    ['the docs', { 'README.md': 'Shop' }, [], true],
  ])('no family is selected for %s', async (_, edits, uncovered, certain) => {
    const files = edited(express('2'), { 'feature-map/F03-family.md': null });
    expect(await affectedBy(files, edits)).toMatchObject({ families: [], uncovered, certain });
  });
});
