import { check, type CheckOptions } from '../check/check.js';
import { findAffected, type Affected } from '../impact/affected.js';
import { findOwners } from '../impact/owners.js';
import { loadMap } from '../map/load.js';
import { changesBeyondRoutes, compareVersions, type RouteChange } from '../project/compare.js';
import { loadCoverage } from '../project/coverage.js';
import { findDescribedRoutes } from '../project/described-routes.js';
import { isBad, type Failure, type RunResult } from '../replay/results.js';
import { changedFiles } from '../repo/changes.js';
import { ifUnreadable } from '../support/errors.js';
import { count } from '../support/text.js';
import type { Base } from '../workspace/base.js';
import type { Workspace } from '../workspace/workspace.js';
import { findChangedCode } from './changed-code.js';
import type { Review } from './model.js';
import { selectionOf } from './selection.js';
import { touchedFamilies } from './touched.js';
import { unprovenOf } from './unproven.js';

export interface ReviewOptions extends Pick<CheckOptions, 'rules'> {
  /** The results of replaying the change. */
  replay?: RunResult;
  /** False goes by references alone. */
  footprints?: boolean;
}

type ServerFacts = Pick<
  Review,
  'added' | 'removed' | 'deprecated' | 'renamed' | 'guards' | 'breaking' | 'coverage' | 'unowned' | 'notes'
>;

/** What a reviewer should know of the change from `base` to `workspace`. */
export async function reviewChange(
  workspace: Workspace,
  base: Base,
  { replay, rules, footprints }: ReviewOptions = {},
): Promise<Review> {
  const result = await check(workspace, { base, onlyNew: true, rules });
  const head = workspace.tree.commit ?? workspace.git?.tryCommit('HEAD');
  const noServer = { added: [], removed: [], deprecated: [], breaking: [], unowned: [], notes: [] };
  const hasServer = (await findDescribedRoutes(workspace).catch(ifUnreadable(undefined))) !== undefined;
  const server = hasServer ? await serverFacts(workspace, base) : noServer;
  const affected = await findAffected(workspace, base, { routes: true, footprints });
  const changed = hasServer
    ? await findChangedCode(workspace, base.workspace, affected, { results: replay, footprints })
    : undefined;
  const outdated = changed?.isOfOtherCode
    ? ['the replay ran with other code than this change has, so it proves no changed route']
    : [];
  const elsewhere =
    replay?.commit && replay.commit !== head
      ? [`the replay ran on another commit, \`${replay.commit.slice(0, 8)}\``]
      : [];
  return {
    map: (await loadMap(workspace)).folder,
    selection: selectionOf(workspace),
    base: base.commit,
    head,
    mapped: result.totals.families,
    replayable: result.totals.recipes > 0,
    ...(await touchedFamilies(workspace, base, affected)),
    ...server,
    unproven: changed && unprovenOf(changed, { hasResults: replay !== undefined }),
    findings: result.findings.map(({ rule, severity, message, file, line }) => ({
      rule,
      severity,
      message,
      file,
      line,
    })),
    preexistingErrors: result.preexisting.errors,
    replay: replay && replayFacts(replay),
    notes: [...result.notes, ...server.notes, ...elsewhere, ...outdated, ...footprintNotes(affected, replay)],
  };
}

async function serverFacts(workspace: Workspace, base: Base): Promise<ServerFacts> {
  const comparison = await compareVersions(base.workspace, workspace);
  const { added, removed, deprecated, renamed, guards, unresolved, notes } = comparison;
  const owned = (routes: RouteChange[]): Review['added'] => routes.map(({ route, owner }) => ({ route, owner }));
  const [before, after] = [
    await loadCoverage(base.workspace).catch(ifUnreadable(undefined)),
    await loadCoverage(workspace),
  ];
  // A file that is gone needs no owner.
  const present = changedFiles(base.workspace.tree, workspace.tree).filter(({ status }) => status !== 'deleted');
  const claimsFiles = (await loadMap(workspace)).style === 'executable';
  const unseen = `${count(unresolved.length, 'registration')} could not be worked out, so a removed route may still be served`;
  return {
    added: owned(added),
    removed: owned(removed),
    deprecated: owned(deprecated),
    renamed: renamed.map(({ from, route, owner }) => ({ from, route, owner })),
    guards,
    breaking: changesBeyondRoutes(comparison).flatMap(({ breaking, route, message }) =>
      breaking ? { route, message } : [],
    ),
    coverage: { before: before?.counts, after: after.counts, mentions: after.basis === 'mentions' },
    unowned: claimsFiles
      ? (
          await findOwners(
            workspace,
            present.map(({ path }) => path),
          )
        ).unowned
      : [],
    notes: [...notes, ...(removed.length > 0 && unresolved.length > 0 ? [unseen] : [])],
  };
}

/** Replaying a family on the change is what outdates its footprint for the base, and leaves nothing to doubt. */
function footprintNotes({ footprints }: Affected, replay: RunResult | undefined): string[] {
  const { outdated = [], note } = footprints ?? {};
  const left = outdated.filter(({ id }) => !replay?.results.some(({ family }) => family === id));
  const stale = `${count(left.length, 'footprint')} recorded on other code than the base has, so the source alone says whether those families are touched`;
  return [...(left.length > 0 ? [stale] : []), ...(note === undefined ? [] : [note])];
}

function replayFacts({ summary, results, errors }: RunResult): Review['replay'] {
  const failures = results
    .filter(({ status }) => isBad(status))
    .map(({ family, ids, status, verdict, file, line, failure, reason }) => ({
      label: ids.join(', ') || `${family} preconditions`,
      outcome: verdict ? `${status} (${verdict})` : status,
      message: failure ? explain(failure) : (reason ?? ''),
      output: failure?.output ?? '',
      file,
      line: failure?.line ?? line,
    }));
  return { summary, failures, errors };
}

function explain({ message, expected, actual }: Failure): string {
  return expected === undefined || actual === undefined ? message : `expected \`${expected}\`, got \`${actual}\``;
}
