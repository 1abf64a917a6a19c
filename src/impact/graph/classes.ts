import { getOrCreate, unique } from '../../support/collections.js';
import type { Term } from '../../source/symbols/terms.js';
import type { Sym } from './symbols.js';

/** Bases that call none of a subclass's ordinary methods. */
const INERT_BASE =
  /(^|\.)(object|ABC|Generic|Protocol|\w*Enum|Flag|NamedTuple|TypedDict|\w*Error|\w*Exception|\w*Warning|str|int)$/;
const ABSTRACT_BASE = /(^|\.)(object|ABC|Generic|Protocol)$/;
/** Pydantic calls only methods with names of its own. */
const MODEL_BASE = /^pydantic\w*\./;
const MODEL_HOOK = /^(model_|settings_)/;

/** Who inherits from whom. A base that is not ours is known by its name. */
export class Hierarchy {
  private readonly bases = new Map<Sym, Sym[]>();
  private readonly subclasses = new Map<Sym, Sym[]>();
  private readonly foreignBases = new Map<Sym, string[]>();
  private readonly fields = new Map<Sym, Map<string, Term>>();
  private readonly lineages = new Map<Sym, Sym[]>();
  private readonly families = new Map<Sym, Sym[]>();

  add(type: Sym, base: Sym | string): void {
    this.lineages.clear();
    this.families.clear();
    if (typeof base === 'string') return void getOrCreate(this.foreignBases, type, () => []).push(base);
    getOrCreate(this.bases, type, () => []).push(base);
    getOrCreate(this.subclasses, base, () => []).push(type);
  }

  /** Nearest first, starting with itself. */
  lineage(type: Sym): Sym[] {
    return getOrCreate(this.lineages, type, () => closure(type, this.bases));
  }

  /** Starting with itself. */
  descendants(type: Sym): Sym[] {
    return closure(type, this.subclasses);
  }

  /** The classes whose members an instance of `type`, or of a subclass, may have. */
  relatives(type: Sym): Sym[] {
    return getOrCreate(this.families, type, () =>
      unique(this.descendants(type).flatMap((other) => this.lineage(other))),
    );
  }

  methods(classes: readonly Sym[], name: string): Sym[] {
    return classes.flatMap((type) => type.members?.get(name) ?? []);
  }

  declares(type: Sym, name: string): boolean {
    const lineage = this.lineage(type);
    return this.methods(lineage, name).length + this.fieldTypes(lineage, name).length > 0;
  }

  /** What a field holds, and the class that says so. */
  fieldTypes(classes: readonly Sym[], name: string): [Sym, Term][] {
    const found: [Sym, Term][] = [];
    for (const type of classes) {
      const term = getOrCreate(this.fields, type, () => new Map(type.unit.fields)).get(name);
      if (term !== undefined) found.push([type, term]);
    }
    return found;
  }

  /** Any class with the right methods satisfies it. */
  isProtocol(type: Sym): boolean {
    return this.foreignBases.get(type)?.some((name) => name.endsWith('Protocol')) ?? false;
  }

  /** A class that no package knows how to build from data: in an annotation it is only a type. */
  isPlain(type: Sym): boolean {
    const isModel = (ancestor: Sym): boolean =>
      ancestor.unit.decorators !== undefined ||
      ancestor.members?.has('__get_pydantic_core_schema__') === true ||
      (this.foreignBases.get(ancestor) ?? []).some((name) => !ABSTRACT_BASE.test(name));
    return type.unit.kind === 'class' && !this.lineage(type).some(isModel);
  }

  /** Whether code of a package may call this method on a subclass of its class. */
  mayOverride(type: Sym, method: string): boolean {
    const foreign = this.lineage(type).flatMap((ancestor) => this.foreignBases.get(ancestor) ?? []);
    return foreign.some((name) => (MODEL_BASE.test(name) ? MODEL_HOOK.test(method) : !INERT_BASE.test(name)));
  }
}

function closure(start: Sym, next: ReadonlyMap<Sym, Sym[]>): Sym[] {
  const found = new Set([start]);
  for (const type of found) for (const other of next.get(type) ?? []) found.add(other);
  return [...found];
}
