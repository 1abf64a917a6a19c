import type { Resolution } from '../syntax/linkage.js';
import type { FunctionExpression, Lines, Statement } from '../syntax/summary.js';
import { Table, tick, type Cells, type Closure, type Period, type Value } from './values.js';

/** Code that runs only if something calls it, or has an item for it. */
export type Block = FunctionExpression | (Statement & { kind: 'each' });

/** A source file, or a package that is only folders, as a value. */
export class Module {
  readonly kind = 'module';
  readonly scope: Scope = new Scope(this);
  /** It is the entry, or its text looks like routing. */
  isRouting = false;
  started = false;
  finished = false;
  ran?: Period;
  /** The built-in module that has its name. */
  hides?: string;
  /** For languages in which a module sets its exports while it runs, as through CommonJS's `module`. */
  readonly handle = new Table([['exports', new Table()]]);
  /** ES exports: the local name by exported name. */
  readonly exports = new Map<string, string>();
  /** The statement that exports each name. */
  readonly exportedAt = new Map<string, Lines>();
  /** Modules whose names it takes over, by `export *` or `import *`. */
  readonly stars: Value[] = [];
  /** The scope around each of its blocks that was met. Undefined once the block has run. */
  readonly unreached = new Map<Block, Scope | undefined>();

  constructor(readonly resolution: Resolution) {}

  meet(block: Block, scope: Scope): void {
    if (!this.unreached.has(block)) this.unreached.set(block, scope);
  }

  reach(block: Block): void {
    this.unreached.set(block, undefined);
  }

  export(name: string, local: string, lines: Lines): void {
    this.exports.set(name, local);
    this.exportedAt.set(name, lines);
  }

  get file(): string {
    return this.resolution.kind === 'file' ? this.resolution.path : '';
  }
}

/** One running call of a function. */
export interface Activation {
  closure: Closure;
  self: Value;
  yields?: Value[];
}

export class Scope implements Cells {
  readonly entries = new Map<Value, Value>();
  readonly born = tick();
  /** Python's `global` and `nonlocal`: where these names really live. */
  outer?: Map<string, Scope>;
  /** The scope of the enclosing function or module. */
  readonly home: Scope;

  constructor(
    readonly module: Module,
    readonly parent?: Scope,
    readonly activation?: Activation,
  ) {
    this.home = activation || !parent ? this : parent.home;
  }

  child(): Scope {
    return new Scope(this.module, this);
  }

  /** The scope that holds `name`. */
  find(name: string): Scope | undefined {
    return this.entries.has(name) ? this : this.parent?.find(name);
  }

  /** The call that gives `this` and `super` their meaning. */
  get method(): Activation | undefined {
    const { activation, parent } = this.home;
    return activation?.closure.node.arrow ? parent?.method : activation;
  }
}
