import { getOrCreate } from '../../support/collections.js';
import { memberName } from '../../source/symbols/model.js';
import type { SymbolGraph } from './graph.js';
import type { Uses } from './linker.js';
import type { Sym } from './symbols.js';

const UNREACHED = -2;
const ROOT = -1;

/** From a symbol to the root that reaches it, both included. */
export interface UsePath {
  symbols: Sym[];
  /** The first method on it that was matched by its name alone. */
  guessed?: Sym;
}

export interface ReachOptions {
  /**
   * Whether objects of a class that the roots do not use may exist all the same. Where none can, a method of that
   * class is no match for a name. Default: any may.
   */
  mayExist?: (type: Sym) => boolean;
  /** Before the first request, what is only handed over does not run: a handler, or an object that can be called. */
  isStartUp?: boolean;
  usesOf?: (symbol: Sym) => Uses;
}

/** Everything that some roots use, each with a shortest path. Paths without guesses are found first. */
export class Reach {
  /** By id: the id of the first user, ROOT or UNREACHED. */
  private readonly users: Int32Array;
  private readonly byGuess = new Set<Sym>();
  /** Each name that is guessed at, with its first user. */
  private readonly guesses = new Map<string, Sym>();
  /** Methods that wait for their class to be used. */
  private readonly waiting = new Map<Sym, [method: Sym, user: Sym, guess: boolean][]>();
  private readonly queue: Sym[] = [];

  constructor(
    private readonly graph: SymbolGraph,
    roots: Iterable<Sym>,
    private readonly options: ReachOptions = {},
  ) {
    this.users = new Int32Array(graph.symbols.length).fill(UNREACHED);
    for (const root of roots) this.add(root, undefined, false);
    this.drain();
    // Draining adds guesses, which this loop then meets.
    for (const [name, user] of this.guesses) {
      for (const method of graph.methodsNamed(name)) this.enter(method, user, true);
      this.drain();
    }
  }

  has(symbol: Sym): boolean {
    return this.users[symbol.id] !== UNREACHED;
  }

  pathFrom(start: Sym): UsePath | undefined {
    if (!this.has(start)) return undefined;
    const symbols: Sym[] = [];
    for (let symbol: Sym | undefined = start; symbol; symbol = this.graph.symbols[this.users[symbol.id] ?? ROOT])
      symbols.push(symbol);
    return { symbols, guessed: symbols.find((symbol) => this.byGuess.has(symbol)) };
  }

  private drain(): void {
    const { graph, queue, options } = this;
    for (const symbol of queue) {
      const uses = options.usesOf?.(symbol) ?? graph.uses(symbol);
      for (const target of uses.symbols) {
        if (this.has(target) || (options.isStartUp && this.isOnlyHandedOver(target, symbol, uses))) continue;
        this.enter(target, symbol, false);
      }
      for (const name of uses.guesses) if (!this.guesses.has(name)) this.guesses.set(name, symbol);
      if (symbol.members) this.waiting.get(symbol)?.forEach(([method, user, guess]) => this.add(method, user, guess));
    }
    queue.length = 0;
  }

  private isOnlyHandedOver(target: Sym, user: Sym, { called }: Uses): boolean {
    if (target.owner === user) return memberName(target.unit, user.unit) === '__call__';
    return this.graph.isHandler(target) && !called.includes(target);
  }

  private enter(symbol: Sym, user: Sym, guess: boolean): void {
    const { mayExist, isStartUp } = this.options;
    if (isStartUp && guess && this.graph.isHandler(symbol)) return;
    const type = (guess || isStartUp) && symbol.unit.kind === 'method' ? symbol.owner : undefined;
    if (!type || !mayExist || this.has(type) || mayExist(type)) this.add(symbol, user, guess);
    else getOrCreate(this.waiting, type, () => []).push([symbol, user, guess]);
  }

  private add(symbol: Sym, user: Sym | undefined, guess: boolean): void {
    if (this.has(symbol)) return;
    this.users[symbol.id] = user?.id ?? ROOT;
    if (guess) this.byGuess.add(symbol);
    this.queue.push(symbol);
  }
}
