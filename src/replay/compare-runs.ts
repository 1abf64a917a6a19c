import { groupBy, unique } from '../support/collections.js';
import { isVerdict, type RecipeResult, type RunResult } from './results.js';

/** A recipe that ended differently in two replays. One side is absent where that replay did not have it. */
export interface RunDifference {
  a?: RecipeResult;
  b?: RecipeResult;
}

export interface RunComparison {
  differences: RunDifference[];
  /** How many recipes have the same status in both. */
  same: number;
  /** Of those, the ones that neither replay ran, and which so show no agreement. */
  unreplayed: number;
}

/** Recipes are told by their IDs, so the two maps may lie in different folders and have other titles. */
export function compareRuns(a: RunResult, b: RunResult): RunComparison {
  const nameOf = ({ family, ids, title }: RecipeResult): string =>
    JSON.stringify([family, ids.length > 0 ? ids.toSorted() : title]);
  const [left, right] = [groupBy(a.results, nameOf), groupBy(b.results, nameOf)];
  const pairs = unique([...left.keys(), ...right.keys()]).flatMap((name) => {
    const [ours, theirs] = [left.get(name) ?? [], right.get(name) ?? []];
    return Array.from({ length: Math.max(ours.length, theirs.length) }, (_, at) => ({ a: ours[at], b: theirs[at] }));
  });
  const same = pairs.filter((pair) => pair.a?.status === pair.b?.status);
  return {
    differences: pairs.filter((pair) => pair.a?.status !== pair.b?.status),
    same: same.length,
    unreplayed: same.filter((pair) => pair.a && !isVerdict(pair.a.status)).length,
  };
}
