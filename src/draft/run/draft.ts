import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { applyEdits, savedText } from '../../lint/edits.js';
import { loadMap } from '../../map/load.js';
import type { Family } from '../../map/model.js';
import { loadCalls } from '../../project/calls.js';
import { loadCoverage } from '../../project/coverage.js';
import { withBacking } from '../../replay/backing.js';
import { withScratch, type ReplayContext } from '../../replay/context.js';
import { contextOf } from '../../replay/replay.js';
import { select } from '../../replay/selection.js';
import { withTexts } from '../../repo/with-texts.js';
import { formatRoute, pathShape, routeKey, type Route } from '../../routes/route.js';
import { EnvironmentError, UsageError } from '../../support/errors.js';
import { writeInRepository } from '../../support/files.js';
import { requireFilesOnDisk, type Workspace } from '../../workspace/workspace.js';
import { isSuccess, isWrite, type Done } from '../call.js';
import { FamilyDraft, type Server } from '../family-draft.js';
import { canGrow, countEdits } from '../page/edits.js';
import type { Entry } from '../page/recipes.js';
import { isDraft } from '../page/slots.js';
import { imaginedServer } from '../plan/imagined.js';
import { isLikelyBug } from '../plan/requests.js';
import { logsIn } from '../plan/resources.js';
import { recordedEntries } from '../recorded/entries.js';
import { loadServer } from '../server.js';
import { callable } from '../stub.js';
import { readRecording } from './recording.js';
import { ENDED_THE_SERVER, Trial } from './trial.js';

export interface DraftOptions {
  /** IDs, names or globs. Default: all. */
  families?: readonly string[];
  /** Replay the drafts on fresh servers, and unblock those that hold. */
  try?: boolean;
  /** A HAR file or a run's exchanges, to draft from. True for the run that is open. */
  from?: string | true;
  dryRun?: boolean;
  /** Families that are tried at a time. */
  jobs?: number;
  variables?: Record<string, string>;
  signal?: AbortSignal;
  onProgress?: (text: string) => void;
}

export interface DraftedRecipe {
  id: string;
  /** `edited`: a draft that someone has worked on, which is left alone. */
  status: 'drafted' | 'proven' | 'unproven' | 'edited';
  reason?: string;
  /** The start of what the server said, where it is unproven. */
  answer?: string;
  /** The route that answered with a 5xx, or ended the server. */
  likelyBug?: string;
  /** The route, where a server that has logins let a stranger write to it. */
  withoutLogin?: string;
}

export interface DraftResult {
  families: { id: string; file: string; recipes: DraftedRecipe[] }[];
  files: { file: string; before: string; after: string }[];
  /** Of the map as it then is. A route is proven where a recipe that can run expects a success of it. */
  routes: { total: number; proven: number };
  /** The requests of a recording that became no recipe. */
  skipped: number;
}

const MAX_ANSWER = 160;

/** Writes requests into the recipes that are `blocked: draft`. Each family is saved as soon as it is done. */
export async function draft(workspace: Workspace, options: DraftOptions = {}): Promise<DraftResult> {
  if (!options.dryRun || options.try) requireFilesOnDisk(workspace, 'draft');
  if (options.try) requireOwnServer(workspace);
  const map = await loadMap(workspace);
  const executable = map.families.filter(({ style }) => style === 'executable');
  const asked = select(executable, options.families ?? [], []).map(({ family }) => family);
  const chosen = asked.filter((family) => (options.from ? canGrow(family) : family.recipes.some(isDraft)));
  const server = await loadServer(workspace, { withShapes: chosen.length > 0 && !options.from });
  const recording = options.from
    ? readRecording(workspace.root, options.from, server.resources.routes, server.identities[0])
    : undefined;

  const texts = new Map<string, string>();
  const gained = new Map<string, number>();
  const save = (file: string, text: string): void => {
    const before = texts.get(file) ?? savedText(workspace.tree, file);
    if (text === before) return;
    if (!options.dryRun) writeUnlessChanged(workspace.root, file, before, text);
    texts.set(file, text);
  };
  const results = new Map<Family, DraftedRecipe[]>();
  const draftOne = async (family: Family, context?: ReplayContext): Promise<void> => {
    const { text, recipes, added } = await draftFamily(workspace, family, {
      server,
      context,
      recording: recording?.calls,
    });
    results.set(family, recipes);
    save(family.file, text);
    gained.set(family.id, added);
    if (map.index)
      save(map.index.file, applyEdits(savedText(workspace.tree, map.index.file), countEdits(map.index, gained)));
  };
  if (options.try && chosen.length > 0) await tryEach(workspace, chosen, options, draftOne);
  else for (const family of chosen) await draftOne(family);

  const { routes } = await loadCoverage({ ...workspace, tree: withTexts(workspace.tree, texts, workspace.git) });
  const mapped = routes.filter(({ excluded }) => !excluded);
  return {
    families: chosen
      .map((family) => ({ id: family.id, file: family.file, recipes: results.get(family) ?? [] }))
      .filter(({ recipes }) => recipes.length > 0),
    files: [...texts].map(([file, after]) => ({ file, before: savedText(workspace.tree, file), after })),
    routes: { total: mapped.length, proven: mapped.filter(({ drive }) => drive === 'success').length },
    skipped: recording?.skipped ?? 0,
  };
}

function requireOwnServer({ config, configFile }: Workspace): void {
  if (config.harness === undefined && config.server?.start !== undefined) return;
  throw new UsageError(
    '`draft --try` talks only to a server that it has launched itself',
    config.harness
      ? `try it with a config that has \`server.start\` and no \`harness\``
      : `set \`server.start\` in ${configFile}`,
  );
}

/** Trying takes minutes, in which someone may have saved the file. */
function writeUnlessChanged(root: string, file: string, before: string, text: string): void {
  if (readFileSync(join(root, file), 'utf8') !== before) {
    throw new UsageError(`${file} was changed while it was being drafted, and is left as it is`, 'draft it again');
  }
  writeInRepository(root, file, text);
}

/** An error in one family stops the others, and is thrown once all have cleaned up. */
function tryEach(
  workspace: Workspace,
  families: readonly Family[],
  { jobs = workspace.config.run?.jobs ?? 1, variables, signal, onProgress }: DraftOptions,
  work: (family: Family, context: ReplayContext) => Promise<void>,
): Promise<void> {
  const broken = new AbortController();
  const stop = AbortSignal.any([broken.signal, ...(signal ? [signal] : [])]);
  const context = contextOf(workspace, { variables, signal: stop, keepGoing: true }, undefined);
  return withScratch((folder) =>
    withBacking(context, folder, async (backed) => {
      if (backed.backing?.error !== undefined) throw new EnvironmentError(backed.backing.error);
      const queue = families.values();
      const worker = async (): Promise<void> => {
        for (const family of queue) {
          stop.throwIfAborted();
          onProgress?.(`Trying ${family.id} ${family.title}`);
          await work(family, backed);
        }
      };
      await Promise.all(Array.from({ length: jobs }, () => worker().catch((error) => broken.abort(error))));
      stop.throwIfAborted();
    }),
  );
}

async function draftFamily(
  original: Workspace,
  { id, file }: Family,
  { server, context, recording }: { server: Server; context?: ReplayContext; recording?: readonly Done[] },
): Promise<{ text: string; recipes: DraftedRecipe[]; added: number }> {
  const recipes = new Map<string, DraftedRecipe>();
  let [workspace, added] = [original, 0];
  const read = async (): Promise<FamilyDraft> => {
    const family = (await loadMap(workspace)).families.find((other) => other.id === id) as Family;
    const calls = (await loadCalls(workspace)).filter((call) => call.family === family);
    return new FamilyDraft(workspace.tree, family, server, calls);
  };
  const keep = (text: string): Promise<FamilyDraft> => {
    workspace = { ...original, tree: withTexts(original.tree, new Map([[file, text]]), original.git) };
    return read();
  };
  const write = (
    family: FamilyDraft,
    entries: readonly (Entry & { failed?: Done; aim?: { route: Route } })[],
  ): Promise<FamilyDraft> => {
    for (const entry of entries) recipes.set(entry.id, { ...reportOf(entry), ...openWriteOf(entry, server) });
    added += entries.filter(({ feature }) => feature).length;
    return entries.length > 0 ? keep(family.textWith(entries)) : read();
  };

  let family = await read();
  if (recording) {
    const owned = new Set(
      family.family.routes.map((route) => routeKey(route.method === 'ALL' ? route : callable(route, []))),
    );
    const owns = (route: Route): boolean => owned.has(routeKey(route)) || owned.has(`ALL ${pathShape(route.path)}`);
    family = await write(family, recordedEntries(family, recording, owns));
  }
  const recorded = family.drafts.slots.filter(({ aim }) => !aim);
  if (context && recorded.length > 0) {
    const { text, troubles } = await new Trial(workspace, context, family).proveRecorded(recorded);
    for (const slot of recorded) {
      const reason = troubles.get(slot.id);
      recipes.set(
        slot.id,
        reason === undefined
          ? { id: slot.id, status: 'proven' }
          : { reason, ...recipes.get(slot.id), id: slot.id, status: 'unproven' },
      );
    }
    family = await keep(text);
  }
  if (!recording) {
    for (const { ids, title } of family.drafts.edited)
      recipes.set(ids[0]?.text ?? title, { id: ids[0]?.text ?? title, status: 'edited' });
    if (family.open.length > 0) {
      await write(
        family,
        await (context
          ? new Trial(workspace, context, family).provePlanned()
          : family.plan(imaginedServer(family.known))),
      );
    }
  }
  return { text: savedText(workspace.tree, file), recipes: [...recipes.values()], added };
}

function openWriteOf(
  { isProven, calls, aim }: Entry & { aim?: { route: Route } },
  { identities, hasKey }: Server,
): Pick<DraftedRecipe, 'withoutLogin'> {
  if (!isProven || !aim || hasKey || identities.length === 0 || logsIn(aim.route)) return {};
  const isOpen = ({ call, answer }: Done): boolean =>
    call.route === aim.route && isWrite(call) && isSuccess(answer) && !call.credentials.as && !call.credentials.bearer;
  return calls.some(isOpen) ? { withoutLogin: formatRoute(aim.route) } : {};
}

function reportOf({
  id,
  isProven,
  trouble,
  failed,
  aim,
}: Entry & { failed?: Done; aim?: { route: Route } }): DraftedRecipe {
  if (trouble === undefined) return { id, status: isProven ? 'proven' : 'drafted' };
  const { body } = failed?.answer ?? {};
  const said = typeof body === 'string' ? body : (JSON.stringify(body) ?? '');
  const suspect =
    failed && isLikelyBug(failed.answer) ? failed.call.route : trouble === ENDED_THE_SERVER ? aim?.route : undefined;
  return {
    id,
    status: 'unproven',
    reason: trouble,
    answer: said.replace(/\s+/g, ' ').slice(0, MAX_ANSWER) || undefined,
    likelyBug: suspect && formatRoute(suspect),
  };
}
