import { getOrCreate } from '../../support/collections.js';
import { memberName } from '../outline/model.js';
import type { SymbolGraph } from './graph.js';
import type { Uses } from './linker.js';
import type { Sym } from './symbols.js';

/** From a symbol to the root that reaches it, both included. */
export interface Path {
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
  private readonly users = new Map<Sym, Sym | undefined>();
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
    for (const root of roots) this.add(root, undefined, false);
    this.drain();
    // Draining adds guesses, which this loop then meets.
    for (const [name, user] of this.guesses) {
      for (const method of graph.methodsNamed(name)) this.enter(method, user, true);
      this.drain();
    }
  }

  has(symbol: Sym): boolean {
    return this.users.has(symbol);
  }

  pathFrom(start: Sym): Path | undefined {
    if (!this.has(start)) return undefined;
    const symbols: Sym[] = [];
    for (let symbol: Sym | undefined = start; symbol; symbol = this.users.get(symbol)) symbols.push(symbol);
    return { symbols, guessed: symbols.find((symbol) => this.byGuess.has(symbol)) };
  }

  private drain(): void {
    const { graph, queue, options } = this;
    for (const symbol of queue) {
      const uses = options.usesOf?.(symbol) ?? graph.uses(symbol);
      for (const target of uses.symbols) {
        if (this.users.has(target) || (options.isStartUp && this.isOnlyHandedOver(target, symbol, uses))) continue;
        this.enter(target, symbol, false);
      }
      for (const name of uses.guesses) if (!this.guesses.has(name)) this.guesses.set(name, symbol);
      for (const [method, user, guess] of this.waiting.get(symbol) ?? []) this.add(method, user, guess);
    }
    queue.length = 0;
  }

  private isOnlyHandedOver(target: Sym, user: Sym, { called }: Uses): boolean {
    if (target.owner === user) return memberName(target.unit, user.unit) === '__call__';
    return this.graph.isHandler(target) && !called.has(target);
  }

  private enter(symbol: Sym, user: Sym, guess: boolean): void {
    const { mayExist, isStartUp } = this.options;
    if (isStartUp && guess && this.graph.isHandler(symbol)) return;
    const type = (guess || isStartUp) && symbol.unit.kind === 'method' ? symbol.owner : undefined;
    if (!type || !mayExist || this.users.has(type) || mayExist(type)) this.add(symbol, user, guess);
    else getOrCreate(this.waiting, type, () => []).push([symbol, user, guess]);
  }

  private add(symbol: Sym, user: Sym | undefined, guess: boolean): void {
    if (this.users.has(symbol)) return;
    this.users.set(symbol, user);
    if (guess) this.byGuess.add(symbol);
    this.queue.push(symbol);
  }
}
