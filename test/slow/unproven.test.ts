import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gatherReport } from '../../src/report/html/gather.js';
import { verdict } from '../../src/report/html/verdict.js';
import { changedJson, changedText } from '../../src/report/coverage-changed.js';
import { palette } from '../../src/report/terminal.js';
import { changedCodeSince } from '../../src/review/changed-code.js';
import { renderComment } from '../../src/review/comment.js';
import { reviewChange } from '../../src/review/review.js';
import { requireBase } from '../../src/workspace/base.js';
import { owning, recordable, starting } from '../footprints/support.js';
import { family } from '../replay/support.js';
import { scratchFolder } from '../support/repository.js';

const FILES = {
  ...starting('node app.js'),
  'app.js': `const express = require('express');
const app = express();
function admin(req, res, next) { next(); }
function rare() {
  return 'rare';
}
function word(kind) {
  return kind ? rare() : 'usual';
}
app.get('/health', (req, res) => res.json('up'));
app.get('/a', admin, (req, res) => res.json(word(req.query.kind) + 'a'));
app.get('/b', (req, res) => res.json('b'));
app.listen(process.env.PORT, '127.0.0.1');
`,
  ...owning('F01', '/a', 'curl -f "$FEATUREMAP_URL/a"'),
  ...family('F02', [{ id: 'draft', marker: 'blocked: draft', code: 'featuremap api GET /b' }], {
    header: 'Routes: `GET /b`',
  }),
  ...owning('F03', '/health'),
};

function project() {
  const repo = recordable(
    Object.fromEntries(
      Object.entries(FILES).map(([path, text]) => [path, text.replace('`featuremap.yaml`', '`app.js`')]),
    ),
  );
  const versions = async () => {
    const workspace = await repo.open();
    return { workspace, base: await requireBase(workspace, { revision: 'HEAD' }) };
  };
  return {
    ...repo,
    versions,
    async headline(options = {}) {
      const { workspace, base } = await versions();
      return /^### (.*)/m.exec(renderComment(await reviewChange(workspace, base, options)))?.[1];
    },
    async changed() {
      const { workspace, base } = await versions();
      return changedCodeSince(workspace, base.workspace);
    },
  };
}

test('a changed route needs a runnable recipe, and given results one that passed with the change', async () => {
  const repo = project();
  const gate = async (...more: string[]) => (await repo.cli(['comment', '--base', 'HEAD', ...more])).status;
  const before = await repo.replay({ selectors: ['F01'] });
  repo.edit('app.js', "res.json('b')", 'null.b');
  expect(await repo.headline()).toBe(
    '⚠️ featuremap: no new errors, 1 family touched, 1 changed route unproven: `GET /b`',
  );
  expect([await gate(), await gate('--fail-on', 'unproven')]).toEqual([0, 1]);

  repo.git('checkout', '--', '.');
  repo.edit('app.js', "+ 'a'", "+ 'A'");
  const [tick, doubt] = [/^✅ .* touched$/, /^⚠️ .*1 changed route unproven: `GET \/a`$/];
  expect(await repo.headline()).toMatch(tick);
  expect(await repo.headline({ replay: before })).toMatch(doubt);
  expect(changedJson(await repo.changed())).toEqual({ routes: [{ route: 'GET /a', proven: false }], functions: [] });
  const { workspace, base } = await repo.versions();
  expect(verdict(await gatherReport(workspace, { base })).source).toMatch(
    /verdict doubt.*1 changed route unproven.*GET \/a/,
  );

  const after = await repo.replay({ selectors: ['F01'] });
  const results = join(scratchFolder(), 'run.json');
  writeFileSync(results, JSON.stringify(after));
  expect(await gate('--fail-on', 'unproven', '--results', results)).toBe(0);
  expect(await repo.headline({ replay: after })).toMatch(tick);
  const { stdout } = await repo.cli(['coverage', '--base', 'HEAD', '--format', 'json']);
  expect(JSON.parse(stdout).changed).toEqual({ routes: [{ route: 'GET /a', proven: true }], functions: [] });

  repo.edit('app.js', "+ 'A'", "+ 'AA'");
  expect((await repo.changed()).routes).toEqual([{ route: 'GET /a', proof: 'unpassed' }]);
});

test('with footprints, a changed function needs a recipe that runs it', async () => {
  const repo = project();
  await repo.record();
  repo.edit('app.js', "'rare'", "'rarer'");
  expect(await repo.headline()).toBe(
    '⚠️ featuremap: no new errors, 0 families touched, 1 changed function unproven: `rare`',
  );
  expect(await repo.headline({ footprints: false })).toMatch(/^✅/);
  expect(changedText(await repo.changed(), palette(false))).toEqual([
    'Changed and unproven (1)',
    '  rare (app.js:4)  no recipe runs it',
    '',
    '1 changed route, 1 proven; 1 changed function, 0 run by a recipe',
  ]);

  repo.edit('app.js', "'usual';\n}", "fresh();\n}\nconst fresh = () => 'fresh';");
  const functions = async () =>
    (await repo.changed()).functions.map(({ name, families, certain }) => [name, families, certain]);
  expect(await functions()).toEqual([
    ['rare', [], false],
    ['word', ['F01'], false],
    ['fresh', [], false],
  ]);
  await repo.record({ selectors: ['F01'] });
  expect(await functions()).toEqual([
    ['rare', [], true],
    ['word', ['F01'], true],
    ['fresh', ['F01'], true],
  ]);
});

test('a footprint that the change itself renewed is worth no note beside its results', async () => {
  const repo = project();
  repo.edit('app.js', "'usual'", "'common'");
  const replay = await repo.record({ selectors: ['F01'] });
  const { workspace, base } = await repo.versions();
  expect((await reviewChange(workspace, base, { replay })).notes).toEqual([]);
  expect((await reviewChange(workspace, base)).notes).toEqual([
    '1 footprint recorded on other code than the base has, so the source alone says whether those families are touched',
  ]);
});

test('the comment has no tick for a lost guard, and shows a rename as one row', async () => {
  const repo = project();
  repo.edit('app.js', "'/a', admin, ", "'/a', ");
  expect(await repo.headline()).toBe('⚠️ featuremap: no new errors, 1 family touched, 1 route lost a guard');
  repo.edit('app.js', "'/b'", "'/c'");
  const { workspace, base } = await repo.versions();
  const rows = renderComment(await reviewChange(workspace, base))
    .replace(/ +/g, ' ')
    .split('\n');
  expect(rows.filter((row) => /^\| (lost|renamed|added|removed)/.test(row))).toEqual([
    '| lost | `admin` | `GET /a` |',
    '| renamed | `GET /b` → `GET /c` | F02 |',
  ]);
});
