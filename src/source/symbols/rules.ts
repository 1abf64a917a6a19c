import type { Expression, Statement } from '../syntax/summary.js';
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
  /** Whether a statement runs only in the file that is started as a script. */
  isScriptGuard?(statement: Statement): boolean;
}

export interface OutlineRules extends SymbolRules {
  /** What the language's frameworks call to supply a parameter, such as `Depends`. */
  injectors: readonly string[];
}
