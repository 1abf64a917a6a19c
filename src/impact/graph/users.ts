import { getOrCreate } from '../../support/collections.js';
import { memberName } from '../../source/symbols/model.js';
import type { SymbolGraph } from './graph.js';
import type { Sym } from './symbols.js';

const MOST_USERS = 200;

/**
 * The graph backwards. Most edits are to code with few users, and knowing them all spares a search from every family's
 * routes.
 */
export class Users {
  private readonly direct: Sym[][];
  private readonly byName = new Map<string, Sym[]>();

  constructor(graph: SymbolGraph) {
    this.direct = graph.symbols.map(() => []);
    for (const symbol of graph.symbols) {
      const { symbols, guesses } = graph.uses(symbol);
      for (const { id } of symbols) this.direct[id]?.push(symbol);
      for (const name of guesses) getOrCreate(this.byName, name, () => []).push(symbol);
    }
  }

  /** A test that is false only for roots that cannot reach `symbol`. */
  mayReach(symbol: Sym): (roots: readonly Sym[]) => boolean {
    const found = new Set([symbol]);
    for (const { id, unit, owner } of found) {
      if (found.size > MOST_USERS) return () => true;
      const guessers = owner && this.byName.get(memberName(unit, owner.unit));
      for (const user of [...(this.direct[id] ?? []), ...(guessers ?? [])]) found.add(user);
    }
    return (roots) => roots.some((root) => found.has(root));
  }
}
