// Mutates a mapped server one place at a time, replays every family for each mutant, and compares the families that
// failed with those that `affected` selects, by references alone and with footprints. Fails if either misses one.
// Usage: npm run bench:mutation -- [REPOSITORY] [--count 100] [--batch 10] [--jobs 1] [--store DIR] [--select-only]
// Without a repository it takes the example. Mutants are arbitrary code: run it where they can reach nothing of value.
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { mutantsOf } from './mutation/mutants.mjs';
import { ROOT, Subject } from './mutation/subject.mjs';
import { Truth } from './mutation/truth.mjs';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    count: { type: 'string', default: '100' },
    batch: { type: 'string', default: '10' },
    jobs: { type: 'string', default: '1' },
    store: { type: 'string', default: join(ROOT, '.featuremap/mutation') },
    'select-only': { type: 'boolean', default: false },
  },
});

const subject = await Subject.copy(positionals[0], Number(options.jobs));
const { families, sources } = await subject.record();
const candidates = await mutantsOf(sources);
const mutants = candidates.slice(0, Number(options.count));
const truth = new Truth(subject, families, resolve(options.store));

for (let done = 0; done < mutants.length; done += Number(options.batch)) {
  const batch = mutants.slice(done, done + Number(options.batch));
  for (const mutant of batch) mutant.selected = await subject.select(mutant, families);
  if (!options['select-only']) await truth.settle(batch);
  for (const mutant of batch) console.error(describe(mutant));
  console.error(JSON.stringify({ mutants: done + batch.length, ...figures(mutants.slice(0, done + batch.length)) }));
}

const harmful = mutants.filter(({ failing }) => failing?.length > 0);
const table = figures(mutants);
console.log(`${mutants.length} of ${candidates.length} possible mutants, ${families.length} families.`);
if (!options['select-only']) {
  const stillborn = mutants.filter(({ starts }) => !starts).length;
  console.log(`${harmful.length} made a family fail. With ${stillborn} of those the server does not start.`);
}
console.table(table);
process.exitCode = table.references.missed + table.footprints.missed > 0 ? 1 : 0;

function missedBy(method, { failing = [], selected }) {
  return method === 'perfect' ? [] : failing.filter((id) => !selected[method].includes(id));
}

function describe(mutant) {
  const { file, line, operator, failing, starts, selected } = mutant;
  const outcome = failing === undefined ? '' : starts ? `failed [${failing.join(' ')}], ` : 'does not start, ';
  const methods = Object.entries(selected).map(([method, ids]) => {
    const missed = missedBy(method, mutant);
    return `${method} [${ids.join(' ')}]${missed.length > 0 ? ` MISSED ${missed.join(' ')}` : ''}`;
  });
  return `${file}:${line} ${operator}: ${outcome}${methods.join(', ')}`;
}

function figures(some) {
  const row = (method) => {
    const share = (among) => {
      const chosen = among.flatMap(({ failing = [], selected }) => (method === 'perfect' ? failing : selected[method]));
      return `${((100 * chosen.length) / (among.length * families.length || 1)).toFixed(1)}%`;
    };
    return {
      missed: some.flatMap((mutant) => missedBy(method, mutant)).length,
      selected: share(some),
      'selected, where a family fails': share(some.filter(({ failing }) => failing?.length > 0)),
    };
  };
  return Object.fromEntries(['references', 'footprints', 'perfect'].map((method) => [method, row(method)]));
}
