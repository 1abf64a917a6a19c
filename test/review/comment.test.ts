import { join } from 'node:path';
import { expect, test } from 'vitest';
import { INDEX, index, PETS, project, prose, server } from '../../rules/sample.js';
import { formatReview } from '../../src/review/model.js';
import { shareCache } from '../support/cache.js';
import { github, TOKEN } from '../support/github.js';
import { folder, repository } from '../support/repository.js';
import { addedRoutes, review } from '../support/review.js';

shareCache();

const LIST = "app.get('/pets', () => []);";
const ERROR = { rule: 'map/index', severity: 'error' as const, message: 'a count is wrong', file: INDEX, line: 5 };

/** A last commit that adds an unowned route, on top of an older error. */
function changed() {
  const repo = repository(project({ ...server(LIST), [INDEX]: index('| F01 | [Pets](F01-pets.md) | 9 |') }));
  const base = repo.git('rev-parse', 'HEAD');
  const head = repo.commit({
    ...server("import { toys } from './toys.js';", "app.get('/pets', () => [1]);", "app.get('/toys', toys);"),
    'src/toys.js': 'export const toys = () => [];\n',
  });
  return { ...repo, base, head };
}

const saved = (parts) => folder({ 'report.json': formatReview(review(parts)) });

test('the comment on a change, with replay results', () => {
  const repo = changed();
  const failure = {
    line: 19,
    command: '',
    exitCode: 1,
    replay: '',
    message: 'expected 200, got 500',
    output: '::error::boom\n',
  };
  const result = {
    family: 'F01',
    ids: ['F01.list'],
    title: 'List',
    file: PETS,
    line: 17,
    status: 'fail',
    verdict: 'regression',
    failure,
  };
  const results = [{ ...result, durationMs: 1, routes: [], evidence: [] }];
  const run = {
    version: 1,
    ok: false,
    startedAt: '2026-01-01T00:00:00Z',
    durationMs: 1,
    commit: repo.head,
    id: 'run',
    dirty: false,
    summary: { pass: 0, fail: 1, xfail: 0, xpass: 0, blocked: 0, skipped: 0 },
    errors: [],
    results,
  };
  const elsewhere = folder({ 'run.json': JSON.stringify(run) });
  const { status, stdout } = repo.featuremap(
    'comment',
    '--base',
    'HEAD^',
    '--results',
    join(elsewhere.root, 'run.json'),
  );
  expect(status).toBe(1);
  expect(stdout.replace(/^<!--.*\n/, '').replace(repo.base.slice(0, 8), 'BASE')).toMatchInlineSnapshot(`
    "### ❌ featuremap: 1 new error, 1 failed recipe, 1 family touched, 1 route added, 2 changed routes unproven: \`GET /pets\`, \`GET /toys\`

    **1 new error**

    | Rule | Finding | Where |
    | - | - | - |
    | \`route/unowned\` | no family owns \`GET /toys\` | [\`src/pets.js:5\`](src/pets.js#L5) |

    **Replay:** 1 fail

    **1 failed recipe**

    \`F01.list\` at [\`feature-map/F01-pets.md:19\`](feature-map/F01-pets.md#L19), fail (regression): expected 200, got 500

    <details>
    <summary>Output</summary>

    \`\`\`text
    │ ::error::boom
    \`\`\`

    </details>

    **2 changed routes unproven**

    | Changed | Why |
    | - | - |
    | \`GET /pets\` | no recipe that calls it has passed with this change |
    | \`GET /toys\` | no runnable recipe calls it |

    **1 of 1 family touched**

    | Family | Why |
    | - | - |
    | [F01 Pets](feature-map/F01-pets.md) | \`pets.js:4\` → \`GET /pets\` |

    **1 route added**

    | Change | Route | Owner |
    | - | - | - |
    | added | \`GET /toys\` | none |

    **1 changed server file that no family owns**

    - \`src/toys.js\`

    | Coverage | Before | After |
    | - | - | - |
    | Routes owned | 1 of 1 (100%) | 1 of 2 (50%) |
    | Routes driven | 1 of 1 (100%) | 1 of 2 (50%) |

    Replay it:

    \`\`\`sh
    featuremap run F01
    \`\`\`

    Changes to the map in \`feature-map\` since \`BASE\`. The base already had 1 error, not shown here.
    "
  `);
});

test('old errors do not fail it, and a change that touches nothing opens no comment', async () => {
  const [api, repo] = [await github(), changed()];
  repo.commit({ 'README.md': 'About.\n' });
  const { status, stdout, stderr } = await api.featuremap(repo.root, [
    'comment',
    '--base',
    'HEAD^',
    '--post',
    '--pr',
    '7',
  ]);
  expect([status, stderr, api.writes()]).toEqual([
    0,
    'acme/pets#7: posted nothing, since the change touches nothing\n',
    [],
  ]);
  expect(stdout).toContain('### ✅ featuremap: this change touches no family\n');
  expect(stdout).toContain('The base already had 2 errors');
});

test('a prose map with no server is touched by its own files', () => {
  const repo = repository(prose('Before.'));
  repo.write(prose('After.'));
  expect(repo.featuremap('comment', '--base', 'HEAD', '--format', 'json').json()).toMatchObject({
    ok: true,
    families: [{ id: 'pets', reasons: ['`feature-map/pets.md` changed'] }],
  });
});

test.each([
  [[], 0],
  [[ERROR], 1],
])('a 403 gives one warning, the step summary, and the exit code of the findings: %#', async (findings, code) => {
  const [api, job] = [await github({ readOnly: true }), saved({ added: addedRoutes(1), findings })];
  const env = { GITHUB_STEP_SUMMARY: join(job.root, 'summary.md') };
  const { status, stdout, stderr } = await api.featuremap(
    job.root,
    ['comment', '--from', 'report.json', '--post', '--pr', '7'],
    env,
  );
  expect([status, stderr, job.read('summary.md')]).toEqual([
    code,
    'warning: the token may not comment on acme/pets#7 (403), as is usual for a fork; the report is in the step summary\n',
    `${stdout}\n`,
  ]);
});

test.each([
  [{ GITHUB_TOKEN: '' }, 2, '--post needs a token'],
  [{ GITHUB_TOKEN: `${TOKEN}\nx` }, 2, 'GITHUB_TOKEN holds a space'],
  [{ GITHUB_TOKEN: `${TOKEN}x`, FEATUREMAP_DEBUG: '1' }, 3, 'GitHub answered 401'],
  [{ GITHUB_REPOSITORY: 'pets' }, 2, '--post needs a repository'],
])('a job that is set up wrongly is told so, without the token: %#', async (env, code, message) => {
  const [api, job] = [await github(), saved({ pullRequest: 7 })];
  const { status, stdout, stderr } = await api.featuremap(
    job.root,
    ['comment', '--from', 'report.json', '--post'],
    env,
  );
  expect([status, stderr, (stdout + stderr).includes(TOKEN)]).toEqual([code, expect.stringContaining(message), false]);
});
