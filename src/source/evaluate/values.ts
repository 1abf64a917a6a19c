import type { CodeRange } from '../../routes/table.js';
import type { Call, ClassExpression, FunctionExpression } from '../syntax/summary.js';
import type { Machine } from './machine.js';
import type { Module, Scope } from './scope.js';

export type Primitive = string | number | boolean | null | undefined;

export type Value = Primitive | Unknown | External | Choice | Deferred | List | Table | Regex | Module;

let clock = 0;

/** Orders creations and branches, so that a branch can tell its own objects from those that it found. */
export function tick(): number {
  return ++clock;
}

/** From one tick to another. */
export interface Period {
  from: number;
  to: number;
}

/** Something was added at one tick to what was made at another. */
export interface Change {
  born: number;
  at: number;
}

export class Unknown {
  readonly kind = 'unknown';

  constructor(
    /** The expression that could not be worked out, for messages. */
    readonly cause?: string,
    /** It may be the user's own code, which we lost track of, and so may hold routes. */
    readonly lost = false,
    /** Where it is an unknown item of a known collection: the items. */
    readonly candidates: readonly Value[] = [],
  ) {}
}

export const UNKNOWN = new Unknown();

/** An option of a Choice: the variable, key or list item is not there. */
export const ABSENT = new Unknown();

/** Something from an installed package that has no model: `helmet`, `helmet()`, `z.string().default`. */
export class External {
  readonly kind = 'external';

  constructor(
    readonly name: string,
    /** What it is a member or a call of. */
    readonly from?: External,
    readonly call?: Invocation,
    /** The project's class or object that inherits it. */
    readonly heir?: Table,
  ) {}
}

/** One of several values. With `hasDefault`, the first is the one under the default settings. */
export class Choice {
  readonly kind = 'choice';

  constructor(
    readonly options: readonly Value[],
    readonly hasDefault: boolean,
  ) {}
}

/** Not computed until it matters: an import, or a call into a module that does not look as if it had routes. */
export class Deferred {
  readonly kind = 'deferred';
  state: 'waiting' | 'running' | 'done' = 'waiting';
  value: Value;
  ran?: Period;
  /** The module that it is read from. Once that has run, forcing it does nothing else. */
  source?: Module;

  constructor(
    readonly compute: () => Value,
    /** Forcing it loads nothing, so there is no point in deferring what depends on it. */
    readonly cheap = false,
  ) {}
}

export class Regex {
  readonly kind = 'regex';

  constructor(
    readonly source: string,
    readonly flags: string,
  ) {}
}

/** Arrays, lists, tuples and sets. */
export class List {
  readonly kind = 'list';
  readonly born = tick();
  /** Of a named tuple. */
  fields?: string[];

  constructor(
    public items: Value[] = [],
    /** There may be more items than we know. */
    public open = false,
  ) {}
}

/** Whatever can be written to by key. */
export interface Cells {
  readonly entries: Map<Value, Value>;
  readonly born: number;
}

/** An object. Functions and classes are objects too. */
export class Table implements Cells {
  readonly entries: Map<Value, Value>;
  readonly born = tick();
  /** There may be more keys than we know. */
  open = false;
  type?: Class;
  prototype?: Table;
  /** Answers for the keys that it lacks. */
  missing?: (name: string) => Value;
  /** What a framework model keeps behind this object. Calls that are handed such an object are never deferred. */
  host?: object;

  constructor(entries: Iterable<readonly [Value, Value]> = []) {
    this.entries = new Map(entries);
  }
}

/** A Python dict or a JavaScript Map: its keys are items, not attributes. */
export class Dictionary extends Table {
  /** Of a subclass of dict. */
  attributes?: Table;
}

export class Closure extends Table {
  /** The function that it was made around, as `asyncHandler(handler)` does. */
  wraps?: Value;
  /** How Python's class machinery binds it. */
  binding?: 'static' | 'class' | 'getter';

  constructor(
    readonly node: FunctionExpression,
    readonly scope: Scope,
    /** The class that `super` starts from. */
    readonly owner?: Class,
  ) {
    super();
    if (node.getter) this.binding = 'getter';
    scope.module.meet(node, scope);
  }
}

export interface Invocation {
  self?: Value;
  args: Value[];
  keywords?: Map<string, Value>;
  /** Something unknown was spread into the arguments. */
  open?: boolean;
  isNew?: boolean;
  /** Nobody keeps its result. */
  discarded?: boolean;
  /** The call as it is written. A model that calls on may pass it along. */
  node?: Call;
  site: CodeRange;
}

export type Behaviour = (call: Invocation, machine: Machine) => Value;

/** A function of the language, of a library or of a framework, as we model it. */
export class Native extends Table {
  constructor(readonly behaviour: Behaviour) {
    super();
  }
}

export class Bound extends Table {
  constructor(
    readonly target: Value,
    readonly self: Value,
    readonly args: Value[] = [],
    readonly keywords?: Map<string, Value>,
  ) {
    super();
  }
}

/** Its own entries are the static members; in Python, all of them. */
export class Class extends Table {
  /** What instances inherit. */
  readonly members = new Table();
  bases: Value[] = [];
  readonly subclasses: Class[] = [];
  source?: { node: ClassExpression; scope: Scope };
  /** The constructor of a modelled class. */
  initialise?: (self: Table, call: Invocation, machine: Machine) => void;
  /** Its fields' values are defaults that the environment can override. */
  holdsSettings = false;

  constructor(readonly name: string) {
    super();
  }
}

export function isPrimitive(value: Value): value is Primitive {
  return typeof value !== 'object' || value === null;
}

export function isNullish(value: Value): value is null | undefined {
  return value === undefined || value === null;
}

export function isOpaque(value: Value): value is Unknown | External {
  return value instanceof Unknown || value instanceof External;
}

export function isExternal(value: Value, name: string): boolean {
  return value instanceof External && value.name === name;
}

export function isFunction(value: Value): value is Closure | Bound | Native {
  return value instanceof Closure || value instanceof Bound || value instanceof Native;
}

export function record(fields: Record<string, Value>): Table {
  return new Table(Object.entries(fields));
}

/** An object whose methods are modelled. */
export function withMethods(methods: Record<string, Behaviour>, target = new Table()): Table {
  for (const [name, behaviour] of Object.entries(methods)) target.entries.set(name, new Native(behaviour));
  return target;
}

/** The unknown result of an operation on `value`, which keeps its cause. */
export function unknownFrom(...values: Value[]): Unknown {
  const source = values.find((value) => isOpaque(value) && value !== UNKNOWN && value !== ABSENT);
  if (source instanceof External) return new Unknown(source.name);
  return source instanceof Unknown ? source : UNKNOWN;
}
