import { ANY_MEMBER } from '../../source/symbols/terms.js';
import { getOrCreate } from '../../support/collections.js';
import type { SymbolGraph } from './graph.js';
import type { Sym } from './symbols.js';
import type { Uses } from './uses.js';

const UNREACHED = -2;
const ROOT = -1;

/** From a symbol to the root that reaches it, both included. */
export interface UsePath {
  symbols: Sym[];
  /** The first member on it that was matched by its name alone. */
  guessed?: Sym;
}

/** A search through the graph. Each symbol gets a shortest path, and paths without guesses are found first. */
export abstract class Search {
  /** By id: the id of the first user, ROOT or UNREACHED. */
  private readonly users: Int32Array;
  private readonly byGuess = new Set<Sym>();
  private readonly guesses = new Set<string>();
  private readonly untried: [guess: string, user: Sym][] = [];
  /** Members whose names match, and that wait for their class to be let loose. */
  private readonly waiting = new Map<Sym, [member: Sym, user: Sym][]>();
  private readonly loose = new Set<Sym>();
  private readonly pending: (() => void)[] = [];

  constructor(protected readonly graph: SymbolGraph) {
    this.users = new Int32Array(graph.symbols.length).fill(UNREACHED);
  }

  /** Code that has been reached uses the symbol. */
  protected abstract use(symbol: Sym, user: Sym | undefined): void;

  has(symbol: Sym): boolean {
    return this.users[symbol.id] !== UNREACHED;
  }

  /** Whether an object of the class may be behind a name of unknown type. */
  isLoose(type: Sym): boolean {
    return this.loose.has(type) || this.graph.isAlwaysLoose(type);
  }

  /** The members that would be matched by name, once an object of the class is loose. */
  awaitedOn(type: Sym): Sym[] {
    return (this.waiting.get(type) ?? []).map(([member]) => member);
  }

  pathFrom(start: Sym): UsePath | undefined {
    if (!this.has(start)) return undefined;
    const symbols: Sym[] = [];
    for (let symbol: Sym | undefined = start; symbol; symbol = this.graph.symbols[this.users[symbol.id] ?? ROOT])
      symbols.push(symbol);
    return { symbols, guessed: symbols.find((symbol) => this.byGuess.has(symbol)) };
  }

  /** Answers whether it is reached for the first time. */
  protected mark(symbol: Sym, user: Sym | undefined): boolean {
    if (this.has(symbol)) return false;
    this.users[symbol.id] = user && this.has(user) ? user.id : ROOT;
    return true;
  }

  protected later(work: () => void): void {
    this.pending.push(work);
  }

  protected noteUnknowns({ loose, guesses }: Pick<Uses, 'loose' | 'guesses'>, user: Sym): void {
    for (const type of loose) this.loosen(type, user);
    for (const guess of guesses) {
      if (guess === ANY_MEMBER || !this.guesses.has(guess)) this.untried.push([guess, user]);
      this.guesses.add(guess);
    }
  }

  protected loosen(type: Sym, by: Sym): void {
    if (this.loose.has(type)) return;
    for (const ancestor of this.graph.hierarchy.lineage(type)) {
      this.loose.add(ancestor);
      for (const [member, user] of this.waiting.get(ancestor) ?? []) this.later(() => this.guess(member, user));
      for (const member of this.awaitedElsewhere?.(ancestor) ?? []) this.later(() => this.guess(member, by));
      this.waiting.delete(ancestor);
    }
  }

  /** The members that other code, which is running beside this, would call on a loose object of the class. */
  protected awaitedElsewhere?(type: Sym): readonly Sym[];

  protected finish(): void {
    this.drain();
    // Draining adds guesses, which this loop then meets.
    for (const [guess, user] of this.untried) {
      for (const member of this.graph.matches.of(guess, user)) this.onceLoose(member, user);
      this.drain();
    }
    this.untried.length = 0;
  }

  protected onceLoose(member: Sym, user: Sym): void {
    if (!member.owner || this.isLoose(member.owner)) this.guess(member, user);
    else getOrCreate(this.waiting, member.owner, () => []).push([member, user]);
  }

  protected guess(member: Sym, user: Sym): void {
    if (!this.has(member)) this.byGuess.add(member);
    this.use(member, user);
    for (const type of this.graph.classesHeldBy(member)) this.loosen(type, member);
  }

  private drain(): void {
    for (const work of this.pending) work();
    this.pending.length = 0;
  }
}

/** What start-up leaves behind for requests. */
export interface StartedServer {
  has(symbol: Sym): boolean;
  isLoose(type: Sym): boolean;
  awaitedOn(type: Sym): Sym[];
  /** What was handed to a holder. */
  heldBy(holder: Sym): readonly Sym[];
}

/**
 * Everything that some roots may run once the server is up. Here, to mention code is to run it: a function that a
 * request passes on belongs to that request. Without `server`, any class may be behind a name.
 */
export class Reach extends Search {
  private readonly made = new Set<Sym>();

  constructor(
    graph: SymbolGraph,
    roots: Iterable<Sym>,
    private readonly server?: StartedServer,
  ) {
    super(graph);
    for (const root of roots) this.use(root, undefined);
    this.finish();
  }

  override isLoose(type: Sym): boolean {
    return !this.server || super.isLoose(type) || this.server.isLoose(type);
  }

  /** What start-up has left running, such as a timer, may get at the objects that requests make. */
  protected override awaitedElsewhere(type: Sym): readonly Sym[] {
    return this.server?.awaitedOn(type) ?? [];
  }

  /** A method that no code reaches by its type is dead, or is reached in a way that we missed. */
  protected override onceLoose(member: Sym, user: Sym): void {
    const isOrphan = member.unit.kind === 'method' && !this.graph.isUsed(member) && !this.graph.isHandler(member);
    if (isOrphan && !member.unit.implicit && member.owner?.file.traits.annotations === 'erased')
      this.guess(member, user);
    else super.onceLoose(member, user);
  }

  protected use(symbol: Sym, user: Sym | undefined): void {
    if (this.mark(symbol, user)) this.later(() => this.expand(symbol));
  }

  private expand(symbol: Sym): void {
    const { graph, server } = this;
    const uses = graph.uses(symbol);
    for (const target of uses.symbols) this.use(target, symbol);
    for (const type of uses.made) this.make(type, symbol);
    this.noteUnknowns(uses, symbol);
    if (graph.dispatchers().has(symbol))
      for (const root of graph.table.routes.flatMap((route) => graph.rootsOf(route))) this.use(root, symbol);
    // What start-up's constructors hand over is with its holders.
    for (const setup of graph.setupOf(symbol)) if (!server?.has(setup)) this.use(setup, symbol);
    for (const held of server?.heldBy(symbol) ?? []) {
      this.use(held, symbol);
      if (held.unit.kind === 'class') this.make(held, symbol);
      this.noteUnknowns(graph.linker.wholeUseOf(held), symbol);
    }
  }

  private make(type: Sym, user: Sym): void {
    if (this.made.has(type)) return;
    this.made.add(type);
    this.use(type, user);
    for (const member of this.graph.partsOf(type)) this.use(member, type);
  }
}
