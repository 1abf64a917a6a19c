// What results are about, and which stored result belongs to which of today's recipes.
import { loadMap } from '../map/load.js';
import type { Family, Located, Recipe, ShellBlock } from '../map/model.js';
import { sharedScriptOf } from '../recipes/shared.js';
import { folderOf } from '../repo/paths.js';
import { getOrCreate } from '../support/collections.js';
import { fingerprint } from '../support/hash.js';
import { perWorkspace } from '../workspace/derive.js';
import type { Workspace } from '../workspace/workspace.js';
import { identify, PRECONDITIONS, type RecipeIdentity } from './identity.js';
import { isBad, type RecipeResult, type StandingResult } from './results.js';

/** Enough to tell which stored result is whose. A result is one too. */
export interface Named extends RecipeIdentity {
  fingerprint?: string;
}

/** Something in today's map that can have a result: a recipe, a family's preconditions, or an ID with no recipe. */
export interface Subject extends Named {
  kind: 'recipe' | 'preconditions' | 'id';
  /** Of all the text that decides how it ends. A title or a remark is no part of that. */
  fingerprint: string;
  recipe?: Recipe;
  blocks: readonly ShellBlock[];
}

/** In the map's order, each family's preconditions first. */
export const loadSubjects = perWorkspace(async (workspace): Promise<Subject[]> => {
  const shared = sharedScriptOf(workspace)?.code ?? '';
  return (await loadMap(workspace)).families.flatMap((family) => subjectsOf(family, shared));
});

/** Returns what ties a result of this map to the text that it was reached with. */
export async function fingerprinter(workspace: Workspace): Promise<(result: RecipeResult) => RecipeResult> {
  const prints = new Map((await loadSubjects(workspace)).map((subject) => [placeOf(subject), subject.fingerprint]));
  return (result) => ({ ...result, fingerprint: prints.get(placeOf(result)) });
}

/** Equal for a subject and its result, as long as the map does not change. */
export function placeOf({ file, line, ids }: Named): string {
  return JSON.stringify([file, line, ids]);
}

function subjectsOf(family: Family, shared: string): Subject[] {
  const codeOf = (blocks: readonly ShellBlock[]): string => blocks.map(({ code }) => code).join('\n');
  const wordsOf = (words: readonly Located[]): string => words.map(({ text }) => text).join(' ');
  const printOf = (...texts: string[]): string =>
    fingerprint(JSON.stringify(texts.map((text) => text.split('\n').map((line) => line.trimEnd()))));
  const setting = printOf(shared, family.launch?.text ?? '', wordsOf(family.needs), codeOf(family.preconditions));

  const recipes = family.recipes.map((recipe, index): Subject => {
    const { blocks, knownBug, blocked, needs } = recipe;
    const print = printOf(setting, codeOf(blocks), wordsOf(needs), blocked ? 'blocked' : knownBug ? 'known bug' : '');
    return { ...identify(family, index), kind: 'recipe', fingerprint: print, recipe, blocks };
  });
  const labelled = new Set(recipes.flatMap(({ ids }) => ids));
  const bare = family.subFeatures
    .filter(({ id, retired }) => !retired && !labelled.has(id))
    .map(({ id, description, span }): Subject => {
      const place = { family: family.id, file: family.file, line: span.line };
      return { ...place, ids: [id], title: description, kind: 'id', fingerprint: printOf(description), blocks: [] };
    });
  // A prose family may have no IDs, and a verdict from outside is then on all of it.
  if (recipes.length + bare.length === 0) {
    const { id, title, file } = family;
    bare.push({ family: id, file, line: 1, ids: [], title, kind: 'id', fingerprint: printOf(), blocks: [] });
  }
  const preconditions = { ...identify(family, PRECONDITIONS), fingerprint: setting, blocks: family.preconditions };
  return [{ ...preconditions, kind: 'preconditions' }, ...recipes, ...bare];
}

/** A result belongs to its IDs, wherever in the map they move. What has no ID goes by its family and title. */
export function namesOf({ file, family, ids, title }: Named): string[] {
  // A prose map's IDs carry no prefix, so two of its families may use the same.
  const scope = (id: string): string => (id.startsWith(`${family}.`) ? '' : family);
  const names = ids.length > 0 ? ids.map((id) => [scope(id), id]) : [[family, '', title]];
  return names.map((name) => JSON.stringify([folderOf(file), ...name]));
}

/** One ID may label several recipes. They are told apart by these, the surest first. */
const LIKENESSES: ((a: Named, b: Named) => boolean)[] = [
  (a, b) => a.fingerprint === b.fingerprint && a.title === b.title && a.line === b.line,
  (a, b) => a.fingerprint === b.fingerprint && a.title === b.title,
  (a, b) => a.fingerprint === b.fingerprint,
  (a, b) => a.title === b.title,
  () => true,
];

/** The stored result that speaks for each subject. No edit of the map makes a failure go while its ID stays. */
export function assignResults<S extends Named>(
  results: readonly StandingResult[],
  subjects: readonly S[],
): Map<S, StandingResult> {
  const resultsByName = byName(results);
  const assigned = new Map<S, StandingResult>();
  for (const [name, namesakes] of byName(subjects)) {
    for (const [subject, result] of pairUp(resultsByName.get(name) ?? [], namesakes)) {
      const rival = assigned.get(subject);
      if (!rival || outranks(result, rival)) assigned.set(subject, result);
    }
  }
  return assigned;
}

function byName<T extends Named>(items: readonly T[]): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) for (const name of new Set(namesOf(item))) getOrCreate(groups, name, () => []).push(item);
  return groups;
}

function pairUp<S extends Named>(results: readonly StandingResult[], subjects: readonly S[]): Map<S, StandingResult> {
  const pairs = new Map<S, StandingResult>();
  const unpaired = new Set(results);
  for (const isLike of LIKENESSES) {
    for (const subject of subjects.filter((one) => !pairs.has(one))) {
      const result = [...unpaired].find((one) => isLike(one, subject));
      if (!result) continue;
      pairs.set(subject, result);
      unpaired.delete(result);
    }
  }
  // The recipe that failed is gone, and its ID has not passed since.
  for (const failure of [...unpaired].filter(({ status }) => isBad(status))) {
    const [heir] = [...pairs].find(([, own]) => !isBad(own.status) && own.startedAt <= failure.startedAt) ?? [];
    if (heir) pairs.set(heir, failure);
  }
  return pairs;
}

function outranks(result: StandingResult, rival: StandingResult): boolean {
  return isBad(result.status) === isBad(rival.status) ? result.startedAt > rival.startedAt : isBad(result.status);
}
