import { expect, test } from 'vitest';
import { folder, repository } from '../support/repository.js';

const FAMILY = `# Pets

Source: \`app.js\`

Routes: \`GET /pets\`, \`GET /pets/{id}\`

## Sub-features

- \`F01.list\`: lists pets.
- \`F01.missing\`: an unknown pet is 404.
- \`F01.odd\`: so is an odd name.
- \`F01.order\`: they are sorted.

## How to get to it (agent POV)

- REST.

## Driving it with featuremap

- **List (\`F01.list\`).** Ask for all.
  \`\`\`sh
  featuremap api GET /pets --expect 200
  \`\`\`
- **Missing (\`F01.missing\`), known bug #12 (high).** It answers 200.
  \`\`\`sh
  featuremap api GET /pets/none --expect 404  # bug: status eq 200
  \`\`\`
- **Odd @name (\`F01.odd\`), known bug #12.** The same.
  \`\`\`sh
  featuremap api GET /pets/odd --expect 404  # bug: status eq 200
  \`\`\`
- **Order (\`F01.order\`), known bug, severity cosmetic.** Mended by now.
  \`\`\`sh
  true  # bug: exit 1
  \`\`\`

## Gotchas

- None.
`;

const PROJECT = {
  'featuremap.yaml': 'routes: [GET /pets, "GET /pets/{id}"]\nserver:\n  start: node app.js\n  ready: /pets\n',
  'app.js':
    "require('node:http').createServer((_, response) => response.end('[]')).listen(process.env.PORT, '127.0.0.1');\n",
  'feature-map/F01-pets.md': FAMILY,
};

test('`bugs` and `show` join the map with the latest results, and `results diff` compares two', () => {
  const project = repository(PROJECT);
  const text = (...args: string[]) =>
    project
      .featuremap(...args)
      .stdout.replace(/\d{4}-\d\d-\d\d/g, 'THE-DAY-OF')
      .replace(/, [\da-f]{8}\)/, ')')
      .replace(/\.featuremap\/\S+/, 'FILE');
  expect(text('bugs', '--format', 'markdown').split('\n')).toEqual([
    '| Issue | Severity | IDs | Recipe | Latest result |',
    '| - | - | - | - | - |',
    '| #12 | high | `F01.missing` `F01.odd` | Missing; Odd `@name` | not run |',
    '| - | cosmetic | `F01.order` | Order | not run |',
    '',
  ]);

  const run = project.featuremap('run', '--format', 'json').json();
  expect(text('bugs').split('\n')).toEqual([
    'Issue  Severity  IDs                  Recipe              Latest result',
    '#12    high      F01.missing F01.odd  Missing; Odd @name  still there, THE-DAY-OF',
    '-      cosmetic  F01.order            Order               unexpected pass, THE-DAY-OF',
    '',
    '2 known bugs',
    '',
  ]);
  expect(text('show', 'F01.list').split('\n')).toEqual([
    'F01.list  lists pets.',
    'feature-map/F01-pets.md:9, runnable',
    '',
    ...FAMILY.split('\n').slice(19, 23),
    '',
    'Routes    GET /pets',
    'Result    pass (THE-DAY-OF)',
    'Evidence  FILE',
    '',
  ]);
  expect(project.featuremap('show', 'F01.lisst')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('did you mean F01.list?'),
  });

  const [list, missing, odd] = run.results;
  const port = {
    ...run,
    results: [{ ...list, title: 'Retitled', file: 'map/F01.md' }, { ...missing, status: 'xpass' }, odd],
  };
  project.write({ 'a.json': JSON.stringify(run), 'b.json': JSON.stringify(port) });
  const compared = project.featuremap('results', 'diff', 'a.json', 'b.json', '--format', 'json');
  expect([compared.status, compared.json()]).toEqual([
    1,
    {
      version: 1,
      ok: false,
      differences: [
        { family: 'F01', ids: ['F01.missing'], title: 'Missing', a: 'xfail', b: 'xpass' },
        { family: 'F01', ids: ['F01.order'], title: 'Order', a: 'xpass', b: null },
      ],
      same: 2,
      unreplayed: 0,
    },
  ]);
});

test('`skill install` uses the skills folder that is there, and overwrites no edit unasked', () => {
  const project = folder({ '.claude/skills/other/SKILL.md': '' });
  const main = '.claude/skills/featuremap/SKILL.md';
  expect(project.featuremap('skill', 'install', '--format', 'json').json().written).toEqual([
    main,
    ...['adopt', 'build', 'family', 'maintain'].map((name) => `.claude/skills/featuremap/references/${name}.md`),
  ]);
  project.write({ [main]: 'Ours.\n' });
  expect([project.featuremap('skill', 'install').status, project.read(main)]).toEqual([2, 'Ours.\n']);
  project.featuremap('skill', 'install', '--force');
  expect(project.read(main)).toContain('name: featuremap');
});
