import { STANDINGS, type Standing, type Standings } from '../replay/standing.js';

export const STANDING_NAMES: Record<Standing, string> = {
  pass: 'pass',
  fail: 'fail',
  xfail: 'known bug',
  xpass: 'unexpected pass',
  blocked: 'blocked',
  unrun: 'not run',
  skipped: 'skipped',
  edited: 'edited since',
  outdated: 'out of date',
  stopped: 'stopped',
  unstarted: 'would not start',
};

/** How many recipes stand in each way that occurs, the worst first. */
export type StandingCounts = Partial<Record<Standing, number>>;

/** A replay came to these, and they prove no route. */
const DOUBTFUL: readonly Standing[] = ['fail', 'xpass', 'unstarted', 'stopped', 'skipped', 'edited'];

export function tallyRecipes({ subjects }: Standings): StandingCounts {
  const recipes = subjects.filter(({ subject }) => subject.kind === 'recipe');
  const counts = STANDINGS.map(
    (wanted) => [wanted, recipes.filter(({ standing }) => standing === wanted).length] as const,
  );
  return Object.fromEntries(counts.filter(([, amount]) => amount > 0));
}

export function doubtsNote(counts: StandingCounts): string | undefined {
  const parts = DOUBTFUL.flatMap((standing) =>
    counts[standing] ? `${counts[standing]} ${STANDING_NAMES[standing]}` : [],
  );
  return parts.length > 0
    ? `some recipes prove nothing today: ${parts.join(', ')}; see \`featuremap report\``
    : undefined;
}
