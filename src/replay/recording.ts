import { join } from 'node:path';
import { packFootprints, unite, WITHDRAWN, type Footprint, type Footprints } from '../footprints/model.js';
import { NoFootprint } from '../footprints/record/no-footprint.js';
import { readFootprints, writeFootprints } from '../footprints/store.js';
import { judgeFootprints } from '../impact/footprints/truth.js';
import { loadMap } from '../map/load.js';
import type { Family } from '../map/model.js';
import type { RouteTable } from '../routes/table.js';
import { resultsFolder } from '../runtime/create.js';
import { readRecordings } from '../runtime/recording.js';
import { groupBy } from '../support/collections.js';
import { fingerprint } from '../support/hash.js';
import { withLock } from '../support/lock.js';
import type { Workspace } from '../workspace/workspace.js';
import type { Replayed } from './against.js';
import { withScratch, type ReplayContext } from './context.js';
import { broughtFootprints } from './merge.js';
import type { ReplaySelection } from './plan.js';
import type { Recording } from './results.js';

type Missing = Recording['missing'][number];

interface RecordingOptions extends Pick<ReplaySelection, 'shard'> {
  record?: boolean;
  context: ReplayContext;
  table?: RouteTable;
}

/** Runs `replayAll`. Where the run records, its processes get recorders, and the families' footprints are renewed. */
export async function withRecording(
  workspace: Workspace,
  { record = workspace.config.run?.record, shard, context, table }: RecordingOptions,
  replayAll: (context: ReplayContext) => Promise<Replayed[]>,
): Promise<{ replayed: Replayed[]; recording?: Recording }> {
  if (!record) return { replayed: await replayAll(context) };
  // A file of a later release should stop the run now, and not after it.
  readFootprints(workspace);
  const startedAt = Date.now();
  return withScratch(async (folder) => {
    const recordingOf = ({ id }: Family): string => join(folder, fingerprint(id));
    const replayed = await replayAll({ ...context, recordingOf });
    const { FootprintMaker } = await import('../footprints/record/footprint.js');
    const maker = new FootprintMaker(workspace, table, startedAt);
    const made: Footprints = new Map();
    const missing: Missing[] = [];
    for (const one of context.signal.aborted ? [] : replayed.filter(wasAskedInFull)) {
      const { family } = one.plan;
      try {
        requireEnd(one);
        made.set(family.id, await maker.make(family, readRecordings(recordingOf(family))));
      } catch (error) {
        if (!(error instanceof NoFootprint)) throw error;
        missing.push({ family: family.id, reason: error.message, help: error.help });
      }
    }
    const renewed = await renew(workspace, made, missing);
    for (const text of missingNotes(missing)) context.report({ kind: 'note', text });
    const footprints = shard ? packFootprints(renewed) : undefined;
    return { replayed, recording: { recorded: [...made.keys()], missing, footprints } };
  });
}

/** Keeps the footprints that a merged result brings along. */
export async function storeRecording(workspace: Workspace, recording: Recording | undefined): Promise<void> {
  if (recording?.footprints) await store(workspace, broughtFootprints(recording), recording.missing);
}

/** A replay of some of a family's recipes says nothing of the others, and leaves its footprint as it is. */
function wasAskedInFull({ plan: { family, steps } }: Replayed): boolean {
  const runnable = family.recipes.flatMap(({ blocked, blocks }, index) =>
    blocked || blocks.length === 0 ? [] : index,
  );
  return runnable.length > 0 && runnable.every((index) => steps.some((step) => step.index === index));
}

function requireEnd({ plan: { family }, outcome }: Replayed): void {
  const results = [...outcome.steps].map(([index, { result }]) => ({ recipe: family.recipes[index], result }));
  if (outcome.error || results.some(({ result }) => result.status === 'fail' || result.status === 'skipped'))
    throw new NoFootprint('the replay did not go to its end', 'replay again once nothing fails');
  // Another machine may have what this one lacks, and would run more.
  const needs = results.find(
    ({ recipe, result }) =>
      result.status === 'blocked' && !recipe?.blocked && [...family.needs, ...(recipe?.needs ?? [])].length > 0,
  );
  if (needs) throw new NoFootprint(`a recipe was blocked: ${needs.result.reason}`, 'record where its `Needs:` are met');
}

/** Timers make replays differ, so a footprint that is still true keeps what it had. */
async function renew(workspace: Workspace, made: Footprints, missing: readonly Missing[]): Promise<Footprints> {
  if (made.size + missing.length === 0) return made;
  const map = await loadMap(workspace);
  const stored = [...readFootprints(workspace).footprints].filter(([id]) => made.has(id));
  const { valid } = await judgeFootprints(workspace, map, new Map(stored));
  const withEarlier = (id: string, footprint: Footprint): Footprint => unite(footprint, valid.get(id) ?? footprint);
  const renewed = new Map([...made].map(([id, footprint]) => [id, withEarlier(id, footprint)]));
  await store(workspace, renewed, missing);
  return renewed;
}

/** Shards may end together in one checkout. */
function store(workspace: Workspace, renewed: Footprints, missing: readonly Missing[]): Promise<void> {
  return withLock(join(resultsFolder(workspace.root), 'footprints'), () => {
    const { footprints } = readFootprints(workspace);
    for (const [id, footprint] of footprints)
      if (missing.some(({ family }) => family === id)) footprint.replay = WITHDRAWN;
    writeFootprints(workspace, new Map([...footprints, ...renewed]));
  });
}

function missingNotes(missing: readonly Missing[]): string[] {
  return [...groupBy(missing, ({ reason, help }) => `${reason}\n  help: ${help}`)].map(
    ([why, families]) => `No footprint for ${families.map(({ family }) => family).join(', ')}: ${why}`,
  );
}
