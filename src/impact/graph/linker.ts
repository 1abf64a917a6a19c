import { SPREAD } from '../../source/symbols/model.js';
import {
  ANY_MEMBER,
  BUILTIN,
  CALL,
  dottedName,
  extend,
  INJECTED,
  INSTANCE,
  isMember,
  KEPT,
  LOADED,
  PARTIAL,
  stepsOf,
  SUBCLASSES,
  SUPER,
  textOf,
  UNKNOWN,
  WRITTEN,
  type Term,
} from '../../source/symbols/terms.js';
import { getOrCreate } from '../../support/collections.js';
import { ClassMembers } from './class-members.js';
import { Hierarchy } from './classes.js';
import { Models } from './models.js';
import { externalMember, symbolsOf, type Named, type Names } from './names.js';
import { membersOf, type FileSymbols, type Sym } from './symbols.js';
import { noUses, withoutRepeats, type Uses } from './uses.js';
import { distinct, isFunction, isVariable, NOT_KNOWN, SEALED, symbolsAmong, type Value } from './values.js';

/** Follows terms to the symbols that they use, working out types on the way. */
export class Linker {
  readonly hierarchy = new Hierarchy();
  private readonly members = new ClassMembers(this, this.hierarchy);
  private readonly providers = new Map<unknown, Sym[]>();
  private readonly models: Models;
  private readonly contents = new Map<Sym, Value[]>();
  private readonly wholeUses = new Map<Sym, Uses>();

  constructor(
    symbols: readonly Sym[],
    private readonly names: Names,
  ) {
    this.models = new Models(symbols, this.hierarchy);
    for (const symbol of symbols) {
      const { kind, bases = [], implements: fitted = [], token } = symbol.unit;
      for (const term of bases) for (const base of this.typesNamed(symbol.file, term)) this.hierarchy.add(symbol, base);
      for (const other of fitted.flatMap((term) => this.typesNamed(symbol.file, term)))
        this.hierarchy.addFitting(symbol, other);
      for (const key of kind === 'provider' && token ? this.keysOf(symbol.file, token) : [])
        getOrCreate(this.providers, key, () => []).push(symbol);
    }
    // Types were worked out before the hierarchy was whole.
    this.contents.clear();
  }

  /** What some of a symbol's terms use. */
  usesOf(symbol: Sym, terms: readonly Term[]): Uses {
    const uses = noUses();
    for (const term of terms) this.follow(symbol, term, uses);
    uses.symbols = uses.symbols.filter((target) => target !== symbol);
    return withoutRepeats(uses);
  }

  /** What code uses that takes a symbol whole. */
  wholeUseOf(symbol: Sym): Uses {
    return getOrCreate(this.wholeUses, symbol, () => {
      const uses = noUses();
      this.takeWhole({ kind: 'symbol', symbol }, uses, new Set());
      return uses;
    });
  }

  /** What a term stands for. Given `uses`, it notes what is used on the way there. */
  valuesOf(file: FileSymbols, term: Term | readonly string[], uses?: Uses): Value[] {
    const steps = typeof term === 'string' ? stepsOf(term) : term;
    let values = this.root(file, steps[0] ?? '');
    const typeEnd = Math.max(steps.lastIndexOf(INSTANCE), steps.lastIndexOf(SUPER));
    // By index: this runs for every term, mostly before V8 has optimised iterators away.
    for (let index = 1; index < steps.length; index++) {
      const step = steps[index] as string;
      const noted = index > typeEnd ? uses : undefined;
      const only = values[0];
      const next =
        only && values.length === 1
          ? this.step(file, only, step, noted)
          : values.flatMap((value) => this.step(file, value, step, noted));
      values = next.length > 4 ? distinct(next) : next;
    }
    return values;
  }

  /** What a variable holds; anything else is itself. */
  held(value: Value): Value[] {
    return value.kind === 'symbol' && isVariable(value.symbol) ? this.contentOf(value.symbol) : [value];
  }

  /** What a variable holds, a function returns, or an alias names. */
  contentOf(symbol: Sym): Value[] {
    const known = this.contents.get(symbol);
    if (known) return known;
    this.contents.set(symbol, NOT_KNOWN);
    const { kind, type, token } = symbol.unit;
    let values = this.typeOf(symbol.file, type);
    if (kind === 'field' && token && this.providersOf(symbol.file, token).length > 0) {
      const isPackages = values.every((value) => value.kind === 'foreign');
      const provided = this.typeOf(symbol.file, extend(token, INJECTED));
      values = isPackages ? [...values, ...provided.filter((value) => value.kind !== 'unknown')] : provided;
    } else if (kind === 'field' && token && values.some((value) => value.kind === 'unknown'))
      values = this.typeOf(symbol.file, extend(token, INJECTED));
    this.contents.set(symbol, values);
    return values;
  }

  /** The variable or object that a variable is only another name for, as in `module.exports = { bus }`; else itself. */
  originalOf(symbol: Sym): Sym {
    const seen = new Set([symbol]);
    let last = symbol;
    for (last of seen) {
      const { kind, type } = last.unit;
      if ((kind !== 'value' && kind !== 'property') || !type || !stepsOf(type).every(isMember)) break;
      const [named, ...others] = this.valuesOf(last.file, type);
      if (named?.kind === 'symbol' && others.length === 0 && !isFunction(named.symbol)) seen.add(named.symbol);
    }
    return last;
  }

  providersOf(file: FileSymbols, token: Term): Sym[] {
    return this.providers.size === 0 ? [] : this.keysOf(file, token).flatMap((key) => this.providers.get(key) ?? []);
  }

  /** Equal for terms that name one token or one channel. */
  keysOf(file: FileSymbols, term: Term): unknown[] {
    return this.valuesOf(file, term).flatMap((value) => keyOf(value) ?? []);
  }

  private follow(user: Sym, term: Term, uses: Uses): void {
    const { file, owner: self } = user;
    const steps = stepsOf(term);
    const end = steps.at(-1);
    if (end === LOADED) return;
    uses.symbols.push(...this.models.takenBy(steps));
    if (end === WRITTEN) return this.write(file, steps.slice(0, -1), uses);
    if (end !== KEPT) {
      const seen = new Set<Sym>();
      for (const value of this.valuesOf(file, steps, uses)) this.takeWhole(value, uses, seen, self);
      return;
    }
    const values = this.valuesOf(file, steps.slice(0, -1), uses);
    // Another name for an object literal uses none of its properties.
    const isAlias = term === extend(user.unit.type ?? '', KEPT) && isVariable(user);
    if (steps.at(-2) !== CALL)
      uses.symbols.push(...symbolsAmong(values).filter(({ unit }) => !isAlias || unit.kind !== 'object'));
  }

  /** Assigning reads what leads to the place, and may call a setter. */
  private write(file: FileSymbols, place: string[], uses: Uses): void {
    if (place.length === 1) return;
    if (isMember(place.at(-1) ?? '')) {
      uses.symbols.push(...symbolsAmong(this.valuesOf(file, place, uses)).filter(({ unit }) => unit.kind === 'method'));
    } else uses.symbols.push(...symbolsAmong(this.valuesOf(file, place.slice(0, -1), uses)));
  }

  private root(file: FileSymbols, root: string): Value[] {
    if (root === UNKNOWN) return NOT_KNOWN;
    if (root === BUILTIN) return [{ kind: 'builtin' }];
    const text = textOf(root);
    if (text !== undefined) return [{ kind: 'text', text }];
    const named = this.names.root(file, root);
    return named.length > 0 ? named : NOT_KNOWN;
  }

  /** The code may do anything with the value. `self` is the class that the code stands in. */
  takeWhole(value: Value, uses: Uses, seen: Set<Sym>, self?: Sym): void {
    if (value.kind === 'instance' && value.type.unit.kind === 'class') {
      // Any other object is made by code that its users reach.
      if (value.type.unit.decorators) uses.made.push(value.type);
      // An object with a package's base is loose from the moment that it is made.
      const mayBeHeir = value.type === self && this.hierarchy.foreignBasesOf(self).length === 0;
      uses.loose.push(...(mayBeHeir ? this.hierarchy.descendants(self) : [value.type]));
    } else if (value.kind === 'module') {
      uses.isOpen = true;
      for (const member of symbolsOf(this.names.everythingIn(value))) this.takeWhole(member, uses, seen);
    } else if (value.kind === 'text') {
      for (const model of symbolsOf(this.models.named(value.text))) this.takeWhole(model, uses, seen);
    } else if (value.kind === 'symbol' && value.symbol.unit.kind !== 'type' && !seen.has(value.symbol)) {
      const { symbol } = value;
      seen.add(symbol);
      uses.symbols.push(symbol, ...(this.providers.get(keyOf(value)) ?? []));
      if (symbol.unit.kind === 'class') uses.made.push(symbol);
      if (symbol.unit.kind === 'class' || symbol.unit.kind === 'object') uses.loose.push(symbol);
      const parts = symbol.unit.kind === 'object' ? symbolsOf(membersOf(symbol).filter(isVariable)) : [];
      for (const part of isVariable(symbol) ? this.contentOf(symbol) : parts) this.takeWhole(part, uses, seen);
    }
  }

  private step(file: FileSymbols, value: Value, step: string, uses: Uses | undefined): Value[] {
    if (step === INSTANCE || step === SUPER) return this.instanceOf(file, value, step);
    if (step === PARTIAL) return value.kind === 'instance' ? [{ ...value, partial: true }] : NOT_KNOWN;
    if (step === SUBCLASSES) return this.members.useSubclasses(value, uses);
    if (step === INJECTED) return this.injected(value, uses);
    switch (value.kind) {
      case 'symbol':
        return this.stepFromSymbol(file, value.symbol, step, uses);
      case 'module': {
        if (isMember(step)) return this.names.member(value, step).flatMap((found) => this.exported(file, found, uses));
        const assigned = step === CALL ? this.names.assignedExports(value) : [];
        if (assigned.length > 0) return assigned.flatMap((exported) => this.step(file, exported, step, uses));
        if (uses) this.takeWhole(value, uses, new Set());
        return NOT_KNOWN;
      }
      case 'instance':
        if (value.partial && isMember(step)) uses?.guesses.push(step);
        if (value.type.unit.kind !== 'type') return this.members.ofInstance(value.type, step, uses);
        if (isMember(step)) return this.members.ofInterface(value.type, step, uses);
        break;
      case 'super':
        return this.members.ofSuper(value.type, step, uses);
      case 'foreign':
        return this.members.ofForeign(file, value.name, step);
      case 'sealed':
        return SEALED;
      case 'builtin':
      case 'text':
        return NOT_KNOWN;
      case 'computed':
        if ([CALL, 'call', 'apply', 'bind'].includes(step)) uses?.guesses.push(ANY_MEMBER);
        break;
      case 'external':
        if (step === CALL && makesOwnObject(file, value.name)) return [{ kind: 'foreign', name: value.name }];
        if (!isMember(step)) return NOT_KNOWN;
        // A name that nothing declares, and that is not the language's own, was assigned where we did not see it.
        if (value.isGlobal && file.traits.library?.globals?.test(value.name) === false) break;
        // Deeper than `module.object.member`, a package may be holding an object of ours.
        if (value.depth < 2) return [externalMember(value, step)];
    }
    if (isMember(step)) uses?.guesses.push(step);
    return step === ANY_MEMBER ? [{ kind: 'computed' }] : NOT_KNOWN;
  }

  /** An export may be a member of something else, as with `module.exports = { ... }`. */
  private exported(file: FileSymbols, found: Named, uses: Uses | undefined): Value[] {
    if (found.kind !== 'symbol') return [found];
    const { symbol, member } = found;
    if (member) return this.stepFromSymbol(file, symbol, member, uses);
    return symbol.owner?.unit.kind === 'object' ? this.stepFromObject(file, symbol.owner, symbol.name, uses) : [found];
  }

  private stepFromSymbol(file: FileSymbols, symbol: Sym, step: string, uses: Uses | undefined): Value[] {
    const { kind } = symbol.unit;
    if (kind === 'type') return [];
    if (kind === 'class') return this.members.ofClass(symbol, step, uses);
    if (kind === 'object') return this.stepFromObject(file, symbol, step, uses);
    uses?.symbols.push(symbol);
    if (step === CALL) uses?.called.push(symbol);
    // A literal that is looked up by a computed key is a table, and has no methods of ours.
    if (step === ANY_MEMBER && symbol.unit.made === BUILTIN) return NOT_KNOWN;
    const result = this.contentOf(symbol);
    if (step === CALL && isFunction(symbol)) return result;
    // A decorator may have put any object in a function's place.
    if (isMember(step) && symbol.unit.decorators?.length && isFunction(symbol)) uses?.guesses.push(step);
    // A member of a method is one of what it returns: it is a getter.
    if (isFunction(symbol) && kind !== 'method') return NOT_KNOWN;
    return result.flatMap((held) => this.step(file, held, step, uses));
  }

  private stepFromObject(file: FileSymbols, object: Sym, step: string, uses: Uses | undefined): Value[] {
    const spreads = isMember(step) ? (object.members?.get(SPREAD) ?? []).filter((one) => this.mayGive(one, step)) : [];
    const found = [
      ...symbolsOf(object.members?.get(step)),
      ...spreads.flatMap((spread) => this.stepFromSymbol(file, spread, step, uses)),
    ];
    // A factory's object also has what is no unit.
    if (found.length === 0 && object.unit.id !== undefined && isMember(step)) uses?.guesses.push(step);
    else if (uses && (found.length === 0 || found.some((value) => this.borrows(value, object))))
      for (const part of symbolsOf([object, ...membersOf(object)])) this.takeWhole(part, uses, new Set());
    return found.length > 0 ? found : NOT_KNOWN;
  }

  /** Whether it is a function from elsewhere whose `this` becomes the object. */
  private borrows(value: Value, object: Sym): boolean {
    return symbolsAmong(this.held(value)).some(({ unit, owner }) => unit.usesReceiver && owner !== object);
  }

  /** Whether what is spread into an object may have the key. */
  private mayGive(spread: Sym, key: string): boolean {
    return this.contentOf(spread).some((value) => {
      const members = value.kind === 'symbol' && value.symbol.unit.kind === 'object' ? value.symbol.members : undefined;
      return !members || members.has(key) || members.has(SPREAD);
    });
  }

  private instanceOf(file: FileSymbols, named: Value, step: string): Value[] {
    return this.held(named).flatMap((value): Value[] => {
      if (value.kind === 'external') {
        const isPackages = value.name.includes('.') && !file.traits.library?.looseTypes?.test(value.name);
        return isPackages ? [{ kind: 'foreign', name: value.name }] : NOT_KNOWN;
      }
      if (value.kind !== 'symbol') return NOT_KNOWN;
      const { kind, required } = value.symbol.unit;
      if (kind === 'type' && !required) return this.contentOf(value.symbol);
      if ((kind !== 'class' && kind !== 'type') || this.hierarchy.isProtocol(value.symbol)) return NOT_KNOWN;
      return [{ kind: step === SUPER ? 'super' : 'instance', type: value.symbol }];
    });
  }

  private injected(token: Value, uses: Uses | undefined): Value[] {
    const providers = symbolsOf(this.providers.get(keyOf(token)));
    const [symbol] = symbolsAmong([token]);
    const isClass = symbol?.unit.kind === 'class';
    uses?.symbols.push(...symbolsAmong(isClass ? providers : [token, ...providers]));
    // Asking for a token takes nothing whole.
    if (uses) return [];
    const given: Value[] = isClass ? [{ kind: 'instance', type: symbol }, ...providers] : providers;
    return given.length > 0 ? given : NOT_KNOWN;
  }

  /** What a base stands for. One that is made by a call goes by that call's name. */
  private typesNamed(file: FileSymbols, term: Term): (Sym | string)[] {
    return this.valuesOf(file, term).flatMap((named) =>
      this.held(named).map((value) => {
        if (value.kind === 'symbol' && ['class', 'type'].includes(value.symbol.unit.kind)) return value.symbol;
        const made = named.kind === 'symbol' ? named.symbol.unit.made : undefined;
        return value.kind === 'external' ? value.name : dottedName(made ?? term);
      }),
    );
  }

  typeOf(file: FileSymbols, term: Term | undefined): Value[] {
    const values = term === undefined ? [] : this.valuesOf(file, term).flatMap((value) => this.held(value));
    return values.length > 0 ? values : NOT_KNOWN;
  }
}

/** Whether calling a package's export gives an object of the package, and not one that stands for ours. */
function makesOwnObject({ traits: { library } }: FileSymbols, name: string): boolean {
  return (/\.[A-Z]\w*$/.test(name) && !library?.looseTypes?.test(name)) || library?.makers?.test(name) === true;
}

function keyOf(value: Value): unknown {
  if (value.kind === 'symbol') return value.symbol.unit.text ?? value.symbol;
  return value.kind === 'text' ? value.text : value.kind === 'external' ? `@${value.name}` : undefined;
}
