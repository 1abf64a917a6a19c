import type { Family, FeatureMap } from '../map/model.js';
import { sourceCovering } from '../map/sources.js';
import { getOrCreate } from '../support/collections.js';
import type { Trace } from './evidence.js';
import { compareKinds, rankReasons, type Reason } from './reasons.js';

export interface AffectedFamily {
  id: string;
  title: string;
  /** That of its first reason. */
  kind: Reason['kind'];
  reasons: Reason[];
}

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

  addEveryone(file: string, note: string): void {
    this.global.push({ kind: 'global', chain: [file], file, note });
  }

  /** Answers whether the trace leads anywhere. */
  addTrace({ families, global, reachesRoute }: Trace, reword = (reason: Reason): Reason => reason): boolean {
    for (const [id, reason] of families) this.add(id, reword(reason));
    if (global) this.global.push(reword(global));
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
}
