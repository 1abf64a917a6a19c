import type { Expression, ModuleSummary, Statement } from '../syntax/summary.js';
import type { Traits } from '../syntax/traits.js';

/** What the symbol graph needs to know of a language. */
export interface SymbolRules extends Traits {
  /** Types whose objects hold none of the user's methods, by name, and the module that may also offer them. */
  builtinTypes: { names: ReadonlySet<string>; module?: string };
  /** Methods that the language calls, without anyone naming them. */
  implicitMethods: RegExp;
  /** Whether calling this loads the module that the first argument names. */
  loadsModule(callee: Expression): boolean;
  /** The function that reads a member by its name. */
  memberFunction?: string;
  /** A variable that only lists the module's exports. */
  exportList?: string;
  /** An assignment that exports, as the declaration that it amounts to. */
  assignedExport?(statement: Statement): (Statement & { kind: 'declare' }) | undefined;
  /** Whether the expression is the object that the file itself exports. */
  isOwnExports?(node: Expression): boolean;
  /** A file sees the declarations of all files in its folder, and importing the folder gives them all. */
  folderScope?: true;
  /** A type fits an interface without saying so. */
  implicitInterfaces?: true;
  /** The file with its methods inside classes, where the language declares them apart. */
  arrange?(summary: ModuleSummary): ModuleSummary;
  /** Whether a statement runs only in the file that is started as a script. */
  isScriptGuard?(statement: Statement): boolean;
  /** Whether a test holds for the type checker alone. */
  isTypeCheck?(test: Expression): boolean;
  library?: Library;
}

/** What the language's own library and its common packages do with the user's code. Each part may be left out. */
export interface Library {
  /** The names that need no declaration, and have members. */
  globals?: RegExp;
  /** The methods that set up a new object. */
  constructors?: RegExp;
  /** The methods whose result takes the place of their object, as in `with x as y`. */
  standIns?: RegExp;
  /** The methods that run when a subclass is declared. */
  subclassHooks?: RegExp;
  /** Methods that call what they are given there and then. */
  immediate?: RegExp;
  /** Methods that keep what they are given in their object. */
  stores?: RegExp;
  /** Those of them that call no method of an object that they are given. */
  attaches?: RegExp;
  /** Members that run nothing which their object holds. */
  bookkeeping?: RegExp;
  /** Members that list the names of their object's data fields. */
  fieldLists?: RegExp;
  /** By dotted name: what calls a function later, unasked. */
  timers?: RegExp;
  /** By dotted name: functions that change nothing, and run none of their arguments. */
  inert?: RegExp;
  /** By dotted name: what writes to a log. */
  logs?: RegExp;
  /** By dotted name: decorators that hand what they decorate to nobody. */
  wrappers?: RegExp;
  /** Generic types that stand for their first argument, or for a part of it. */
  transparentTypes?: RegExp;
  partialTypes?: RegExp;
  /** By dotted name: types of packages that any object may fit. */
  looseTypes?: RegExp;
  /** By dotted name: bases that call only those methods of a subclass which match `hooks`. */
  passiveBases?: { names: RegExp; hooks?: RegExp }[];
  /** By dotted name: bases whose objects a database gives, with no call of the class in sight. */
  storedBases?: RegExp;
  /** By dotted name: bases whose fields may be filled from the attributes of another object. */
  schemaBases?: RegExp;
  /** By dotted name: bases whose constants are objects of the class. */
  enumBases?: RegExp;
  /** The functions that give a field a value by those before it. */
  counters?: RegExp;
  /** The functions that enter a model under a name, or give the model of that name. */
  modelRegistries?: RegExp;
  /** The functions that render a template, and the fields that name a view's. */
  renders?: RegExp;
  /** By dotted name: functions that give an object of the package's own, as its classes do. */
  makers?: RegExp;
  /** By dotted name: types with members that only ever lead to plain data. */
  sealed?: { types: RegExp; members: RegExp }[];
  /** The names that say where a file lies. */
  locations?: RegExp;
  /** By dotted name: what holds the process's environment, or fills it. */
  environment?: RegExp;
  channels?: ChannelRule[];
}

export interface ChannelRule {
  kind: string;
  /** By dotted name: the call, decorator or base class that takes work. */
  consumer: RegExp;
  /** By dotted name: the call, decorator or type that gives an object to put work on. */
  producer: RegExp;
  /** The first argument of both names the channel. */
  named?: true;
  /** Where the consumer has the name, if not first. */
  consumerNameAt?: number;
}

/** What a framework does with the user's code, besides routing. */
export interface Wiring {
  container?: Container;
  /** By dotted name, in which any router is `app`: what hands a request to the server's own routes. */
  dispatchers?: RegExp;
  /** Whether the framework, which compiles its routes' options as it starts, refuses this property in them. */
  refuses?(key: string, value: Expression): boolean;
}

/** A container of services, which makes the classes that it is told of and fills their constructors by type. */
export interface Container {
  /** By dotted name: the decorator that is given the lists. */
  module: RegExp;
  /** The keys of the lists, and the key that marks an object which has them and is given to no decorator. */
  lists: readonly string[];
  moduleKey: string;
  /** The keys of a provider. */
  provider: { token: string; class: string; alias: string; value: string; factory: string };
  /** By dotted name: the decorator that names a parameter's token. */
  inject: RegExp;
  /** The function that puts off the reading of a name. */
  forward: string;
  /** The methods that it calls on every object that it makes. */
  lifecycle: RegExp;
  /** The methods that it calls on an object that is put in front of a route. */
  hooks: RegExp;
}

export interface OutlineRules extends SymbolRules, Wiring {
  /** What the language's frameworks call to supply a parameter, such as `Depends`. */
  injectors: readonly string[];
}

/** Matches each of the words, whole. */
export function anyOf(words: string): RegExp {
  return new RegExp(`^(${words.trim().replace(/[$.]/g, '\\$&').split(/\s+/).join('|')})$`);
}
