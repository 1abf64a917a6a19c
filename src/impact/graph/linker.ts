import { getOrCreate, unique } from '../../support/collections.js';
import {
  ANY_MEMBER,
  BUILTIN,
  CALL,
  extend,
  INSTANCE,
  stepsOf,
  SUBCLASSES,
  SUPER,
  UNKNOWN,
  type Term,
} from '../../source/symbols/terms.js';
import { Hierarchy } from './classes.js';
import { externalMember, Names, symbolsOf, type Named } from './names.js';
import { identityOf, membersOf, type FileSymbols, type Sym } from './symbols.js';

/** What some code uses. */
export interface Uses {
  symbols: Sym[];
  /** Those that it calls, and does not only pass on. */
  called: Sym[];
  /** Members of objects whose type is not known: each may be any method of that name. */
  guesses: string[];
  /** It takes in all that a module or a class has, whatever the names. */
  isOpen: boolean;
}

type Value = Named | { kind: 'instance' | 'super'; type: Sym } | { kind: 'builtin' | 'unknown' };

const NOT_KNOWN: Value[] = [{ kind: 'unknown' }];
/** Python's types that say nothing of an object's class. */
const ABSTRACT_TYPE = /^(typing|typing_extensions|collections\.abc)\.|^\w+$/;

/** Follows terms to the symbols that they use, working out types on the way where the source states them. */
export class Linker {
  readonly hierarchy = new Hierarchy();
  private readonly names: Names;
  private readonly types = new Map<FileSymbols, Map<Term, Value[]>>();
  private readonly expanding = new Set<Sym>();

  constructor(files: ReadonlyMap<string, FileSymbols>) {
    this.names = new Names(files);
    for (const file of files.values()) {
      for (const type of file.symbols) {
        for (const base of type.unit.bases?.flatMap((term) =>
          this.follow(file, term).flatMap((value) => this.held(value)),
        ) ?? []) {
          const ours = base.kind === 'symbol' && base.symbol.unit.kind === 'class';
          this.hierarchy.add(type, ours ? base.symbol : base.kind === 'external' ? base.name : UNKNOWN);
        }
      }
    }
    // Types were worked out before the hierarchy was whole.
    this.types.clear();
  }

  /** What some of a symbol's terms use. */
  usesOf(symbol: Sym, terms: readonly Term[]): Uses {
    const uses: Uses = { symbols: [], called: [], guesses: [], isOpen: false };
    for (const term of terms) this.follow(symbol.file, term, uses);
    const symbols = unique(uses.symbols).filter((target) => target !== symbol);
    return { symbols, called: unique(uses.called), guesses: unique(uses.guesses), isOpen: uses.isOpen };
  }

  /** Notes what `term` uses, if given `uses`, and gives what it stands for. */
  private follow(file: FileSymbols, term: Term, uses?: Uses): Value[] {
    const [root = '', ...steps] = stepsOf(term);
    let values: Value[] =
      root === UNKNOWN ? NOT_KNOWN : root === BUILTIN ? [{ kind: 'builtin' }] : this.names.root(file, root);
    const typeEnd = Math.max(steps.lastIndexOf(INSTANCE), steps.lastIndexOf(SUPER));
    for (const [index, step] of steps.entries()) {
      const noted = index > typeEnd ? uses : undefined;
      const [only] = values;
      const next =
        only && values.length === 1
          ? this.step(file, only, step, noted)
          : values.flatMap((value) => this.step(file, value, step, noted));
      values = next.length > 8 ? distinct(next) : next;
    }
    for (const value of uses ? values : []) this.useWhole(value, uses);
    return values;
  }

  /** Where the names in a symbol's code lead. It differs between versions when an import, a barrel or a file has changed. */
  bindings({ file, unit }: Sym): string {
    const describe = (value: Named, steps: string[]): string[] => {
      const [step, ...rest] = steps;
      if (value.kind === 'symbol') return [identityOf(value.symbol)];
      if (value.kind === 'external') return [[value.name, ...steps].join('.')];
      if (value.kind === 'missing') return [value.kind];
      if (step === undefined || !/^[\w$]+$/.test(step)) return this.names.everythingIn(value).map(identityOf);
      return this.names.member(value, step).flatMap((member) => describe(member, rest));
    };
    // A class that is only named as a type is no part of the code.
    const terms = unit.refs
      .map(stepsOf)
      .filter((steps) => !steps.includes(INSTANCE) && ![UNKNOWN, BUILTIN].includes(steps[0] ?? ''));
    return terms
      .map(([root = '', ...steps]) =>
        this.names
          .root(file, root)
          .flatMap((value) => describe(value, steps))
          .sort(),
      )
      .join(' ');
  }

  private useWhole(value: Value, uses: Uses | undefined): void {
    if (value.kind === 'symbol') uses?.symbols.push(value.symbol);
    if (value.kind !== 'module' || !uses) return;
    uses.symbols.push(...this.names.everythingIn(value));
    uses.isOpen = true;
  }

  private step(file: FileSymbols, value: Value, step: string, uses: Uses | undefined): Value[] {
    if (step === INSTANCE || step === SUPER) return this.instanceOf(file, value, step);
    if (step === SUBCLASSES) return this.useSubclasses(value, uses);
    switch (value.kind) {
      case 'symbol':
        return this.stepFromSymbol(file, value.symbol, step, uses);
      case 'module': {
        if (step !== CALL && step !== ANY_MEMBER) return this.names.member(value, step);
        const assigned = step === CALL ? this.names.assignedExports(value) : [];
        if (assigned.length === 0) this.useWhole(value, uses);
        return assigned.length === 0
          ? NOT_KNOWN
          : assigned.flatMap((exported) => this.step(file, exported, step, uses));
      }
      case 'instance':
        return this.memberOfClass(this.hierarchy.relatives(value.type), step === CALL ? '__call__' : step, uses);
      case 'super':
        return this.memberOfClass(
          this.hierarchy.relatives(value.type).filter((type) => !this.hierarchy.descendants(value.type).includes(type)),
          step,
          uses,
          false,
        );
      case 'builtin':
        return NOT_KNOWN;
      case 'external':
        // Deeper than `module.object.member`, a package may be holding an object of ours.
        if (value.depth < 2 && step !== CALL) return [externalMember(value, step)];
    }
    if (step !== CALL && step !== ANY_MEMBER) uses?.guesses.push(step);
    return NOT_KNOWN;
  }

  private stepFromSymbol(file: FileSymbols, symbol: Sym, step: string, uses: Uses | undefined): Value[] {
    const { kind, type } = symbol.unit;
    const properties = kind === 'object' ? symbol.members?.get(step) : undefined;
    if (properties) return symbolsOf(properties);
    uses?.symbols.push(symbol);
    if (step === CALL) uses?.called.push(symbol);
    if (kind === 'object') return NOT_KNOWN;
    if (kind === 'class') {
      // A package's class method, such as `model_validate`, may build any subclass.
      const isInherited = step !== CALL && !this.hierarchy.declares(symbol, step);
      if (isInherited) this.useSubclasses({ kind: 'symbol', symbol }, uses);
      return step === CALL
        ? [{ kind: 'instance', type: symbol }]
        : this.memberOfClass(this.hierarchy.lineage(symbol), step, uses, false);
    }
    const result = this.typeOf(symbol.file, type);
    // A member of a method is one of what it returns: it is a getter.
    return step === CALL && (kind === 'function' || kind === 'method')
      ? result
      : result.flatMap((held) => this.step(file, held, step, uses));
  }

  private memberOfClass(classes: Sym[], name: string, uses: Uses | undefined, mayGuess = true): Value[] {
    if (name === ANY_MEMBER) {
      uses?.symbols.push(...classes.flatMap(membersOf));
      if (uses) uses.isOpen = true;
      return NOT_KNOWN;
    }
    const fields = this.hierarchy.fieldTypes(classes, name).flatMap(([type, term]) => this.typeOf(type.file, term));
    const found = [...symbolsOf(this.hierarchy.methods(classes, name)), ...fields];
    if (found.length > 0) return found;
    // The object may be of another class after all: narrowed by a test, or made to fit.
    if (mayGuess && name !== '__call__') uses?.guesses.push(name);
    return NOT_KNOWN;
  }

  private instanceOf(file: FileSymbols, named: Value, step: string): Value[] {
    return this.held(named).map((value): Value => {
      if (value.kind === 'external')
        return {
          kind: file.traits.annotations === 'values' && !ABSTRACT_TYPE.test(value.name) ? 'builtin' : 'unknown',
        };
      if (value.kind !== 'symbol' || value.symbol.unit.kind !== 'class' || this.hierarchy.isProtocol(value.symbol))
        return { kind: 'unknown' };
      return { kind: step === SUPER ? 'super' : 'instance', type: value.symbol };
    });
  }

  private useSubclasses(value: Value, uses: Uses | undefined): Value[] {
    if (value.kind !== 'symbol' || !uses || this.expanding.has(value.symbol)) return [];
    const { symbol } = value;
    for (const type of this.hierarchy.descendants(symbol)) if (!this.hierarchy.isPlain(type)) uses.symbols.push(type);
    // A variable in an annotation is an alias of the types that it names.
    this.expanding.add(symbol);
    if (symbol.unit.kind === 'value')
      for (const term of symbol.unit.refs) this.follow(symbol.file, extend(term, SUBCLASSES), uses);
    this.expanding.delete(symbol);
    return [];
  }

  /** What a variable holds; anything else is itself. */
  private held(value: Value): Value[] {
    const isVariable = value.kind === 'symbol' && ['value', 'property'].includes(value.symbol.unit.kind);
    return isVariable ? this.typeOf(value.symbol.file, value.symbol.unit.type) : [value];
  }

  private typeOf(file: FileSymbols, term: Term | undefined): Value[] {
    if (term === undefined) return NOT_KNOWN;
    const known = getOrCreate(this.types, file, () => new Map<Term, Value[]>());
    if (!known.has(term)) {
      known.set(term, NOT_KNOWN);
      known.set(
        term,
        this.follow(file, term).flatMap((value) => this.held(value)),
      );
    }
    return known.get(term) ?? NOT_KNOWN;
  }
}

function distinct(values: Value[]): Value[] {
  const seen = new Map<unknown, Value>();
  for (const value of values)
    seen.set(
      'symbol' in value
        ? value.symbol
        : 'type' in value
          ? value.type.unit
          : value.kind === 'unknown'
            ? value.kind
            : value,
      value,
    );
  return [...seen.values()];
}
