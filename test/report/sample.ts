import { summarise, type StandingResult } from '../../src/replay/results.js';
import type { ReportData, ReportRecipe } from '../../src/report/html/model.js';
import type { Standing } from '../../src/replay/standing.js';

const ODD_ONES: Record<string, Standing> = {
  '2.3': 'fail',
  '2.4': 'xfail',
  '3.1': 'xpass',
  '3.2': 'blocked',
  '3.3': 'unrun',
};
const numbers = (length: number) => Array.from({ length }, (_, index) => index + 1);

/** A report of any size with every status. `text` goes wherever a map, a server or a user supplies words. */
export function sampleReport({ families = 4, recipes = 20, routes = 6, text = 'Pets' } = {}): ReportData {
  const run = { startedAt: '2026-01-02T03:04:05.000Z', commit: 'c0ffee12'.repeat(5) };
  const recipe = (family: number, at: number): ReportRecipe => {
    const standing = ODD_ONES[`${family}.${at}`] ?? 'pass';
    const identity = {
      family: `F${family}`,
      ids: [`F${family}.case-${at}`],
      title: text,
      file: `map/${text}.md`,
      line: at,
    };
    if (standing === 'unrun') return { ...identity, standing, routes: [], evidence: [] };
    const failed = standing === 'fail' || standing === 'xfail';
    const result: StandingResult = {
      ...{ ...identity, ...run, run: 'a', status: standing, verdict: standing === 'fail' ? 'regression' : null },
      ...{ durationMs: 120, routes: [`GET /${text}`], evidence: [], reason: standing === 'pass' ? undefined : text },
      failure: failed
        ? {
            line: at,
            command: text,
            message: text,
            expected: text,
            actual: text,
            exitCode: 1,
            output: text,
            replay: text,
          }
        : undefined,
    };
    const evidence = [
      { path: `.featuremap/${text}.log`, text: `$ featuremap api GET /${text} --expect 200\n`.repeat(40) },
    ];
    return {
      ...identity,
      standing,
      result,
      routes: result.routes,
      evidence,
      knownBug: standing.startsWith('x') ? { issue: '12' } : undefined,
    };
  };
  const all = numbers(families).map((family) => ({
    id: `F${family}`,
    title: text,
    recipes: numbers(Math.floor((recipes + families - family) / families)).map((at) => recipe(family, at)),
  }));
  const results = all.flatMap((family) => family.recipes.flatMap(({ result }) => result ?? []));
  return {
    ...{
      project: text,
      mapFolder: text,
      commit: run.commit,
      subFeatures: recipes,
      families: all,
      errors: [],
      unresolved: [],
    },
    routes: numbers(routes).map((at) => ({
      ...{ method: at % 2 ? 'GET' : 'DELETE', path: `/${text}/${at}/{id}`, file: `src/${text}.ts`, line: at },
      ...{ owners: at > 2 ? ['F1'] : [], excluded: at === 1, deprecated: at === 3, driven: at > 3, proven: at > 4 },
      callers: [],
    })),
    history: [
      {
        ...{ ...run, version: 1, ok: false, id: 'a', durationMs: 61_000, dirty: true, summary: summarise(results) },
        newlyFailing: results.filter(({ status }) => status === 'fail'),
        newlyPassing: [{ family: 'F9', ids: [], title: text }],
      },
    ],
  };
}
