// Mutates the example server one place at a time, replays the whole map for each mutant, and compares the families
// that failed with those that `affected` selects. Fails if one is missed, or if more than 40% are selected on average.
// Usage: npm run bench:mutation -- [--count 100] [--jobs 1] [--store DIR] [--select-only]
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { findAffected, loadCalls, loadMap, loadOwnership, memoryTree, openWorkspace, readText } from '../dist/index.js';
import { mutantsOf } from './mutation/mutants.mjs';
import { replayMap } from './mutation/replay.mjs';
import { byImportGraph, bySourcePrefix } from './mutation/rivals.mjs';

const MOST_SELECTED = 0.4;
const root = fileURLToPath(new URL('..', import.meta.url));
const { values: options } = parseArgs({
  options: {
    count: { type: 'string', default: '100' },
    jobs: { type: 'string', default: '1' },
    store: { type: 'string', default: join(root, '.featuremap/mutation') },
    'select-only': { type: 'boolean', default: false },
  },
});

const folder = mkdtempSync(join(tmpdir(), 'featuremap-mutation-'));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
for (const path of ['example', 'feature-map', 'featuremap.yaml', 'package.json']) {
  cpSync(join(root, path), join(folder, path), { recursive: true, filter: (source) => !source.endsWith('/dist') });
}
const { tree } = await openWorkspace({ cwd: folder, cache: false });
const files = Object.fromEntries(tree.list().map((path) => [path, readText(tree, path)]));
symlinkSync(join(root, 'node_modules'), join(folder, 'node_modules'));

const base = await openWorkspace({ tree: memoryTree(files), cache: false });
const map = await loadMap(base);
const sources = Object.fromEntries(Object.entries(files).filter(([path]) => /^example\/src\/.*\.ts$/.test(path)));
const [bySource, byImports] = [
  bySourcePrefix(map),
  byImportGraph(map, sources, await loadOwnership(base), await loadCalls(base)),
];
const methods = {
  'featuremap affected': async ({ file, text }) => {
    const { families } = await findAffected(
      { ...base, tree: memoryTree({ ...files, [file]: text }) },
      { workspace: base },
    );
    return families.map(({ id }) => id);
  },
  'Source: prefixes': ({ file }) => bySource(file),
  'file-level imports': ({ file }) => byImports(file),
};

const scripts = map.families.map(({ launch, preconditions, recipes }) => [
  launch?.text,
  [preconditions, ...recipes.map(({ blocks }) => blocks)].map((blocks) => blocks.map(({ code }) => code)),
]);
const clients = Object.entries(files).filter(([path]) => path.startsWith('example/clients/'));
const recipes = JSON.stringify([scripts, clients, base.config.server]);

function replay({ file, text }) {
  if (options['select-only']) return { failing: [], starts: true, failures: [] };
  const original = readFileSync(join(folder, file));
  writeFileSync(join(folder, file), text);
  const outcome = replayMap({
    folder,
    cli: join(root, 'dist/cli.js'),
    store: resolve(options.store),
    recipes,
    jobs: options.jobs,
  });
  writeFileSync(join(folder, file), original);
  return outcome;
}

const unchanged = replay({ file: base.config.entry, text: files[base.config.entry] });
if (unchanged.failing.length > 0)
  throw new Error(`the map fails without any mutation: ${unchanged.failures.join('; ')}`);

const candidates = mutantsOf(sources);
const [running, stillborn] = [[], []];
for (const mutant of candidates) {
  if (running.length === Number(options.count)) break;
  const { failing, starts, failures } = replay(mutant);
  const selected = {};
  for (const [name, select] of Object.entries(methods)) selected[name] = await select(mutant);
  // A replay gives up early on a server that does not start, though no family could pass.
  if (starts) running.push({ failing, selected });
  else stillborn.push({ failing: map.families.map(({ id }) => id), selected });
  const ours = selected['featuremap affected'];
  const missed = starts ? failing.filter((id) => !ours.includes(id)) : [];
  const outcome = starts ? `failed [${failing.join(' ')}]` : 'does not start';
  console.error(
    `${running.length} ${mutant.file}:${mutant.line} ${mutant.operator}: ${outcome}, selected [${ours.join(' ')}]`,
  );
  if (missed.length > 0) console.error(`  MISSED ${missed.join(' ')}\n    ${failures.join('\n    ')}`);
}

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const missedBy = (name, mutants) =>
  sum(mutants.map(({ failing, selected }) => failing.filter((id) => !selected[name].includes(id)).length));
const rows = Object.keys(methods).map((name) => ({
  name,
  missed: missedBy(name, running),
  share: sum(running.map(({ selected }) => selected[name].length)) / running.length / map.families.length,
  unnoticed: stillborn.filter(({ selected }) => selected[name].length === 0).length,
}));
console.log(
  `${running.length} of ${candidates.length} possible mutants, ${map.families.length} families.`,
  `${running.filter(({ failing }) => failing.length > 0).length} mutants made a family fail,`,
  `${sum(running.map(({ failing }) => failing.length))} failures in all. With ${stillborn.length} more the server does not start.`,
);
console.table(
  Object.fromEntries(
    rows.map(({ name, missed, share, unnoticed }) => [
      name,
      {
        'failing families missed': missed,
        'selected on average': `${(share * 100).toFixed(1)}%`,
        'no start: families not selected': missedBy(name, stillborn),
        'no start: nothing selected': unnoticed,
      },
    ]),
  ),
);
const failed = sum(running.map(({ failing }) => failing.length));
console.log(`A perfect selection would be ${((failed / running.length / map.families.length) * 100).toFixed(1)}%.`);
const [{ missed, share, unnoticed }] = rows;
process.exitCode = missed > 0 || unnoticed > 0 || share > MOST_SELECTED ? 1 : 0;
