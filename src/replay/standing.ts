// How each recipe and ID stands today: the stored results, held against the map as it is now.
import { loadMap } from '../map/load.js';
import { folderOf } from '../repo/paths.js';
import { getOrCreate } from '../support/collections.js';
import type { Workspace } from '../workspace/workspace.js';
import { currencyJudge, type Currency } from './currency.js';
import { readStoredStanding } from './recover.js';
import { isBad, provenRoutes, type FamilyError, type SkipCause, type StandingResult } from './results.js';
import { assignResults, loadSubjects, type Subject } from './subjects.js';

/**
 * The worst first. Besides a replay's statuses: `unstarted`, its server would not start; `stopped`, the run was stopped
 * before it ended; `edited`, its text changed after it last ended well; `outdated`, a change has affected its family
 * since a verdict from outside; `unrun`, no replay has come to it.
 */
export const STANDINGS = [
  ...['fail', 'xpass', 'unstarted', 'stopped', 'skipped', 'edited', 'outdated', 'unrun', 'blocked', 'xfail', 'pass'],
] as const;
export type Standing = (typeof STANDINGS)[number];

const SKIPPED_AS: Record<SkipCause, Standing> = { failure: 'skipped', start: 'unstarted', stop: 'stopped' };

export interface SubjectStanding extends Currency {
  subject: Subject;
  standing: Standing;
  /** The last verdict on it, in whichever run. */
  result?: StandingResult;
  /** Its text has changed since that verdict. */
  edited: boolean;
  /** A later run that skipped it, or found it blocked. */
  unreplayed?: StandingResult;
}

export interface Standings {
  /** Every recipe, every ID that has none, and the preconditions that fail, in the map's order. */
  subjects: SubjectStanding[];
  /** Of the families that have had no clean run since. */
  errors: FamilyError[];
}

export async function loadStandings(workspace: Workspace): Promise<Standings> {
  const [map, all] = [await loadMap(workspace), await loadSubjects(workspace)];
  const stored = readStoredStanding(workspace.root);
  const [results, unreplayed] = [assignResults(stored.results, all), assignResults(stored.unreplayed, all)];
  const subjects = all
    .map((subject) => standingOf(subject, results.get(subject), unreplayed.get(subject)))
    .filter(({ subject, result }) => subject.kind !== 'preconditions' || result !== undefined);
  const judge = currencyJudge(workspace);
  for (const one of subjects) {
    if (one.result?.outside) Object.assign(one, await judge(one.result));
    if (one.outdatedBy && (one.standing === 'pass' || one.standing === 'xfail')) one.standing = 'outdated';
  }
  const errors = stored.errors
    .filter(({ file, family }) => folderOf(file) === map.folder && map.families.some(({ id }) => id === family))
    .map(({ family, message, step }) => ({ family, message, step }));
  return { subjects, errors };
}

/** Each ID stands as the worst of the recipes that it labels. */
export async function loadIdStandings(workspace: Workspace): Promise<Map<string, SubjectStanding>> {
  const rank = ({ standing }: SubjectStanding): number => STANDINGS.indexOf(standing);
  const worst = new Map<string, SubjectStanding>();
  for (const one of (await loadStandings(workspace)).subjects) {
    for (const id of one.subject.ids) if (rank(one) < rank(getOrCreate(worst, id, () => one))) worst.set(id, one);
  }
  return worst;
}

/** The results that still show what they showed. */
function presentProofs({ subjects }: Standings): StandingResult[] {
  return subjects.flatMap(({ standing, result }) =>
    result && (standing === 'pass' || standing === 'xfail') ? result : [],
  );
}

/** The routes that answered those. Undefined where nothing has been replayed yet. */
export async function loadProvenRoutes(workspace: Workspace): Promise<string[] | undefined> {
  const standings = await loadStandings(workspace);
  const hasRun = standings.subjects.some(({ result, unreplayed }) => result ?? unreplayed);
  return hasRun ? provenRoutes(presentProofs(standings)) : undefined;
}

function standingOf(subject: Subject, result?: StandingResult, later?: StandingResult): SubjectStanding {
  // The first release kept no fingerprint.
  const isOutdated = (one: StandingResult): boolean => (one.fingerprint ?? subject.fingerprint) !== subject.fingerprint;
  const edited = result !== undefined && isOutdated(result);
  const unreplayed = later?.status === 'blocked' && isOutdated(later) ? undefined : later;

  function decide(): Standing {
    // What no replay can run, somebody may have tried by hand.
    if (result?.outside && (unreplayed?.status ?? 'blocked') === 'blocked' && !unreplayed?.outside)
      return edited && !isBad(result.status) ? 'edited' : result.status;
    // A marker is a change to the map that someone chose. The report still names a failure that it hides.
    if (subject.recipe?.blocked) return 'blocked';
    if (result && isBad(result.status)) return result.status;
    if (unreplayed) return unreplayed.status === 'blocked' ? 'blocked' : SKIPPED_AS[unreplayed.cause ?? 'failure'];
    if (!result) return 'unrun';
    return edited ? 'edited' : result.status;
  }
  return { subject, standing: decide(), result, edited, unreplayed };
}
