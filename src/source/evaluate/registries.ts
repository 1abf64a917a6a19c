import { getOrCreate, unique } from '../../support/collections.js';
import { partsOf } from './reach.js';
import { List, Table, tick, type Change, type Value } from './values.js';

/**
 * Finds the registries that routes are made from. A registry is a collection that is empty or was added to, so a file
 * that has not run may have more for it.
 */
export class Registries {
  /** Those that the running statements have gone through. A class whose subclasses were listed is one too. */
  readonly pending: Value[] = [];
  private readonly confirmed = new Set<Value>();
  /** When each collection was added to. */
  private readonly grown = new WeakMap<Table | List, number[]>();
  private readonly sources = new WeakMap<Table | List, Value[]>();

  get steering(): Set<Value> {
    return new Set([...this.confirmed, ...this.pending]);
  }

  additionsTo(registries: Iterable<Value>): Change[] {
    return [...registries]
      .filter(isCollection)
      .flatMap((registry) => (this.grown.get(registry) ?? []).map((at) => ({ born: registry.born, at })));
  }

  noteAddition(collection: Value): void {
    if (!isCollection(collection)) return;
    getOrCreate(this.grown, collection, () => []).push(tick());
    this.noteResult(collection, 0);
  }

  noteLiteral(collection: Table): void {
    this.grown.delete(collection);
  }

  noteListing(collection: Value): void {
    if (!isCollection(collection)) return;
    if (this.grown.has(collection) || partsOf(collection).length === 0) this.pending.push(collection);
    this.pending.push(...(this.sources.get(collection) ?? []));
  }

  /** A collection is made from those that were gone through since `mark`. */
  noteResult(result: Value, mark: number): void {
    if (this.pending.length > mark && isCollection(result))
      this.sources.set(result, unique([...this.pending.slice(mark), ...(this.sources.get(result) ?? [])]).slice(0, 16));
  }

  /** A statement has ended. */
  settle(mark: number, concernsRouter: boolean): void {
    const listed = this.pending.splice(mark);
    if (concernsRouter) for (const registry of listed) this.confirmed.add(registry);
  }
}

function isCollection(value: Value): value is Table | List {
  return value instanceof Table || value instanceof List;
}
