import { isTopLevel } from '../../footprints/code-change.js';
import { TOP_LEVEL } from '../../footprints/functions.js';
import { namesByFile, type Footprint, type Footprints } from '../../footprints/model.js';
import { footprintsForChange } from '../../footprints/store.js';
import type { FeatureMap } from '../../map/model.js';
import { nameOf } from '../../repo/paths.js';
import type { RouteTable } from '../../routes/table.js';
import { getOrCreate } from '../../support/collections.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { FileKinds } from '../file-kinds.js';
import type { Reason } from '../reasons.js';
import { FunctionChanges, registersRoutes, type ChangedLines, type Confinement } from './function-changes.js';
import { contentOf, judgeFootprints } from './truth.js';

/** The part of a change that a reason comes from: a file's content, or a symbol in it. */
export interface Cause {
  file: string;
  lines?: ChangedLines;
}

/** What became of the stored footprints. Plain JSON. */
export interface FootprintUse {
  /** The families whose footprints are true of the base. */
  used: string[];
  /** Those whose footprints are not, which clear nothing. */
  outdated: { id: string; reason: string }[];
  /** Why the file was not used. */
  note?: string;
}

interface EarlierVersion {
  workspace: Workspace;
  map?: FeatureMap;
  table: RouteTable;
}

const MISSED = 'its footprint has this, and references missed it: a fault in the analysis, worth reporting';

/** One family's footprint, ready to be asked. */
class Trail {
  readonly ran: Map<string, Set<string>>;
  readonly read: Set<string>;
  private readonly unsure: Map<string, Set<string>>;
  private readonly setup: Set<string>;

  constructor({ ran, unsure, read, setup }: Footprint) {
    [this.ran, this.unsure] = [namesByFile(ran), namesByFile(unsure)];
    [this.read, this.setup] = [new Set(read.map(({ file }) => file)), new Set(setup.map(({ file }) => file))];
  }

  mayHaveRun(file: string, names: readonly string[]): boolean {
    return names.some((name) => this.ran.get(file)?.has(name) || this.unsure.get(file)?.has(name));
  }

  mayHaveRead(file: string): boolean {
    return this.read.has(file) || this.setup.has(file);
  }
}

/**
 * What footprints say about a change. It rests on one fact: a replay that runs none of the changed code goes exactly as
 * it went, and so runs none of the new code either.
 */
export class Narrowing {
  private readonly confinements = new Map<ChangedLines, Confinement | undefined>();

  private constructor(
    readonly use: FootprintUse,
    private readonly trails: ReadonlyMap<string, Trail>,
    private readonly code: FunctionChanges,
    private readonly base: EarlierVersion,
    private readonly head: Workspace,
    private readonly paths: readonly string[],
    private readonly kinds: FileKinds,
  ) {}

  /** Undefined where there are no footprints. `paths` are the changed files. */
  static async of(
    base: EarlierVersion,
    head: Workspace,
    paths: readonly string[],
    kinds: FileKinds,
  ): Promise<Narrowing | undefined> {
    const { footprints, note } = footprintsForChange(head, base.workspace.tree);
    if (footprints.size === 0 && note === undefined) return undefined;
    const { valid, outdated } = await judgeFootprints(base.workspace, base.map, footprints);
    const use = { used: [...valid.keys()], outdated: [...outdated].map(([id, reason]) => ({ id, reason })), note };
    const trails = new Map([...footprints].map(([id, footprint]) => [id, new Trail(footprint)]));
    const isNewCode = (path: string): boolean =>
      valid.size > 0 && kinds.isLoaded(path) && !base.workspace.tree.has(path);
    const code = await FunctionChanges.of(base.workspace, head, paths, loadedIn(footprints), isNewCode);
    return new Narrowing(use, trails, code, base, head, paths, kinds);
  }

  /** Whether the family has a footprint that is true of the base. */
  knows(id: string): boolean {
    return this.use.used.includes(id);
  }

  /** Whether the family's footprint shows that this part of the change cannot matter to it. */
  rulesOut(id: string, { file, lines }: Cause): boolean {
    const trail = this.trails.get(id);
    if (!trail || !this.knows(id) || trail.mayHaveRead(file)) return false;
    if (lines) {
      const confinement = getOrCreate(this.confinements, lines, () => this.code.confinementOf(file, lines));
      return confinement !== undefined && !trail.mayHaveRun(file, [...confinement.changed, ...confinement.rebound]);
    }
    // A file that no footprint has may reach the server in a way that is not recorded, such as through its build.
    if (!this.code.files.has(file)) return [...this.trails.values()].some(({ read }) => read.has(file));
    const change = this.code.files.get(file);
    if (!change?.before.has(TOP_LEVEL)) return false;
    const names = change.before.differingFrom(change.after).map(({ name }) => name);
    return !names.includes(TOP_LEVEL) && !trail.mayHaveRun(file, names);
  }

  /** Whether it rules out every changed file that the server may use, so that no unseen call can matter. */
  rulesOutAll(id: string): boolean {
    const isInert = (file: string): boolean => ['ignored', 'map', 'test', 'doc'].includes(this.kinds.of(file));
    return this.knows(id) && this.paths.every((file) => isInert(file) || this.rulesOut(id, { file }));
  }

  /** The changed functions that a family ran, and the changed files that it read. An outdated footprint counts too. */
  reasonsFor(id: string): Reason[] {
    // The static analysis follows the constants of these files one by one.
    const isFollowed = (file: string): boolean => ['loaded', 'manifest', 'settings'].includes(this.kinds.of(file));
    const trail = this.trails.get(id);
    if (!trail) return [];
    const reason = (file: string, name: string, line?: number): Reason => ({
      kind: 'indirect',
      chain: [name === TOP_LEVEL ? file : `${nameOf(file)} ${name}`],
      file,
      line,
      note: this.knows(id) ? MISSED : 'its last footprint has this',
    });
    const ran = [...this.code.files].flatMap(([file, change]) => {
      if (!change) return trail.ran.has(file) ? reason(file, TOP_LEVEL) : [];
      return change.before
        .differingFrom(change.after)
        .filter(({ name }) => trail.ran.get(file)?.has(name))
        .filter((one) => !isFollowed(file) || !(isTopLevel(one) || registersRoutes(file, one, this.base.table)))
        .map(({ name }) => reason(file, name, change.after.functions.find((now) => now.name === name)?.line));
    });
    const hasChanged = (file: string): boolean =>
      contentOf(this.base.workspace.tree, file) !== contentOf(this.head.tree, file);
    const read = [...trail.read].filter((file) => hasChanged(file) && !isFollowed(file));
    const reasons = [...ran, ...read.map((file) => reason(file, TOP_LEVEL))];
    return reasons.filter(({ file }) => this.kinds.of(file) !== 'ignored');
  }
}

function loadedIn(footprints: Footprints): Set<string> {
  return new Set([...footprints.values()].flatMap(({ ran }) => ran.map(({ file }) => file)));
}
