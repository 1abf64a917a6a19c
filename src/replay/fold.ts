// What one more run makes of the stored standing. No I/O.
import { folderOf } from '../repo/paths.js';
import { isPreconditions } from './identity.js';
import type { HistoryEntry, RecipeName, RecipeResult, RunResult, StandingResult, StoredStanding } from './results.js';
import { isBad, isVerdict } from './results.js';
import { assignResults, namesOf, placeOf, type Named } from './subjects.js';

export interface Folded extends Pick<HistoryEntry, 'newlyFailing' | 'newlyPassing'> {
  standing: StoredStanding;
}

/** Given the subjects of the run's map, it also forgets the results of that map's IDs that are gone. */
export function foldRun(earlier: StoredStanding, run: RunResult, mapped: readonly Named[] = []): Folded {
  const fresh = run.results.map((result) => ({ ...result, run: run.id, startedAt: run.startedAt, commit: run.commit }));
  const started = new Set(fresh.filter(wasReplayed).map(familyKey));
  const subjects = withSubjectsOf(run, mapped, earlier.results);
  const now = ownResults(fresh, subjects);
  const [before, waiting] = [assignResults(earlier.results, subjects), assignResults(earlier.unreplayed, subjects)];

  const [folders, names] = [new Set(mapped.map(({ file }) => folderOf(file))), new Set(subjects.flatMap(namesOf))];
  // Where the map is not at hand, a result stays for those of its IDs that the run says nothing about.
  const untouched = (results: readonly StandingResult[]): StandingResult[] =>
    results.flatMap((result) => {
      const isOpen = (ids: string[]): boolean => !namesOf({ ...result, ids }).some((name) => names.has(name));
      const ids = result.ids.filter((id) => isOpen([id]));
      const stays = result.ids.length === 0 ? isOpen([]) : ids.length > 0;
      return stays && !folders.has(folderOf(result.file)) ? { ...result, ids } : [];
    });
  const folded: Folded = {
    standing: {
      results: untouched(earlier.results),
      unreplayed: untouched(earlier.unreplayed),
      errors: nextErrors(earlier, run, started),
    },
    newlyFailing: [],
    newlyPassing: [],
  };

  for (const subject of subjects) {
    const { family, ids, title, file } = subject;
    const [was, is] = [before.get(subject), now.get(subject)];
    const name: RecipeName = { family, ids, title };
    if (is && isVerdict(is.status)) {
      folded.standing.results.push(is);
      if (isBad(is.status) && was?.status !== is.status) folded.newlyFailing.push(name);
      if (was && hasRecovered(was, is)) folded.newlyPassing.push(name);
    } else if (isPreconditions(subject) && started.has(familyKey(subject))) {
      // Preconditions that pass have no result to replace their failure.
      if (was) folded.newlyPassing.push(name);
    } else {
      const unreplayed = is ?? waiting.get(subject);
      if (was) folded.standing.results.push({ ...was, ...name, file });
      if (unreplayed) folded.standing.unreplayed.push({ ...unreplayed, ...name, file });
    }
  }
  return folded;
}

const familyKey = ({ file, family }: Pick<Named, 'file' | 'family'>): string => `${folderOf(file)}\0${family}`;

/** It ran on its family's server, after the preconditions. */
const wasReplayed = ({ status, outside }: RecipeResult): boolean => isVerdict(status) && !outside;

function hasRecovered(was: RecipeResult, is: RecipeResult): boolean {
  return (isBad(was.status) && !isBad(is.status)) || (was.status === 'xfail' && is.status === 'pass');
}

/** The map's subjects, and for a run of another map what its results name, with those families' failed preconditions. */
function withSubjectsOf(run: RunResult, mapped: readonly Named[], earlier: readonly Named[]): Named[] {
  const known = new Set(mapped.flatMap(namesOf));
  const isUnknown = (one: Named): boolean => !namesOf(one).some((name) => known.has(name));
  const unmapped = run.results.filter(isUnknown);
  for (const name of unmapped.flatMap(namesOf)) known.add(name);
  const families = new Set(unmapped.map(familyKey));
  const preconditions = earlier.filter((one) => isPreconditions(one) && families.has(familyKey(one)) && isUnknown(one));
  return [...mapped, ...preconditions, ...unmapped];
}

/** A result of this run is its own recipe's, and not also that of others which share one of its IDs. */
function ownResults(fresh: readonly StandingResult[], subjects: readonly Named[]): Map<Named, StandingResult> {
  const [results, places] = [new Map(fresh.map((one) => [placeOf(one), one])), new Set(subjects.map(placeOf))];
  // The map that shards are merged in may have changed since they ran.
  const moved = assignResults(
    fresh.filter((one) => !places.has(placeOf(one))),
    subjects.filter((one) => !results.has(placeOf(one))),
  );
  for (const subject of subjects) {
    const result = results.get(placeOf(subject));
    if (result) moved.set(subject, result);
  }
  return moved;
}

function nextErrors(earlier: StoredStanding, run: RunResult, started: ReadonlySet<string>): StoredStanding['errors'] {
  const files = new Map(run.results.map(({ family, file }) => [family, file]));
  const fresh = run.errors.map((error) => ({ ...error, file: files.get(error.family) ?? '' }));
  const renewed = new Set([...started, ...fresh.map(familyKey)]);
  return [...earlier.errors.filter((error) => !renewed.has(familyKey(error))), ...fresh];
}
