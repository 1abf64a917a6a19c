import type { Tree } from '../../repo/tree.js';
import type { CodeRange, Unresolved } from '../../routes/table.js';
import type { Place } from '../../support/position.js';
import type { Resolver } from '../syntax/linkage.js';
import type { ModuleSummary } from '../syntax/summary.js';
import { Branches, type Guard, type Truth } from './branches.js';
import { invoke } from './calls.js';
import { choose, isConcrete } from './choices.js';
import { Effort, LIMITS } from './effort.js';
import { unknownAfter } from './failures.js';
import { Loader } from './loader.js';
import { getMember } from './members.js';
import { Registries } from './registries.js';
import type { Module } from './scope.js';
import type { Semantics } from './semantics.js';
import {
  Choice,
  Deferred,
  Dictionary,
  External,
  isOpaque,
  isPrimitive,
  List,
  Native,
  Table,
  tick,
  UNKNOWN,
  type Behaviour,
  type Closure,
  type Invocation,
  type Unknown,
  type Value,
} from './values.js';

/** Modelled names, such as `os.getenv` and `express.Router`. */
export type Models = Record<string, Behaviour | Exclude<Value, undefined>>;

/** One model for all the names that a pattern matches. */
export interface ModelPattern {
  names: RegExp;
  model(name: string): Value;
}

export interface Environment {
  tree: Tree;
  summaryOf(file: string): ModuleSummary | undefined;
  resolver: Resolver;
  semantics: Semantics;
  /** The folder that relative paths start from. */
  workingDirectory: string;
  /** Values that the config supplies, by the name of an environment variable or the text of an expression. */
  settings: ReadonlyMap<string, string | number | boolean>;
  /** The text of the files of these names in the folders above the entry, nearest first. */
  manifests(names: readonly string[]): string[];
  /** Whether a file looks as if running it could touch a router. The others run only when their values matter. */
  runsEagerly(file: string): boolean;
  /** Whether a call must be followed at once and to its end, because an earlier run found a router behind it. */
  insistsOn(site: CodeRange): boolean;
  /** How much has been done to routers so far. */
  progress(): number;
  /** Told of each call into code that we cannot see. It may know the call's result. */
  onForeignCall(callee: Unknown | External, name: string | undefined, call: Invocation): Value;
  /** Told when a value is put where we cannot read it back. */
  onEscape(value: Value): void;
  /** Told when an object is bound to a variable. */
  onNamed(value: Table, name: string): void;
  /** Runs the last round that we follow of a loop which may well go on. */
  onLastRound<T>(place: Place, run: () => T): T;
}

export interface Task {
  run: () => void;
  callback?: Closure;
  args?: Value[];
  self?: Value;
}

/** A call that was put off or left out. */
export interface SkippedCall {
  site: CodeRange;
  given: Value[];
  at: number;
  /** Forcing it makes the call after all. */
  result: Deferred;
}

export interface Frame {
  closure: Closure;
  call: Invocation;
  guard?: Guard;
}

/** The state of one abstract run of a program, and the operations that models build on. */
export class Machine {
  readonly branches = new Branches();
  readonly effort = new Effort(() => this.environment.progress());
  readonly loader = new Loader(this);
  readonly registries = new Registries();
  readonly skippedCalls: SkippedCall[] = [];
  readonly unresolved: Unresolved[] = [];
  /** Deferred calls, and functions handed to code that we cannot see, in the order met. */
  readonly postponed: (Task & { isDetour: boolean; done?: boolean })[] = [];
  stack: Frame[] = [];
  /** The statement being run. */
  place: CodeRange = { file: '', line: 1, endLine: 1 };
  /** Whether the expression being evaluated is a decorator. */
  isDecorating = false;
  readonly semantics: Semantics;
  private readonly models = new Map<string, Value>();
  private readonly patterns: ModelPattern[] = [];

  constructor(readonly environment: Environment) {
    this.semantics = environment.semantics;
    this.addModels(this.semantics.models(this));
  }

  addModels(models: Models): void {
    for (const [name, model] of Object.entries(models)) {
      const value = typeof model === 'function' ? new Native(model) : model;
      if (value instanceof Table)
        value.missing ??= (member) => (member === 'default' ? value : this.external(`${name}.${member}`));
      this.models.set(name, value);
    }
  }

  addPatterns(patterns: readonly ModelPattern[]): void {
    this.patterns.push(...patterns);
  }

  hasModel(name: string): boolean {
    return this.models.has(name);
  }

  /** What a name from outside the repository stands for. */
  external(name: string, from?: External): Value {
    if (this.models.has(name)) return this.models.get(name);
    const pattern = this.patterns.find(({ names }) => names.test(name));
    if (!pattern) return new External(name, from);
    this.addModels({ [name]: pattern.model(name) ?? UNKNOWN });
    return this.models.get(name);
  }

  spend(steps = 1): void {
    this.effort.spend(steps);
  }

  report({ file, line }: Place, message: string): void {
    this.unresolved.push({ file, line, message });
  }

  postpone(task: Task): void {
    this.postponed.push({ ...task, isDetour: this.effort.isDetour });
  }

  /** Computes later, under the guards of now. */
  defer(compute: () => Value, cheap = false): Deferred {
    const { guard } = this.branches;
    return new Deferred(
      this.effort.later(() => this.branches.under(guard, compute), this.stack.length === 0),
      cheap,
    );
  }

  /** Puts a call off. `given` is the function or its object, and then all else that the call names. */
  deferCall(site: CodeRange, given: Value[], run: () => Value): Deferred {
    const result = this.defer(run);
    this.skippedCalls.push({ site, given, at: tick(), result });
    return result;
  }

  /** Puts off reading something from a module, or from another value that is waiting for one. */
  deferReading(source: Module | Deferred, read: () => Value, cheap = false): Deferred {
    return Object.assign(this.defer(read, cheap), { source: source instanceof Deferred ? source.source : source });
  }

  force(value: Value): Value {
    if (!(value instanceof Deferred)) return value;
    if (value.state === 'running') return UNKNOWN;
    if (value.state === 'waiting') {
      value.state = 'running';
      const from = tick();
      try {
        value.value = this.force(value.compute());
      } catch (error) {
        value.value = unknownAfter(error);
      }
      value.ran = { from, to: tick() };
      // An import in a cycle may be asked for before its module has defined it.
      value.state = value.cheap && !isConcrete(value.value) ? 'waiting' : 'done';
    }
    return value.value;
  }

  /** Forces a value only where that loads nothing. */
  peek(value: Value): Value {
    let current = value;
    while (current instanceof Deferred && current.state !== 'running' && (current.cheap || current.state === 'done')) {
      if (current.state === 'done') return current.value;
      const waiting = current;
      waiting.state = 'running';
      current = waiting.compute();
      waiting.state = 'waiting';
    }
    return current;
  }

  /** Applies `use` to each value that this may be. The default comes last, so that its effects stand. */
  across(value: Value, use: (option: Value) => Value, enclosing?: readonly Choice[]): Value {
    const forced = this.force(value);
    if (!(forced instanceof Choice)) return use(forced);
    // An import in a cycle can be an option of the very variable that it names.
    if (enclosing?.includes(forced)) return UNKNOWN;
    const inner = [...(enclosing ?? []), forced];
    const rivals = forced.options.filter(isConcrete).length > 1;
    const results = forced.options.toReversed().map((option) => {
      if (!rivals) return this.across(option, use, inner);
      const byDefault = forced.hasDefault ? option === forced.options[0] : undefined;
      return this.branches.inside({ byDefault }, true, () => this.across(option, use, inner));
    });
    return choose(results.reverse(), forced.hasDefault);
  }

  /** The value under the default settings; unknown when there is no single one. */
  byDefault(value: Value): Value {
    let current = this.force(value);
    for (let depth = 0; current instanceof Choice; depth++) {
      if (!current.hasDefault || depth > LIMITS.recursion) return current.options.find(isOpaque) ?? UNKNOWN;
      current = this.force(current.options[0]);
    }
    return current;
  }

  /** Asks a yes-or-no question of every value that this may be. */
  decide(value: Value, question: (option: Value) => boolean | undefined): Truth {
    if (this.effort.isGlancing && this.peek(value) instanceof Deferred) return {};
    const answer = this.across(value, (option) => (isOpaque(option) ? UNKNOWN : (question(option) ?? UNKNOWN)));
    if (typeof answer === 'boolean') return answer;
    const byDefault = this.byDefault(answer);
    return typeof byDefault === 'boolean' ? { byDefault } : {};
  }

  test(value: Value): Truth {
    return this.decide(value, (option) => this.isTruthy(option));
  }

  isTruthy(value: Value): boolean | undefined {
    if (isOpaque(value) || value instanceof Choice || value instanceof Deferred) return undefined;
    if (isPrimitive(value)) return Boolean(value);
    if (!this.semantics.emptyIsFalse || !(value instanceof List || value instanceof Dictionary)) return true;
    const items = value instanceof List ? value.items : [...value.entries.values()];
    if (items.some((item) => !(item instanceof Choice))) return true;
    return items.length > 0 || value.open ? undefined : false;
  }

  get(object: Value, name: string): Value {
    return getMember(this, object, name);
  }

  /** Calls a function from a model, at the place of the call that the model is answering. */
  call(callee: Value, args: Value[], { site }: Pick<Invocation, 'site'>, self?: Value): Value {
    return invoke(this, callee, { args, site, self });
  }
}
