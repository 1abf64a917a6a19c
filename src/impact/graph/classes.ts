import { extend, INSTANCE } from '../../source/symbols/terms.js';
import { getOrCreate, unique } from '../../support/collections.js';
import { membersOf, type Sym } from './symbols.js';

const ABSTRACT_BASE = /(^|\.)(object|ABC|Generic|Protocol)$/;

/** Who inherits from whom, and who says that it fits an interface. What is not ours is known by its dotted name. */
export class Hierarchy {
  private readonly bases = new Map<Sym, Sym[]>();
  private readonly foreignBases = new Map<Sym, string[]>();
  private readonly heirs = new Map<Sym | string, Sym[]>();
  private readonly lineages = new Map<Sym, Sym[]>();
  private readonly standIns = new Map<Sym, boolean>();
  private readonly families = new Map<Sym | string, Sym[]>();

  add(type: Sym, base: Sym | string): void {
    if (typeof base === 'string') getOrCreate(this.foreignBases, type, () => []).push(base);
    else getOrCreate(this.bases, type, () => []).push(base);
    this.addFitting(type, base);
  }

  /** Its objects can stand where the other type is named, and inherit nothing from it. */
  addFitting(type: Sym, other: Sym | string): void {
    this.lineages.clear();
    this.families.clear();
    this.standIns.clear();
    getOrCreate(this.heirs, other, () => []).push(type);
  }

  /** Nearest first, starting with itself. */
  lineage(type: Sym): Sym[] {
    return getOrCreate(this.lineages, type, () => closure([type], this.bases));
  }

  /** Starting with itself, if it is ours. */
  descendants(type: Sym | string): Sym[] {
    return closure(typeof type === 'string' ? (this.heirs.get(type) ?? []) : [type], this.heirs);
  }

  /** The classes whose members an instance of `type`, or of a subclass, may have. */
  relatives(type: Sym | string): Sym[] {
    return getOrCreate(this.families, type, () =>
      unique(this.descendants(type).flatMap((other) => this.lineage(other))),
    );
  }

  members(classes: readonly Sym[], name: string): Sym[] {
    return classes.flatMap((type) => type.members?.get(name) ?? []);
  }

  /** Its own and inherited members. */
  allMembers(type: Sym): Sym[] {
    return this.lineage(type).flatMap(membersOf);
  }

  declares(type: Sym, name: string): boolean {
    return this.lineage(type).some(({ members }) => members?.has(name));
  }

  /** Whether a class has all that an interface requires, or may inherit it from a package. */
  fits(type: Sym, shape: Sym): boolean {
    const required = this.lineage(shape).flatMap(({ unit }) => unit.required ?? []);
    return this.foreignBasesOf(type).length > 0 || required.every((name) => this.declares(type, name));
  }

  foreignBasesOf(type: Sym): string[] {
    return this.lineage(type).flatMap((ancestor) => this.foreignBases.get(ancestor) ?? []);
  }

  /** Any class with the right methods satisfies it. */
  isProtocol(type: Sym): boolean {
    return this.foreignBases.get(type)?.some((name) => name.endsWith('Protocol')) ?? false;
  }

  /** A class that no package knows how to build from data: in an annotation it is only a type. */
  isPlain(type: Sym): boolean {
    const isModel = ({ unit, members }: Sym): boolean =>
      unit.decorators !== undefined || members?.has('__get_pydantic_core_schema__') === true;
    return (
      type.unit.kind === 'class' &&
      !this.lineage(type).some(isModel) &&
      this.foreignBasesOf(type).every((name) => ABSTRACT_BASE.test(name))
    );
  }

  /** Whether a package fills its fields from data, or from another object. */
  isSchema(type: Sym): boolean {
    const { schemaBases } = type.file.traits.library ?? {};
    return this.foreignBasesOf(type).some((base) => schemaBases?.test(base));
  }

  isEnumWithMethods(type: Sym): boolean {
    const { enumBases } = type.file.traits.library ?? {};
    const isEnum = this.foreignBasesOf(type).some((base) => enumBases?.test(base));
    return isEnum && this.allMembers(type).some(({ unit }) => unit.kind === 'method');
  }

  /** Whether making, entering or awaiting an object of the class may give one of another. */
  mayStandForOther(type: Sym): boolean {
    const { standIns } = type.file.traits.library ?? {};
    const givesOwn = ({ unit, owner }: Sym): boolean => unit.type === extend(owner?.unit.name ?? '', INSTANCE);
    return getOrCreate(this.standIns, type, () =>
      this.allMembers(type).some((member) => standIns?.test(member.name) && !givesOwn(member)),
    );
  }

  /** Whether a database gives its objects. */
  isStored(type: Sym): boolean {
    const { storedBases } = type.file.traits.library ?? {};
    const isRow = (heir: Sym): boolean => this.foreignBasesOf(heir).some((name) => storedBases?.test(name));
    return this.descendants(type).some(isRow);
  }

  /** Whether code of a package may call this method on a subclass of its class. */
  mayOverride(type: Sym, method: string): boolean {
    const passive = type.file.traits.library?.passiveBases ?? [];
    return this.foreignBasesOf(type).some((base) => {
      const known = passive.find(({ names }) => names.test(base));
      return !known || known.hooks?.test(method);
    });
  }
}

function closure(starts: readonly Sym[], next: ReadonlyMap<Sym | string, Sym[]>): Sym[] {
  const found = new Set(starts);
  for (const type of found) for (const other of next.get(type) ?? []) found.add(other);
  return [...found];
}
