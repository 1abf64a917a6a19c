import { getOrCreate } from '../../support/collections.js';
import type { SymbolGraph } from './graph.js';
import type { Uses } from './linker.js';
import type { Sym } from './symbols.js';

/** From a symbol to the root that reaches it, both included. */
export interface Path {
  symbols: Sym[];
  /** The first method on it that was matched by its name alone. */
  guessed?: Sym;
}

/** Everything that some roots use, each with a shortest path. Paths without guesses are found first. */
export class Reach {
  private readonly users = new Map<Sym, { user?: Sym; guess: boolean }>();
  private readonly guessed = new Set<string>();
  /** Methods that wait for their class to be used. */
  private readonly waiting = new Map<Sym, [method: Sym, user: Sym, guess: boolean][]>();

  /**
   * At start-up no request has made an object yet, so a method runs only if start-up uses its class too; and a handler
   * that is only handed to the framework does not run.
   */
  constructor(
    private readonly graph: SymbolGraph,
    roots: Iterable<Sym>,
    private readonly isStartUp = false,
    private readonly usesOf = (symbol: Sym): Uses => graph.uses(symbol),
  ) {
    let queue: Sym[] = [];
    for (const root of roots) this.enter(queue, root, undefined, false);
    while (queue.length > 0) {
      const guesses: [string, Sym][] = [];
      for (const symbol of queue) this.expand(queue, symbol, guesses);
      queue = [];
      for (const [name, user] of guesses)
        for (const method of graph.methodsNamed(name)) this.enter(queue, method, user, true);
    }
  }

  has(symbol: Sym): boolean {
    return this.users.has(symbol);
  }

  pathFrom(start: Sym): Path | undefined {
    const path: Path = { symbols: [] };
    for (let symbol: Sym | undefined = start; symbol; symbol = this.users.get(symbol)?.user) {
      path.symbols.push(symbol);
      if (this.users.get(symbol)?.guess) path.guessed ??= symbol;
    }
    return this.has(start) ? path : undefined;
  }

  private expand(queue: Sym[], symbol: Sym, guesses: [string, Sym][]): void {
    const uses = this.usesOf(symbol);
    for (const target of uses.symbols) {
      if (!this.isStartUp || !this.graph.isHandler(target) || uses.called.has(target))
        this.enter(queue, target, symbol, false);
    }
    for (const name of uses.guesses) {
      if (!this.guessed.has(name)) guesses.push([name, symbol]);
      this.guessed.add(name);
    }
    for (const [method, user, guess] of this.waiting.get(symbol) ?? []) this.enter(queue, method, user, guess);
  }

  private enter(queue: Sym[], symbol: Sym, user: Sym | undefined, guess: boolean): void {
    if (this.users.has(symbol)) return;
    const type = this.isStartUp && symbol.unit.kind === 'method' ? symbol.owner : undefined;
    if (type && user && !this.users.has(type) && this.graph.isUsed(type)) {
      getOrCreate(this.waiting, type, () => []).push([symbol, user, guess]);
    } else if (!(this.isStartUp && guess && this.graph.isHandler(symbol))) {
      this.users.set(symbol, { user, guess });
      queue.push(symbol);
    }
  }
}
