import { formatRoute } from '../../routes/route.js';
import type { CodeRange, RouteTable, ServedRoute } from '../../routes/table.js';
import { frameworkNamed } from '../../source/frameworks/index.js';
import { rangeKey } from '../../source/symbols/model.js';
import type { Wiring } from '../../source/symbols/rules.js';
import type { Term } from '../../source/symbols/terms.js';
import { getOrCreate, groupBy, unique } from '../../support/collections.js';
import { once } from '../../support/once.js';
import type { Templates } from '../files/templates.js';
import { bindingsOf } from './bindings.js';
import type { Hierarchy } from './classes.js';
import { dispatchersIn } from './dispatchers.js';
import type { ServerFile } from './files.js';
import { Holders } from './holders.js';
import { Linker } from './linker.js';
import { reusableLinks, storedUses, type Snapshot } from './links.js';
import { Loading } from './loading.js';
import { Matches } from './matches.js';
import { Names } from './names.js';
import { OutsideReaders } from './outside-readers.js';
import { Slices } from './slice.js';
import { StartUp } from './start-up.js';
import { FileSymbols, membersOf, type Sym } from './symbols.js';
import type { Uses } from './uses.js';
import { isVariable } from './values.js';

const NO_ROUTES: RouteTable = { routes: [], unresolved: [], opaqueMounts: [], loadedFiles: [] };

export interface GraphOptions {
  /** Files that are imported for their types, and never loaded. */
  typeSources?: readonly ServerFile[];
  templates?: Templates;
  store?: { snapshot: Snapshot; replace(snapshot: Snapshot): void };
}

/** The symbols of one version of the server, and what each uses. Edges are worked out when they are first asked for. */
export class SymbolGraph {
  /** Those that the server loads. */
  readonly files = new Map<string, FileSymbols>();
  /** With those of `typeSources`. */
  readonly allFiles = new Map<string, FileSymbols>();
  /** By id. */
  readonly symbols: Sym[] = [];
  readonly names = new Names(this.allFiles);
  readonly loading = new Loading(this);
  readonly matches = new Matches(this);
  readonly wiring: Wiring;
  readonly dispatchers = once(() => dispatchersIn(this));
  private readonly outsideReaders = once(() => new OutsideReaders(this, this.options.templates));
  private readonly slices = new Slices(this);
  private readonly bySite = new Map<string, Sym[]>();
  private readonly handlers: Set<Sym>;
  private readonly edges: (Uses | undefined)[] = [];
  private readonly roots = new Map<ServedRoute, Sym[]>();
  private readonly parts = new Map<Sym, Sym[]>();
  private readonly setups = new Map<Sym, Sym[]>();
  private readonly heldClasses = new Map<Sym, Sym[]>();
  private readonly alwaysLoose = new Map<Sym, boolean>();
  private readonly routesByName = once(() => groupBy(this.table.routes, formatRoute));
  private readonly backbone = once(() => {
    const { entry = '', routes } = this.table;
    return new Set([entry, ...routes.flatMap((route) => [route, ...route.mounts]).map(({ file }) => file)]);
  });
  private readonly lazyLinker = once(() => new Linker(this.symbols, this.names));
  private readonly lazyHolders = once(() => new Holders(this));
  private lazyStartUp?: StartUp;
  private readonly links = once(() => this.link());
  private readonly usage = once(() => usageIn(this.symbols, this.links()));
  private readonly provided = once(() => {
    const providers = this.symbols.filter(({ unit }) => unit.kind === 'provider');
    return new Set(providers.flatMap((one) => this.classesHeldBy(one)).flatMap((type) => this.hierarchy.lineage(type)));
  });

  constructor(
    readonly table: RouteTable,
    readonly sources: ServerFile[],
    private readonly options: GraphOptions = {},
  ) {
    this.wiring = frameworkNamed(table.framework)?.wiring ?? {};
    for (const [index, source] of [...sources, ...(options.typeSources ?? [])].entries()) {
      const file = new FileSymbols(source, this.symbols.length);
      this.allFiles.set(source.path, file);
      if (index < sources.length) this.files.set(source.path, file);
      for (const symbol of file.symbols) {
        this.symbols.push(symbol);
        for (const key of symbol.unit.sites ?? [])
          getOrCreate(this.bySite, `${file.path}:${key}`, () => []).push(symbol);
      }
    }
    this.handlers = new Set(table.routes.flatMap(({ handler }) => (handler ? this.at(handler) : [])));
  }

  static empty(): SymbolGraph {
    return new SymbolGraph(NO_ROUTES, []);
  }

  get linker(): Linker {
    return this.lazyLinker();
  }

  get hierarchy(): Hierarchy {
    return this.linker.hierarchy;
  }

  get startUp(): StartUp {
    return (this.lazyStartUp ??= new StartUp(this));
  }

  get holders(): Holders {
    return this.lazyHolders();
  }

  /** With those that are imported for their types. */
  get allSources(): ServerFile[] {
    return [...this.allFiles.values()].map(({ source }) => source);
  }

  /** All that leads to the symbol, where that spares the search of start-up. */
  sliceOf(symbol: Sym): ReadonlySet<Sym> | undefined {
    return this.lazyStartUp ? undefined : this.slices.of(symbol);
  }

  /** The route's handler and registrations. */
  codeOf({ handler, registrations, builtin }: ServedRoute): Sym[] {
    return builtin ? [] : unique([...(handler ? [handler] : []), ...registrations].flatMap((range) => this.at(range)));
  }

  /** The hooks, middleware, dependencies, mounts and other routes in front of it. */
  scopeOf({ scope, mounts, behind = [] }: ServedRoute): Sym[] {
    const earlier = behind.flatMap((name) => this.routesByName().get(name) ?? []);
    const ranges = [...scope, ...mounts.flatMap(({ link }) => link ?? [])];
    return [...ranges.flatMap((range) => this.at(range)), ...earlier.flatMap((route) => this.codeOf(route))];
  }

  /** Where a request for it starts. */
  rootsOf(route: ServedRoute): readonly Sym[] {
    return getOrCreate(this.roots, route, () => [...this.codeOf(route), ...this.scopeOf(route)]);
  }

  /** Whether it is the server's entry or one of its routers. A program that loads such a file is the server. */
  isBackbone(path: string): boolean {
    return this.backbone().has(path);
  }

  isHandler(symbol: Sym): boolean {
    return this.handlers.has(symbol);
  }

  /** Whether it is a class with a method that answers a route. */
  isController(type: Sym): boolean {
    return type.unit.kind === 'class' && this.hierarchy.allMembers(type).some((member) => this.isHandler(member));
  }

  bindingsOf(symbol: Sym, moves?: ReadonlyMap<string, string>): string {
    return bindingsOf(this.names, symbol, moves);
  }

  /** What its code refers to, with the annotations that a framework reads and the members that go with it. */
  uses(symbol: Sym): Uses {
    return (this.edges[symbol.id] ??= this.withOutsideReads(symbol, this.withCompanions(symbol)));
  }

  /** What some of its terms use. */
  usesOf(symbol: Sym, terms: readonly Term[]): Uses {
    return this.linker.usesOf(symbol, terms);
  }

  /** Whether its objects come from a database or a container, with no code in sight that lets them loose. */
  isAlwaysLoose(type: Sym): boolean {
    return getOrCreate(this.alwaysLoose, type, () => this.provided().has(type) || this.hierarchy.isStored(type));
  }

  classesHeldBy(symbol: Sym): Sym[] {
    return getOrCreate(this.heldClasses, symbol, () => {
      const values = isVariable(symbol) ? this.linker.contentOf(symbol) : [];
      return values.flatMap((value) =>
        value.kind === 'instance' && value.type.unit.kind === 'class' ? value.type : [],
      );
    });
  }

  isConstructor({ unit, name, file }: Sym): boolean {
    return unit.kind === 'method' && file.traits.library?.constructors?.test(name) === true;
  }

  /** Nearest first. */
  constructorsOf(type: Sym): Sym[] {
    return this.hierarchy.allMembers(type).filter((member) => this.isConstructor(member));
  }

  /** What runs when an object of the class is made. */
  initialisersOf(type: Sym): Sym[] {
    return this.hierarchy
      .allMembers(type)
      .filter((member) => (member.unit.kind === 'field' ? !member.unit.static : this.isConstructor(member)));
  }

  /** What has to be there for a member of a class to be used: the class, and a constructed object. */
  setupOf({ owner, unit }: Sym): readonly Sym[] {
    if (owner?.unit.kind !== 'class') return [];
    return unit.static ? [owner] : getOrCreate(this.setups, owner, () => [owner, ...this.constructorsOf(owner)]);
  }

  /**
   * The members that count wherever an object of the class is made: its fields, and what runs without being named.
   * What a container injects counts where it is read.
   */
  partsOf(type: Sym): Sym[] {
    // A method that none of our code names may be there for a package, to fit an interface that leaves no trace.
    const { annotations, implicitInterfaces } = type.file.traits;
    const mayFitInterface = annotations === 'erased' || implicitInterfaces === true || type.unit.active === true;
    const isPart = (member: Sym): boolean =>
      member.unit.kind === 'field'
        ? !member.unit.injected
        : this.isCalledUnnamed(type, member) ||
          (!this.isNamed(member) && (mayFitInterface || Boolean(member.unit.decorators?.length)));
    return getOrCreate(this.parts, type, () =>
      this.hierarchy.allMembers(type).filter((member) => !this.isHandler(member) && isPart(member)),
    );
  }

  /** Whether the language, a package's base, the framework or a decorator calls the method. */
  isCalledUnnamed(type: Sym, method: Sym): boolean {
    const { implicit, decorators } = method.unit;
    if (implicit ?? this.hierarchy.mayOverride(type, method.name)) return true;
    if (this.wiring.container?.hooks.test(method.name)) return true;
    return decorators !== undefined && this.holders.fateOfDecorated(method).runs === true;
  }

  /** Whether any code may mean the member. */
  isNamed(member: Sym): boolean {
    return this.isUsed(member) || this.usage().names.has(member.name);
  }

  /** Whether any code refers to it, or to a member of it. */
  isUsed(symbol: Sym): boolean {
    return this.usage().symbols.has(symbol);
  }

  /** Whether a framework gets the function, and so reads its annotations. */
  isHandedOver(symbol: Sym): boolean {
    return (
      symbol.unit.annotations !== undefined && (symbol.unit.sites !== undefined || this.usage().passed.has(symbol))
    );
  }

  /** Adds what a template or a schema reads on the symbol's behalf. */
  withOutsideReads(symbol: Sym, uses: Uses): Uses {
    const guesses = this.outsideReaders().guessesOf(symbol);
    return guesses.length > 0 ? { ...uses, guesses: [...uses.guesses, ...guesses] } : uses;
  }

  private withCompanions(symbol: Sym): Uses {
    const { kind, annotations = [], refs } = symbol.unit;
    const uses = this.isHandedOver(symbol)
      ? this.usesOf(symbol, [...refs, ...annotations])
      : (this.links()[symbol.id] as Uses);
    if (kind === 'object') return { ...uses, symbols: [...uses.symbols, ...membersOf(symbol)] };
    const type = kind === 'class' ? symbol : symbol.owner;
    if (type?.unit.kind !== 'class' || !this.isHandler(symbol)) return uses;
    // The framework makes the object that answers, and reads what its class declares.
    const members = this.hierarchy
      .allMembers(type)
      .filter(({ unit }) => type === symbol || (unit.shared && !unit.static));
    return { ...uses, symbols: [...uses.symbols, ...members] };
  }

  private link(): Uses[] {
    const { store } = this.options;
    const reused = store && reusableLinks(store.snapshot, this.allFiles);
    const links = this.symbols.map((symbol) => reused?.[symbol.id] ?? this.usesOf(symbol, symbol.unit.refs));
    if (!reused) store?.replace({ files: this.allSources, links: links.map(storedUses) });
    return links;
  }

  private at(range: CodeRange): Sym[] {
    return this.bySite.get(`${range.file}:${rangeKey(range)}`) ?? [];
  }
}

/** What any code at all refers to. `passed` are the annotated functions that some code passes on without calling. */
function usageIn(
  symbols: readonly Sym[],
  links: readonly Uses[],
): { symbols: Set<Sym>; passed: Set<Sym>; names: Set<string> } {
  const usage = { symbols: new Set<Sym>(), passed: new Set<Sym>(), names: new Set<string>() };
  for (const symbol of symbols) {
    const { symbols: targets, made, called, guesses } = links[symbol.id] as Uses;
    for (const target of targets) {
      if (target.unit.annotations && !called.includes(target)) usage.passed.add(target);
      if (target !== symbol.owner) usage.symbols.add(target);
      if (target.owner && target.owner !== symbol.owner) usage.symbols.add(target.owner);
    }
    for (const type of made) if (type !== symbol.owner) usage.symbols.add(type);
    for (const guess of guesses) usage.names.add(guess.replace(/ .*/s, ''));
  }
  return usage;
}
