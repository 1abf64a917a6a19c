import { ANY_MEMBER, CALL, isMember, ITEM, KEPT, stepsOf, SUBCLASSES } from '../../source/symbols/terms.js';
import type { Hierarchy } from './classes.js';
import type { Linker } from './linker.js';
import { symbolsOf } from './names.js';
import { identityOf, membersOf, type FileSymbols, type Sym } from './symbols.js';
import type { Uses } from './uses.js';
import { isFunction, isVariable, NOT_KNOWN, SEALED, symbolsAmong, type Value } from './values.js';

/** Where a step leads from a class, an interface or one of their objects, given inheritance and overriding. */
export class ClassMembers {
  private readonly expanding = new Set<Sym>();

  constructor(
    private readonly linker: Linker,
    private readonly hierarchy: Hierarchy,
  ) {}

  ofClass(type: Sym, step: string, uses: Uses | undefined): Value[] {
    if (step === ITEM && type.file.traits.indexing === 'item') return symbolsOf([type]);
    // A package's class method, such as `model_validate`, may build any subclass.
    const isInherited = step !== CALL && !this.hierarchy.declares(type, step);
    // `new Logger(Pets.name)` reads the class's name, and makes no object of it.
    if (isInherited && type.file.traits.library?.bookkeeping?.test(step)) return NOT_KNOWN;
    if (isInherited) this.useSubclasses({ kind: 'symbol', symbol: type }, uses);
    if (step !== CALL) {
      const members = this.among(type, this.hierarchy.lineage(type), step, uses, false);
      // A base's factory makes an object of the class that it is called on.
      if (!type.members?.has(step) && symbolsAmong(members).some(isFunction)) noteMade(type, uses);
      const isConstant = symbolsAmong(members).some(isVariable) && this.hierarchy.isEnumWithMethods(type);
      if (!isConstant) return members;
      uses?.symbols.push(...this.hierarchy.allMembers(type).filter(({ unit }) => unit.implicit));
      return [...members, { kind: 'instance', type }];
    }
    uses?.made.push(type);
    uses?.called.push(type);
    if (this.hierarchy.foreignBasesOf(type).length > 0) uses?.loose.push(type);
    return [{ kind: 'instance', type }];
  }

  ofInstance(type: Sym, step: string, uses: Uses | undefined): Value[] {
    const relatives = this.hierarchy.relatives(type);
    const foreignBases = this.hierarchy.foreignBasesOf(type);
    if (this.hierarchy.members(relatives, step === CALL ? '__call__' : step).length === 0) {
      if (foreignBases.some((base) => isSealed(type.file, base, step))) return SEALED;
      // What cannot be called as an object is the class itself, as in `new this()` and `cls()`.
      if (step === CALL) noteMade(type, uses);
    }
    const classes = this.isSchemaField(type, step) ? this.hierarchy.lineage(type) : relatives;
    const members = this.among(type, classes, step, uses);
    if (!isMember(step) || !this.hierarchy.mayStandForOther(type)) return members;
    uses?.guesses.push(step);
    return [...members, ...NOT_KNOWN];
  }

  /** Those that say that they fit an interface are known. Of all others, those count that have its members. */
  ofInterface(shape: Sym, step: string, uses: Uses | undefined): Value[] {
    const lineage = this.hierarchy.lineage(shape);
    const isRequired = lineage.some(({ unit }) => unit.required?.includes(step));
    uses?.guesses.push(isRequired ? `${step} ${identityOf(shape)}` : step);
    const stated = lineage.flatMap(({ file, unit }) =>
      (unit.fields ?? []).flatMap(([name, term]) => (name === step ? this.linker.typeOf(file, term) : [])),
    );
    const declared = this.hierarchy.members(this.hierarchy.relatives(shape), step);
    return [...symbolsOf(declared), ...(stated.length > 0 ? stated : NOT_KNOWN)];
  }

  ofSuper(type: Sym, step: string, uses: Uses | undefined): Value[] {
    const below = this.hierarchy.descendants(type);
    const above = this.hierarchy.relatives(type).filter((other) => !below.includes(other));
    return this.among(type, above, step, uses, false);
  }

  /** An object of a package's class has our members only where a class of ours extends that one. */
  ofForeign(file: FileSymbols, name: string, step: string): Value[] {
    const ours = symbolsOf(this.hierarchy.members(this.hierarchy.relatives(name), step));
    return [...ours, ...(isSealed(file, name, step) ? SEALED : NOT_KNOWN)];
  }

  useSubclasses(value: Value, uses: Uses | undefined): Value[] {
    if (value.kind === 'text') return [value];
    if (value.kind !== 'symbol' || !uses || this.expanding.has(value.symbol)) return [];
    const { symbol } = value;
    const built = this.hierarchy.descendants(symbol).filter((type) => !this.hierarchy.isPlain(type));
    const classes = built.filter(({ unit }) => unit.kind === 'class');
    uses.symbols.push(...built);
    uses.made.push(...classes);
    uses.loose.push(...classes);
    // A variable in an annotation is an alias of the types that it names.
    this.expanding.add(symbol);
    for (const term of symbol.unit.kind === 'value' ? symbol.unit.refs : [])
      this.linker.valuesOf(symbol.file, [...stepsOf(term).filter((step) => step !== KEPT), SUBCLASSES], uses);
    this.expanding.delete(symbol);
    return [];
  }

  /** Such a field holds data. How a subclass declares it anew counts where an object of that subclass is made. */
  private isSchemaField(type: Sym, name: string): boolean {
    const declared = this.hierarchy.members(this.hierarchy.relatives(type), name);
    const areBare = declared.length > 1 && declared.every(({ unit }) => unit.bare);
    return areBare && this.hierarchy.declares(type, name) && this.hierarchy.isSchema(type);
  }

  private among(type: Sym, classes: Sym[], step: string, uses: Uses | undefined, mayGuess = true): Value[] {
    if (step === ANY_MEMBER) {
      const hasLooseHeirs = mayGuess && this.hierarchy.foreignBasesOf(type).length > 0;
      if (hasLooseHeirs) uses?.guesses.push(`${ANY_MEMBER} ${identityOf(type)}`);
      const members = symbolsOf((hasLooseHeirs ? this.hierarchy.lineage(type) : classes).flatMap(membersOf));
      for (const member of uses ? members : []) this.linker.takeWhole(member, uses as Uses, new Set());
      if (uses) uses.isOpen = true;
      return NOT_KNOWN;
    }
    const { constructors } = type.file.traits.library ?? {};
    const found =
      step === CALL && !mayGuess
        ? classes.flatMap(membersOf).filter(({ name }) => constructors?.test(name))
        : this.hierarchy.members(classes, step === CALL ? '__call__' : step);
    if (step === CALL) uses?.symbols.push(...found);
    if (step === CALL) uses?.called.push(...found);
    else if (found.length > 0) return symbolsOf(found);
    else uses?.symbols.push(type);
    // The object may be of another class after all: narrowed by a test, or made to fit.
    if (mayGuess && isMember(step)) uses?.guesses.push(step);
    return NOT_KNOWN;
  }
}

/** An object is made, and we do not follow where it goes. */
function noteMade(type: Sym, uses: Uses | undefined): void {
  uses?.made.push(type);
  uses?.loose.push(type);
}

function isSealed(file: FileSymbols, type: string, member: string): boolean {
  return file.traits.library?.sealed?.some(({ types, members }) => types.test(type) && members.test(member)) === true;
}
