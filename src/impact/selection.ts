import type { Family, FeatureMap } from '../map/model.js';
import { sourceCovering } from '../map/sources.js';
import { getOrCreate } from '../support/collections.js';
import type { Trace } from './evidence.js';
import { isUncovered, uncoveredRoute } from './family-routes.js';
import type { Cause, Narrowing } from './footprints/narrowing.js';
import { compareKinds, rankReasons, type Reason } from './reasons.js';

export interface AffectedFamily {
  id: string;
  title: string;
  /** That of its first reason. */
  kind: Reason['kind'];
  reasons: Reason[];
}

const RECORD_IT = '`featuremap run --record` notes which families really run this code, and later changes go by that';
/** Up to this many families, a reason for each says more than one for all. */
const FEW_FAMILIES = 2;

/** Gathers reasons by family. */
export class Selection {
  /** Whether anything that the server runs has changed. */
  touchesServer = false;
  /** The families and stand-ins that the change reaches, be it by a reason that holds for all. */
  readonly reached = new Set<string>();
  private readonly reasons = new Map<string, Reason[]>();
  private global: Reason[] = [];
  private readonly causes = new Map<Reason, Cause>();
  private cause?: Cause;

  constructor(private readonly map: FeatureMap) {}

  /** The reasons that `work` adds come from this part of the change, so a footprint may rule them out. */
  async because<T>(cause: Cause, work: () => T | Promise<T>): Promise<T> {
    this.cause = cause;
    const result = await work();
    this.cause = undefined;
    return result;
  }

  add(id: string, reason: Reason): void {
    getOrCreate(this.reasons, id, () => []).push(this.withCause(reason));
    this.reached.add(id);
  }

  has(id: string): boolean {
    return this.reasons.has(id);
  }

  addGlobal({ help, ...reason }: Reason): void {
    this.global.push(this.withCause({ ...reason, ...(help && { help }) }));
  }

  addEveryone(file: string, note: string, help?: string): void {
    this.addGlobal({ kind: 'global', chain: [file], file, note, help });
  }

  /** Takes back the reasons by which these files select every family. */
  dropGlobal(files: readonly string[]): void {
    this.global = this.global.filter(({ file }) => !files.includes(file));
  }

  /** Answers whether the trace leads anywhere. What holds for every family is kept once, and not by a route of each. */
  addTrace({ families, global, reachesRoute }: Trace, reword = (reason: Reason): Reason => reason): boolean {
    for (const id of families.keys()) this.reached.add(id);
    const shared = global ?? this.sharedByAll(families);
    if (shared) this.addGlobal({ help: RECORD_IT, ...reword(shared) });
    else for (const [id, reason] of families) this.add(id, reword(reason));
    this.touchesServer ||= reachesRoute;
    return reachesRoute || global !== undefined;
  }

  /** Selects those of `families` whose `Source:` covers the file, and answers whether there are any. */
  addBySource(file: string, families: readonly Family[]): boolean {
    const listing = families.flatMap((family) => {
      const entry = sourceCovering(family, file);
      return entry ? { id: family.id, entry: entry.text } : [];
    });
    for (const { id, entry } of listing) this.add(id, { kind: 'direct', chain: [file, `Source: ${entry}`], file });
    return listing.length > 0;
  }

  /** The routes that the change reaches and that stand in for a family, because none covers them. */
  uncovered(): string[] {
    return [...this.reasons.keys()].filter(isUncovered).map(uncoveredRoute).sort();
  }

  /** Drops the reasons that footprints rule out, and adds the families that only they know of. Gives the cleared ones. */
  narrow(footprints: Narrowing): string[] {
    const ids = this.map.families.map(({ id }) => id);
    const isSelected = (id: string): boolean => this.global.length + (this.reasons.get(id)?.length ?? 0) > 0;
    const holds = (id: string, reason: Reason): boolean => {
      const cause = this.causes.get(reason);
      return !cause || !footprints.rulesOut(id, cause);
    };
    const byReferences = ids.filter(isSelected);
    const partial = this.global.filter((reason) => !ids.every((id) => holds(id, reason)));
    this.global = this.global
      .filter((reason) => !partial.includes(reason))
      .map(({ help, ...reason }) =>
        help === RECORD_IT && ids.every((id) => footprints.knows(id)) ? reason : { ...reason, help },
      );
    for (const id of ids) {
      const note = footprints.knows(id) ? 'its footprint does not rule it out' : 'it has no footprint that counts';
      const own = partial
        .filter((reason) => holds(id, reason))
        .map(({ chain, file, line }): Reason => ({ kind: 'indirect', chain, file, line, note }));
      this.reasons.set(id, [...(this.reasons.get(id) ?? []).filter((reason) => holds(id, reason)), ...own]);
      if (!isSelected(id)) this.reasons.set(id, footprints.reasonsFor(id));
    }
    return byReferences.filter((id) => !isSelected(id));
  }

  /** Direct first, and otherwise in the map's order. */
  families(): AffectedFamily[] {
    const global = rankReasons(this.global);
    return this.map.families
      .flatMap(({ id, title }) => {
        const reasons = [...rankReasons(this.reasons.get(id) ?? []), ...global];
        return reasons[0] ? { id, title, kind: reasons[0].kind, reasons } : [];
      })
      .sort(compareKinds);
  }

  private withCause(reason: Reason): Reason {
    if (this.cause) this.causes.set(reason, this.cause);
    return reason;
  }

  private sharedByAll(reasons: Trace['families']): Reason | undefined {
    const all = this.map.families.flatMap(({ id }) => reasons.get(id) ?? []);
    const [first] = all;
    if (!first || all.length <= FEW_FAMILIES || all.length < this.map.families.length) return undefined;
    const { file, line, chain } = first;
    const parting = chain.findIndex((step, index) => all.some((other) => other.chain[index] !== step));
    return {
      kind: 'global',
      chain: parting < 0 ? chain : chain.slice(0, Math.max(1, parting)),
      file,
      line,
      note: 'routes of every family use it',
    };
  }
}
