import type { Handover } from '../../source/symbols/model.js';
import {
  BUILTIN,
  CALL,
  endsWith,
  extend,
  isParameter,
  KEPT,
  lastMember,
  stepsOf,
  WRITTEN,
  type Term,
} from '../../source/symbols/terms.js';
import { getOrCreate, unique } from '../../support/collections.js';
import type { SymbolGraph } from './graph.js';
import type { Fate, Holders } from './holders.js';
import { Reach, Search, type StartedServer } from './reach.js';
import { membersOf, type Sym } from './symbols.js';
import { noUses, type Uses } from './uses.js';
import { isFunction, isVariable, symbolsAmong } from './values.js';

/**
 * What runs before the first request. Here, to mention code is not to run it: a function that is handed over waits
 * with its holder. A symbol is *evaluated* when its own code runs, and *used* when what it holds or returns may too.
 */
export class StartUp extends Search implements StartedServer {
  /** What all routes reach. */
  readonly requests: Reach;
  /** What counts as started only because nobody is seen to use its holder. */
  readonly unfollowed = new Set<Sym>();
  private readonly holders: Holders;
  private readonly held = new Map<Sym, Sym[]>();
  private readonly evaluated = new Set<Sym>();
  private readonly used = new Set<Sym>();
  private readonly listed = new Set<Sym>();
  private readonly made = new Set<Sym>();
  /** The functions that a variable was evaluated by. Their results are its own. */
  private readonly suppliers = new Map<Sym, Sym[]>();

  constructor(graph: SymbolGraph) {
    super(graph);
    this.holders = graph.holders;
    for (const file of graph.files.values()) for (const symbol of file.symbols) this.load(symbol);
    const roots = graph.table.routes.flatMap((route) => graph.rootsOf(route));
    do {
      this.finish();
      this.requests = new Reach(graph, roots, this);
    } while (this.runUnfollowed());
  }

  heldBy(holder: Sym): readonly Sym[] {
    return this.held.get(holder) ?? [];
  }

  /** Whether a container makes it. */
  isListed(type: Sym): boolean {
    return this.listed.has(type);
  }

  protected use(symbol: Sym, user: Sym | undefined): void {
    if (this.used.has(symbol)) return;
    this.used.add(symbol);
    this.evaluate(symbol, user);
    this.later(() => {
      const { kind, id } = symbol.unit;
      const members = kind === 'object' ? membersOf(symbol) : [];
      if (members.length > 0) this.loosen(symbol, symbol);
      // A factory's object is like an instance.
      const parts = id === undefined ? members : members.filter((member) => !this.graph.isNamed(member));
      for (const target of [...this.heldBy(symbol), ...(this.suppliers.get(symbol) ?? [])]) this.run(target, symbol);
      for (const part of parts) this.run(part, symbol);
    });
  }

  protected override guess(member: Sym, user: Sym): void {
    if (!member.unit.sites) super.guess(member, user);
  }

  private load(symbol: Sym): void {
    const { loading } = this.graph;
    const role = loading.roleOf(symbol);
    if (role === 'runs') this.use(symbol, undefined);
    else if (role === 'listing') this.loadListing(symbol);
    else if (role === 'provider') this.loadProvider(symbol);
    else if (role === 'taken') this.run(symbol, undefined);
    else if (role === 'evaluated') this.evaluate(symbol, undefined);
    for (const maker of loading.makersOf(symbol)) this.evaluate(maker, undefined);
    const fate = loading.fateOfDeclared(symbol);
    if (fate) this.hand([symbol], fate, undefined);
  }

  private loadListing(listing: Sym): void {
    const { type, token } = listing.unit;
    if (type === undefined && token === undefined) return this.use(listing, undefined);
    this.mark(listing, undefined);
    for (const entry of this.graph.uses(listing).symbols) this.list(entry, listing);
  }

  /** The framework asks for its own tokens, such as that of a guard for every route. */
  private loadProvider(provider: Sym): void {
    const { graph } = this;
    const isFrameworks = graph.linker
      .valuesOf(provider.file, provider.unit.token ?? '')
      .some(({ kind }) => kind === 'external');
    if (isFrameworks || !graph.isUsed(provider)) this.use(provider, undefined);
    else if (graph.loading.hasEffects(provider)) this.evaluate(provider, undefined);
    for (const type of graph.classesHeldBy(provider)) {
      if (isFrameworks) this.make(type, provider);
      else this.list(type, provider);
    }
  }

  /** A container makes an object of each class that it is told of, and calls only its life-cycle methods. */
  private list(entry: Sym, user: Sym): void {
    const { graph } = this;
    if (this.listed.has(entry)) return;
    this.listed.add(entry);
    if (entry.unit.kind !== 'class') {
      if (entry.unit.active) return this.use(entry, user);
      if (entry.unit.text === undefined) this.mark(entry, user);
      for (const item of graph.uses(entry).symbols) this.list(item, entry);
      return;
    }
    for (const part of graph.initialisersOf(entry)) {
      // A package's base signs its object up for the channel, and may refuse its options.
      const signsUp =
        part.owner?.unit.consumes && graph.isConstructor(part) && graph.hierarchy.mayOverride(entry, part.name);
      if (signsUp === true || graph.loading.hasEffects(part)) this.evaluate(part, user);
      for (const type of part.unit.injected ? graph.classesHeldBy(part) : []) this.list(type, user);
    }
    const isHandedWhole =
      !graph.isController(entry) && graph.hierarchy.lineage(entry).some(({ unit }) => unit.decorators?.length);
    for (const method of graph.hierarchy.allMembers(entry)) {
      if (method.unit.kind !== 'method' || graph.isConstructor(method)) continue;
      const fate = this.holders.fateOfDecorated(method);
      if (graph.wiring.container?.lifecycle.test(method.name)) this.run(method, user);
      else if (fate.runs === true || fate.holders.length > 0) this.hand([method], fate, user);
      else if (isHandedWhole || graph.hierarchy.mayOverride(entry, method.name)) this.run(method, user);
    }
  }

  private make(type: Sym, user: Sym | undefined): void {
    const { graph } = this;
    if (this.made.has(type) || graph.isHandler(type)) return;
    this.made.add(type);
    this.evaluate(type, user);
    if (type.unit.decorators?.length === 0) this.list(type, type);
    for (const part of graph.partsOf(type)) {
      if (part.unit.static) continue;
      if (part.unit.kind === 'field') this.evaluate(part, type);
      // Nobody calls an object by making it.
      else if (part.name === '__call__') continue;
      else if (this.waitsOnChannel(part)) this.hand([part], this.holders.fateOfDecorated(part), type);
      else if (graph.isCalledUnnamed(type, part)) this.run(part, type);
      else this.onceLoose(part, type);
    }
  }

  private waitsOnChannel(method: Sym): boolean {
    const { graph } = this;
    const runsWhenMade = graph.isConstructor(method) || graph.wiring.container?.lifecycle.test(method.name) === true;
    return method.owner?.unit.consumes !== undefined && !runsWhenMade;
  }

  private evaluate(symbol: Sym, user: Sym | undefined): void {
    if (this.evaluated.has(symbol)) return;
    this.evaluated.add(symbol);
    this.mark(symbol, user);
    // What a class's header names, such as a guard, acts wherever the class does.
    if (symbol.unit.kind === 'class' && symbol.unit.feeds) this.use(symbol, user);
    this.later(() => {
      const { graph } = this;
      const uses = this.eagerUses(symbol);
      const keepsResults = isVariable(symbol);
      for (const target of uses.symbols) {
        const isCalled = uses.called.includes(target);
        if (!isCalled && graph.isHandler(target)) continue;
        if (isCalled && keepsResults && isFunction(target) && !this.used.has(symbol)) {
          getOrCreate(this.suppliers, symbol, () => []).push(target);
          this.evaluate(target, symbol);
        } else this.use(target, symbol);
      }
      this.noteUnknowns(uses, symbol);
      for (const type of uses.made) this.make(type, symbol);
      for (const setup of graph.setupOf(symbol)) this.evaluate(setup, symbol);
    });
  }

  /** Hands over what the symbol only passes on, and gives what it uses itself. */
  private eagerUses(symbol: Sym): Uses {
    const { graph } = this;
    if (symbol.unit.kind === 'object') return noUses();
    const { refs, handovers = [], annotations = [] } = symbol.unit;
    const passed = noUses();
    const spared = new Set<Term>();
    for (const what of unique(handovers.map((handover) => handover.what))) {
      const isSpared = isParameter(what) ? this.isKept(symbol, what) : this.handOver(symbol, what, passed);
      if (!isSpared) continue;
      spared.add(what);
      for (const { to } of handovers.filter((handover) => handover.what === what)) {
        if (to.kind === 'argument' && this.touchHolder(symbol, to.callee, true))
          spared.add(extend(to.callee, CALL)).add(extend(extend(to.callee, CALL), KEPT));
      }
    }
    const eager = refs.filter((term) => !spared.has(term) && (isVariable(symbol) || !this.isBookkeeping(symbol, term)));
    if (eager.length === refs.length) return graph.uses(symbol);
    const own = graph.usesOf(symbol, graph.isHandedOver(symbol) ? [...eager, ...annotations] : eager);
    const uses = graph.withOutsideReads(symbol, own);
    return { ...uses, symbols: [...uses.symbols, ...passed.symbols], guesses: [...uses.guesses, ...passed.guesses] };
  }

  private isKept(symbol: Sym, parameter: Term): boolean {
    const isStored = ({ what, to }: Handover): boolean =>
      what === parameter &&
      to.kind === 'argument' &&
      this.holders.holdersAt(symbol.file, to.callee, true) !== undefined;
    return symbol.unit.handovers?.some(isStored) === true && !this.holders.fateOf(symbol, parameter).runs;
  }

  /** Answers whether the term is code that does not run here. What leads to it is noted in `passed`. */
  private handOver(symbol: Sym, what: Term, passed: Uses): boolean {
    const { linker } = this.graph;
    const leading = noUses();
    const values = linker.valuesOf(symbol.file, what, leading);
    const contents = values.flatMap((value) => linker.held(value));
    const code = symbolsAmong(contents);
    const objects = contents.flatMap((value) => (value.kind === 'instance' ? value.type : []));
    const isCode = code.length === contents.length && code.length > 0 && !stepsOf(what).includes(CALL);
    if (code.length + objects.length === 0) return false;

    const fate = this.holders.fateOf(symbol, what);
    const given = fate.isGivenAway ? [...objects, ...code.filter(({ unit }) => unit.kind === 'object')] : [];
    const methods = given.flatMap((type) => this.graph.hierarchy.allMembers(type)).filter(isFunction);
    this.hand(methods, fate, symbol);
    if (!isCode || fate.runs) return false;
    this.hand(symbolsAmong(values), fate, symbol);
    passed.symbols.push(...leading.symbols);
    passed.guesses.push(...leading.guesses);
    return true;
  }

  /** Whether the term only fills a holder or looks at it from outside. */
  private isBookkeeping(symbol: Sym, term: Term): boolean {
    const { stores, bookkeeping } = symbol.file.traits.library ?? {};
    const isEnded = endsWith(term, KEPT) || endsWith(term, WRITTEN);
    const steps = stepsOf(term).slice(0, isEnded ? -1 : undefined);
    const isCall = steps.at(-1) === CALL;
    const method = lastMember(term);
    const isHarmless = bookkeeping?.test(method) === true || (isCall ? stores?.test(method) : isEnded);
    if (!isHarmless) return false;
    const place = steps.slice(0, isCall ? -1 : undefined);
    // Adding to a package's object, such as a queue, may set off what it holds.
    const isPlain = ({ unit }: Sym): boolean => unit.made === BUILTIN;
    if (isCall && stores?.test(method) && !this.holders.holdersAt(symbol.file, place.join('|'), true)?.every(isPlain))
      return false;
    const isAssigned =
      endsWith(term, WRITTEN) && symbolsAmong(this.graph.linker.valuesOf(symbol.file, place)).length > 0;
    return !isAssigned && this.touchHolder(symbol, place.join('|'), isCall);
  }

  /** Filling a holder needs the holder, and runs nothing in it. */
  private touchHolder(symbol: Sym, place: Term, isCall: boolean): boolean {
    const holders = this.holders.holdersAt(symbol.file, place, isCall);
    for (const holder of holders ?? []) if (!holder.unit.injected && !isFunction(holder)) this.evaluate(holder, symbol);
    return holders !== undefined;
  }

  private hand(targets: readonly Sym[], { runs, isReturned, holders }: Fate, from: Sym | undefined): void {
    for (const target of targets) {
      if (runs) this.run(target, from);
      for (const holder of isReturned && from ? [from, ...holders] : holders) {
        getOrCreate(this.held, holder, () => []).push(target);
        if (this.used.has(holder)) this.run(target, holder);
      }
    }
  }

  /** Takes a symbol whole, unless it belongs to a route. */
  private run(symbol: Sym, user: Sym | undefined): void {
    if (this.graph.isHandler(symbol) || symbol.unit.sites) return;
    this.use(symbol, user);
    const whole = this.graph.linker.wholeUseOf(symbol);
    this.noteUnknowns(whole, symbol);
    for (const type of whole.made) this.make(type, symbol === type ? user : symbol);
  }

  /** Where no route uses a holder, something that we do not see must. Answers whether that is so anywhere. */
  private runUnfollowed(): boolean {
    const followed = new Set([...this.held].flatMap(([holder, targets]) => (this.requests.has(holder) ? targets : [])));
    const left = [...this.held.values()]
      .flat()
      .filter((target) => !followed.has(target) && !this.used.has(target) && !this.unfollowed.has(target));
    for (const target of left) {
      this.unfollowed.add(target);
      this.run(target, undefined);
    }
    return left.some((target) => this.used.has(target));
  }
}
