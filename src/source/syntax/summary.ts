/**
 * A source file reduced to plain JSON, the same for every language. It holds all statements, function bodies
 * included, and nothing of comments, docstrings or formatting: two files mean the same when their summaries are equal
 * apart from `line` and `endLine`. Optional flags are left out, never false. Where two forms that mean different things
 * share a kind, `spelt` tells them apart.
 */
export interface ModuleSummary {
  body: Statement[];
  /**
   * What leaves no trace when the file runs: imports and exports of types, aliases (declarations with a `type`), and
   * interfaces (classes whose members are fields).
   */
  types?: { kind: 'types'; body: Statement[] };
  /** The first syntax error. The rest of the file is summarised as far as the parser recovered. */
  error?: { line: number; message: string };
}

export interface Lines {
  line: number;
  endLine: number;
}

export type Statement = Lines &
  (
    | { kind: 'expression'; value: Expression }
    /**
     * Binds names in the current scope: `const`, `let`, `var`, function and class declarations, `def`, enums (as
     * objects), namespaces (as a called function that returns its exports), and every Python assignment to names.
     * `x: int` and `let x` have no value. A function declaration is `hoisted`; `var` is `functionScoped`.
     */
    | {
        kind: 'declare';
        target: Pattern;
        value?: Expression;
        type?: Expression;
        stated?: Expression;
        exported?: true;
        hoisted?: true;
        functionScoped?: true;
      }
    /** `import './x'` has no bindings. Type-only imports are dropped; those under `if TYPE_CHECKING` stay in that `if`. */
    | { kind: 'import'; from: string; bindings: ImportBinding[]; star?: true }
    /** `export { a as b }`, and with `from` a re-export. `export default x` declares, or exports, the name `default`. */
    | { kind: 'export'; names: { local: string; exported: string }[]; from?: string; star?: true }
    /** `elif`, `switch` and `match` become chains of these; a pattern that is no plain value is an opaque test. */
    | { kind: 'if'; test: Expression; then: Statement[]; otherwise: Statement[] }
    /** `for...of` and Python's `for`; with `keys`, `for...in`. */
    | { kind: 'each'; target: Pattern; items: Expression; body: Statement[]; keys?: true }
    /** `while`, `do` and the three-part `for`, whose first part stands before it in a `block`. */
    | { kind: 'loop'; test?: Expression; step?: Expression; body: Statement[] }
    /** A handler's body starts by declaring its error variable as an opaque value that holds the caught types. */
    | { kind: 'try'; body: Statement[]; handlers: Statement[][]; finally: Statement[] }
    /** Also `with`, whose items become declarations or expressions at the top. In JavaScript it is a scope. */
    | { kind: 'block'; body: Statement[] }
    /** Python's `raise x from y` has a `cause`. */
    | { kind: 'return' | 'throw'; value?: Expression; cause?: Expression }
    | { kind: 'break' | 'continue' }
    /** `global` and `nonlocal`. */
    | { kind: 'outer'; names: string[]; global?: true }
  );

export interface ImportBinding {
  local: string;
  /** A name, `default`, or `*` for the module itself. */
  imported: string;
  /** Python's `import a.b.c` loads `a.b.c` and binds the package `a`. */
  topPackage?: true;
}

export type Pattern =
  | { kind: 'name'; name: string }
  /** With `results`, it takes a call's several results, and the function `returns` the type of the first. */
  | { kind: 'listPattern'; items: (PatternElement | null)[]; results?: true }
  | { kind: 'objectPattern'; properties: (PatternElement & { key?: Expression })[] }
  /** Only in assignments and Python's unpacking. */
  | Member
  | Index;

export interface PatternElement {
  target: Pattern;
  default?: Expression;
  rest?: true;
}

export type Expression =
  /** `None` is null. `undefined` has no `value`. */
  | { kind: 'literal'; value?: string | number | boolean | null }
  /** `this`, `super` and `import.meta` are names too. */
  | { kind: 'name'; name: string }
  /** Template literals, f-strings and adjacent strings. A part with a format or conversion is opaque. */
  | { kind: 'template'; parts: Expression[] }
  | { kind: 'regex'; source: string; flags: string }
  /** Arrays, lists, tuples and sets. */
  | { kind: 'list'; items: (Expression | Spread)[] }
  | { kind: 'object'; properties: (Property | Spread)[] }
  | Member
  | Index
  | { kind: 'slice'; object: Expression; start?: Expression; end?: Expression }
  | Call
  /** `import(x)`. `require(x)` is an ordinary call; `import x = require(y)` declares one. */
  | { kind: 'dynamicImport'; from: Expression; line: number }
  | FunctionExpression
  | ClassExpression
  /** Operators are spelt as in the source, except that Python's `and`, `or` and `not` are `&&`, `||` and `!`. */
  | { kind: 'binary'; operator: string; left: Expression; right: Expression }
  /** Also `await`, `yield`, `typeof`, `void` and `delete`. */
  | { kind: 'unary'; operator: string; value: Expression }
  | { kind: 'conditional'; test: Expression; then: Expression; otherwise: Expression }
  /** With an `operator` such as `+` or `??`, a compound assignment; `i++` is one too. `:=` has none. */
  | { kind: 'assign'; target: Pattern; value: Expression; operator?: string }
  /** With a `key`, it builds a dictionary. */
  | {
      kind: 'comprehension';
      key?: Expression;
      value: Expression;
      clauses: { target: Pattern; items: Expression; tests: Expression[] }[];
    }
  /** Whatever has no form above (JSX, tagged templates, `assert`, `del`). `text` and `parts` keep its meaning and references. */
  | { kind: 'opaque'; text: string; parts: Expression[]; element?: JsxAttributes };

/** Which of an element's `parts` each attribute has for its value: -1 where it has none. */
export interface JsxAttributes {
  line: number;
  attributes: [name: string, part: number][];
}

export interface Spread {
  kind: 'spread';
  value: Expression;
}

/** A plain key is a string literal. Methods are functions; a getter is a function with `getter`. */
export interface Property extends Lines {
  kind: 'property';
  key: Expression;
  value: Expression;
}

export interface Member {
  kind: 'member';
  object: Expression;
  name: string;
  optional?: true;
}

/** Python's `a[x, y]` has a list as its index. */
export interface Index {
  kind: 'index';
  object: Expression;
  index: Expression;
  optional?: true;
}

/** In a chain such as `a.get(...).put(...)`, a call's `line` is that of its method's name. */
export interface Call extends Lines {
  kind: 'call';
  callee: Expression;
  args: (Expression | Spread)[];
  /** Python's keyword arguments; `**x` has no name. */
  keywords?: { name?: string; value: Expression }[];
  new?: true;
  optional?: true;
}

/** Lines include the decorators. An expression body is one `return`. */
export interface FunctionExpression extends Lines {
  kind: 'function';
  name?: string;
  parameters: Parameter[];
  body: Statement[];
  decorators?: Expression[];
  returns?: Expression;
  /** Takes `this` from where it is written. */
  arrow?: true;
  async?: true;
  generator?: true;
  getter?: true;
  setter?: true;
}

export interface Parameter extends PatternElement {
  /** `**kwargs`; `*args` and `...args` are `rest`. */
  restKeywords?: true;
  keywordOnly?: true;
  /**
   * Python annotations are kept whole, quoted ones parsed, because frameworks act on them. Of a TypeScript type only a
   * plain reference (`Store`, `ns.Store<T>`, `Store | undefined`) is kept, as a name or member. The same goes for
   * the `type` of a field or a declaration.
   */
  type?: Expression;
  /** A TypeScript type that is more than a plain reference, written as a Python annotation, as `returns` always is. */
  stated?: Expression;
  decorators?: Expression[];
  /** TypeScript's `constructor(private x)`. */
  field?: true;
}

/** Lines include the decorators. */
export interface ClassExpression extends Lines {
  kind: 'class';
  name?: string;
  bases: Expression[];
  implements?: Expression[];
  /** Python's `metaclass=` and the like. */
  keywords?: { name?: string; value: Expression }[];
  decorators?: Expression[];
  members: ClassMember[];
}

export type ClassMember = Lines &
  (
    | { kind: 'method'; name: string; value: FunctionExpression; static?: true }
    /** A field in a Python class body is `static`. */
    | {
        kind: 'field';
        name: string;
        value?: Expression;
        type?: Expression;
        stated?: Expression;
        decorators?: Expression[];
        static?: true;
        optional?: true;
      }
    /** A static block, a member with a computed name, or any other statement in a Python class body. */
    | { kind: 'statements'; body: Statement[] }
  );
