import type { ClassExpression, Expression, ImportBinding, Parameter, Statement } from '../syntax/summary.js';
import type { Traits } from '../syntax/traits.js';
import type { Machine, Models } from './machine.js';
import type { Module, Scope } from './scope.js';
import type { Behaviour, Class, Dictionary, Invocation, List, Table, Value } from './values.js';

/** What a language's code does when it runs. The evaluator asks here, and never which language it has. */
export interface Semantics extends Traits {
  /** What a function gives that returns no value. */
  nothing: null | undefined;
  /** What reading a member gives that is not there. */
  missingMember: Value;
  /** Whether an empty list or dictionary fails a test. */
  emptyIsFalse: boolean;
  /** By dotted name. Globals are below `globals`. */
  models(machine: Machine): Models;
  /** The members that text, lists and dictionaries are born with. Undefined for any other. */
  builtinMember(machine: Machine, receiver: Value, name: string): Value;
  /** A promise is its value here, so every value has these. */
  promiseMethods?: ReadonlyMap<string, Behaviour>;
  bindArguments(machine: Machine, parameters: readonly Parameter[], call: Invocation, scope: Scope): void;
  /** Where a stated type is binding: what it makes of a variable's value, which is ABSENT if none is given. */
  withType?(machine: Machine, value: Value, type: Expression, scope: Scope): Value;
  /** What a loop over a dictionary yields. */
  iterate(machine: Machine, dictionary: Dictionary): List;
  /** `==`, or a stricter test, on known values that are not the very same. */
  equals(a: Value, b: Value, loosely: boolean): Value;
  /** Operators beyond arithmetic and joining text. */
  operate?(machine: Machine, operator: string, a: Value, b: Value): Value;
  /** Carries out `left OP= right` by changing `left` itself. False where the variable gets a new value. */
  updateInPlace?(machine: Machine, operator: string, left: Value, right: Value): boolean;
  classes: ClassSemantics;
  modules: ModuleSemantics;
}

export interface ClassSemantics {
  /** Fills a new class from its body. `scope` is the body's own. */
  define(machine: Machine, type: Class, node: ClassExpression, scope: Scope): void;
  /** What calling a class does, where that is not to run a constructor. */
  instantiate?: (machine: Machine, type: Class, call: Invocation) => Value;
  /** What reading an object's own field gives, where that is not simply what was stored. */
  readField?(object: Table, value: Value): Value;
  /** The tables in which a class keeps what it, or its objects, inherit. */
  holders(type: Class, isStatic: boolean): Table[];
  /** A member of the class itself that no table holds. */
  specialMember?(ancestors: readonly Value[], name: string): Value;
  /** An inherited member that is no getter, as seen through `receiver`. */
  bindMethod(machine: Machine, member: Value, receiver: Table): Value;
  constructorName: string;
  constructorOf(type: Class): Value;
  /** Runs the initialisers of one class's fields. */
  initialiseFields?(machine: Machine, type: Class, self: Table): void;
  /** Runs when no class has a constructor. */
  initialiseByDefault?(machine: Machine, self: Table, call: Invocation): void;
  /** The method that makes an object callable. */
  callMethod?: string;
  /** Whether a decorator from a file that is not loaded yet may wait until its result matters. */
  decoratorsMayWait: boolean;
}

export interface ModuleSemantics {
  /** Whether imports and exports run before a module's other statements. */
  hoistsImports: boolean;
  /** The names that a module is born with. */
  variables(machine: Machine, module: Module): Record<string, Value>;
  /** The statements to run, where `variables` has declared the rest. */
  start?(machine: Machine, module: Module, body: readonly Statement[]): Statement[];
  /** Where several files share one scope: that of the file which declares a name. */
  holderOf?(machine: Machine, module: Module, name: string): Scope | undefined;
  /** Whether its functions may be on the way to the routes, though its text does not look so. */
  leadsToRouting?(machine: Machine, module: Module): boolean;
  /** A name that no scope holds and that is not built in, or ABSENT. */
  freeVariable(machine: Machine, module: Module, name: string): Value;
  /** These two are asked of a module that has been started. */
  exportOf(machine: Machine, module: Module, name: string): Value;
  ownNames(machine: Machine, module: Module): Value[];
  /** What else an import runs. */
  onStarImport?(machine: Machine, source: Module): void;
  onImport?(machine: Machine, source: Module, binding: ImportBinding, importer: Module): void;
}
