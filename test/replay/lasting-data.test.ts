import { expect, test } from 'vitest';
import { family, project, TINY_SERVER } from './support.js';

const HELP =
  '  help: point the server at ${FEATUREMAP_STATE} in `server.env`; or reset the data by name in `server.before`, and run one job at a time';
const about = (files: string) => [
  `The servers may not be fresh: the replay wrote to ${files}, which they all share\n${HELP}`,
];
const RESET = 'cp data/seed.json data/pets.json';

test.each<[string, { writes: string; before?: string; build?: string; jobs?: number }, string[]]>([
  ['a tracked file', { writes: 'data/pets.json' }, about('data/pets.json')],
  ['an ignored database and its journal', { writes: 'app.sqlite app.sqlite-wal' }, about('app.sqlite')],
  ['many files', { writes: 'data/{a,b,c,d,e}.png' }, about('data/a.png, data/b.png, data/c.png and 2 more files')],
  ['logs, source and private state', { writes: 'data/out.log data/a.ts "$FEATUREMAP_STATE/a.db"' }, []],
  ['what the build made', { writes: 'out.log', build: 'touch template.db' }, []],
  ['a file that is reset', { writes: 'data/pets.json', before: RESET }, []],
  ['a folder that is reset', { writes: 'data/a.png', before: 'rm -f ./data/*.png' }, []],
  ['another file than the one that is reset', { writes: 'app.sqlite', before: RESET }, about('app.sqlite')],
  ['a reset file, with two jobs', { writes: 'data/pets.json', before: RESET, jobs: 2 }, about('data/pets.json')],
])('data that servers share is noted: %s', async (_, { writes, jobs, ...steps }, expected) => {
  const { replay } = project({
    'featuremap.yaml': JSON.stringify({ server: { start: `sleep 0.05; touch ${writes}; ${TINY_SERVER}`, ...steps } }),
    '.gitignore': '*.sqlite*',
    'data/seed.json': '[]',
    'data/pets.json': '[]',
    ...family('F01', [{ id: 'a', code: 'true' }]),
    ...family('F02', [{ id: 'a', code: 'true' }]),
  });
  const notes: string[] = [];
  const { ok } = await replay({ jobs, onEvent: (event) => event.kind === 'note' && notes.push(event.text) });
  expect([ok, notes.filter((text) => text !== 'Starting server.build')]).toEqual([true, expected]);
});
