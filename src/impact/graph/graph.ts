import { nameOf } from '../../repo/paths.js';
import type { CodeRange, RouteTable, ServedRoute } from '../../routes/table.js';
import { getOrCreate, unique } from '../../support/collections.js';
import { memberName, rangeKey, SCRIPT_BLOCK } from '../../source/symbols/model.js';
import type { Term } from '../../source/symbols/terms.js';
import type { ServerFile } from './files.js';
import { Linker, type Uses } from './linker.js';
import { reusableLinks, storedUses, type Snapshot } from './links.js';
import { FileSymbols, membersOf, type Sym } from './symbols.js';

/** What any code at all refers to. */
interface Used {
  symbols: Set<Sym>;
  /** The annotated functions that some code passes on without calling them. */
  passed: Set<Sym>;
  /** Those that are called for a variable's value, with their bases. */
  held: Set<Sym>;
  names: Set<string>;
}

const NO_ROUTES: RouteTable = { routes: [], unresolved: [], opaqueMounts: [], loadedFiles: [] };

/** The symbols of one version of the server, and what each uses. Edges are worked out when they are first asked for. */
export class SymbolGraph {
  readonly files = new Map<string, FileSymbols>();
  /** By id. */
  readonly symbols: Sym[] = [];
  private readonly bySite = new Map<string, Sym[]>();
  private readonly byMethodName = new Map<string, Sym[]>();
  private readonly edges: (Uses | undefined)[] = [];
  private lazyLinks?: Uses[];
  private readonly handlers: Set<Sym>;
  private lazyLinker?: Linker;
  private lazyUsed?: Used;

  constructor(
    readonly table: RouteTable,
    readonly sources: ServerFile[],
    private readonly store?: { snapshot: Snapshot; replace(snapshot: Snapshot): void },
  ) {
    for (const source of sources) {
      const file = new FileSymbols(source, this.symbols.length);
      this.files.set(source.path, file);
      for (const symbol of file.symbols) this.symbols.push(symbol);
    }
    for (const symbol of this.symbols) {
      const { file, unit, owner } = symbol;
      for (const key of unit.sites ?? []) getOrCreate(this.bySite, `${file.path}:${key}`, () => []).push(symbol);
      if (owner && unit.kind === 'method')
        getOrCreate(this.byMethodName, memberName(unit, owner.unit), () => []).push(symbol);
    }
    this.handlers = new Set(table.routes.flatMap(({ handler }) => (handler ? this.at(handler) : [])));
  }

  static empty(): SymbolGraph {
    return new SymbolGraph(NO_ROUTES, []);
  }

  /** The route's handler and registrations. */
  codeOf({ handler, registrations, builtin }: ServedRoute): Sym[] {
    return builtin ? [] : unique([...(handler ? [handler] : []), ...registrations].flatMap((range) => this.at(range)));
  }

  /** The hooks, middleware and dependencies in front of it. */
  scopeOf({ scope }: ServedRoute): Sym[] {
    return scope.flatMap((range) => this.at(range));
  }

  isHandler(symbol: Sym): boolean {
    return this.handlers.has(symbol);
  }

  /** Whether objects of the class may exist with no call in sight: a variable holds one, or none of our code makes any. */
  existsAnyway(type: Sym): boolean {
    return this.used.held.has(type) || !this.isUsed(type);
  }

  /** The code that holds the file's name in a string. */
  naming(path: string): Sym[] {
    const name = nameOf(path);
    return this.symbols.filter(({ unit }) => unit.fileNames?.includes(name));
  }

  methodsNamed(name: string): readonly Sym[] {
    return this.byMethodName.get(name) ?? [];
  }

  bindingsOf(symbol: Sym): string {
    return this.linker.bindings(symbol);
  }

  /** What runs when the server starts, whatever is asked of it. */
  startUp(): Sym[] {
    const { entry, loadedFiles } = this.table;
    return [...this.files.values()].flatMap(({ path, symbols }) => {
      // A runner or a framework picks up the exports of these.
      const isLoaded =
        path === entry || (loadedFiles.includes(path) && !symbols.some((symbol) => this.isHandler(symbol)));
      return symbols.filter((symbol) => {
        const { kind, name, registers, active, sites } = symbol.unit;
        if (kind === 'effect') return name !== SCRIPT_BLOCK || path === entry;
        return registers ?? (!sites && !symbol.owner && (active ?? isLoaded) && !this.isUsed(symbol));
      });
    });
  }

  /** What its code refers to, and the members that go with it. */
  uses(symbol: Sym): Uses {
    return (this.edges[symbol.id] ??= this.withCompanions(symbol));
  }

  private withCompanions(symbol: Sym): Uses {
    const uses = this.written(symbol);
    const { annotations, sites } = symbol.unit;
    const isHandedOver = annotations && (sites ?? this.used.passed.has(symbol));
    const companions = isHandedOver ? this.usesOf(symbol, annotations).symbols : this.companionsOf(symbol);
    return companions.length === 0 ? uses : { ...uses, symbols: [...uses.symbols, ...companions] };
  }

  /** What some of its terms use. */
  usesOf(symbol: Sym, terms: readonly Term[]): Uses {
    return this.linker.usesOf(symbol, terms);
  }

  private isUsed(symbol: Sym): boolean {
    return this.used.symbols.has(symbol);
  }

  private companionsOf(symbol: Sym): Sym[] {
    const { unit, owner, file } = symbol;
    if (unit.kind === 'object') return membersOf(symbol);
    // The framework makes the object that a handler is a method of.
    if (unit.kind === 'method' && owner && this.isHandler(symbol)) return [owner];
    if (unit.kind !== 'class') return [];
    if (this.isHandler(symbol)) return membersOf(symbol);
    // A method that none of our code names may be there for a package, to fit an interface that leaves no trace.
    const mayFitInterface = file.traits.annotations === 'erased' || unit.active;
    return membersOf(symbol).filter((method) => {
      const name = memberName(method.unit, unit);
      const { implicit, decorators = [] } = method.unit;
      if (this.isHandler(method)) return false;
      if (implicit || this.linker.hierarchy.mayOverride(symbol, name)) return true;
      const isNamed = this.isUsed(method) || this.used.names.has(name);
      // A package's decorator may call it. One of ours, on a method that our code calls, is a wrapper.
      if (decorators.length > 0)
        return !isNamed || decorators.some((term) => this.usesOf(method, [term]).symbols.length === 0);
      return mayFitInterface && !isNamed;
    });
  }

  private written(symbol: Sym): Uses {
    if (!this.lazyLinks) {
      const reused = this.store && reusableLinks(this.store.snapshot, this.files);
      this.lazyLinks = this.symbols.map((each) => reused?.[each.id] ?? this.usesOf(each, each.unit.refs));
      if (!reused) this.store?.replace({ files: this.sources, links: this.lazyLinks.map(storedUses) });
    }
    return this.lazyLinks[symbol.id] as Uses;
  }

  private at(range: CodeRange): Sym[] {
    return this.bySite.get(`${range.file}:${rangeKey(range)}`) ?? [];
  }

  private get linker(): Linker {
    return (this.lazyLinker ??= new Linker(this.files));
  }

  private get used(): Used {
    if (this.lazyUsed) return this.lazyUsed;
    const used: Used = { symbols: new Set(), passed: new Set(), held: new Set(), names: new Set() };
    for (const symbol of this.symbols) {
      const { symbols, called, guesses } = this.written(symbol);
      for (const target of symbols) {
        if (target.unit.annotations && !called.includes(target)) used.passed.add(target);
        if (target !== symbol.owner) used.symbols.add(target).add(target.owner ?? target);
      }
      for (const target of ['value', 'property'].includes(symbol.unit.kind) ? called : []) {
        for (const type of this.linker.hierarchy.lineage(target)) used.held.add(type);
      }
      for (const name of guesses) used.names.add(name);
    }
    return (this.lazyUsed = used);
  }
}
