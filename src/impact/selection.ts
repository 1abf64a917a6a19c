import type { Family, FeatureMap } from '../map/model.js';
import { sourceCovering } from '../map/sources.js';
import { getOrCreate } from '../support/collections.js';
import type { Trace } from './evidence.js';
import { isUncovered, uncoveredRoute } from './family-routes.js';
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
  private readonly reasons = new Map<string, Reason[]>();
  private readonly global: Reason[] = [];

  constructor(private readonly map: FeatureMap) {}

  add(id: string, reason: Reason): void {
    getOrCreate(this.reasons, id, () => []).push(reason);
  }

  has(id: string): boolean {
    return this.reasons.has(id);
  }

  addGlobal({ help, ...reason }: Reason): void {
    this.global.push({ ...reason, ...(help && { help }) });
  }

  addEveryone(file: string, note: string, help?: string): void {
    this.addGlobal({ kind: 'global', chain: [file], file, note, help });
  }

  /** Answers whether the trace leads anywhere. What holds for every family is kept once, and not by a route of each. */
  addTrace({ families, global, reachesRoute }: Trace, reword = (reason: Reason): Reason => reason): boolean {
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
