import type { Config } from '../../config/schema.js';
import { languageOf } from '../languages/index.js';
import type { Modules } from '../modules/modules.js';
import type { Call, Expression, FunctionExpression, Statement } from '../syntax/summary.js';
import { findAll, flatten, lastName, walk } from '../syntax/walk.js';

/** An expression, with what its names mean. */
export interface Term {
  node: Expression;
  file: string;
  /** The arguments of the functions that it lies in. */
  bound?: ReadonlyMap<string, Term>;
}

const MAX_STEPS = 32;
const MAX_WORK = 500_000;
/** Calls that hand back their argument. */
const IDENTITIES = ['freeze', 'defineConfig', 'defineNuxtConfig', 'memo'];

/**
 * Reads the constants that route trees and configs are written in: names across files, members, lists, `map` and
 * plain helper functions. Unlike the evaluator it runs no statement, and so it can keep JSX.
 */
export class Constants {
  private depth = 0;
  private work = 0;

  constructor(
    private readonly modules: Modules,
    private readonly settings: Config['settings'],
  ) {}

  statementsOf(file: string): Statement[] {
    return this.modules.summary(file)?.body ?? [];
  }

  /** What a term stands for, as far as that is known. */
  follow(start: Term): Term {
    let term = start;
    for (let steps = 0; steps < MAX_STEPS && !this.isSpent; steps++) {
      const next = this.nested(() => this.step(term));
      if (!next) break;
      term = next;
    }
    return term;
  }

  text(start: Term | undefined): string | undefined {
    if (!start || this.isSpent) return undefined;
    const term = this.follow(start);
    const { node } = term;
    const textOf = (part: Expression): string | undefined => this.nested(() => this.text({ ...term, node: part }));
    const joined = (parts: Expression[]): string | undefined => {
      const texts = parts.map(textOf);
      return texts.includes(undefined) ? undefined : texts.join('');
    };
    if (node.kind === 'literal') return String(node.value ?? '');
    if (node.kind === 'template') return joined(node.parts);
    if (node.kind === 'member' && lastName(node.object) === 'env') return String(this.settings?.[node.name] ?? '');
    // A base path is usually set for production only, and a map is driven in development.
    if (node.kind === 'conditional') return [node.then, node.otherwise].map(textOf).find((text) => text === '');
    if (node.kind !== 'binary') return undefined;
    if (node.operator === '+') return joined([node.left, node.right]);
    const left = ['||', '??'].includes(node.operator) ? textOf(node.left) : undefined;
    return left === '' ? textOf(node.right) : left;
  }

  property(start: Term | undefined, key: string): Term | undefined {
    const term = start && this.follow(start);
    if (term?.node.kind !== 'object') return undefined;
    for (const entry of term.node.properties.toReversed()) {
      const value = { ...term, node: entry.value };
      if (entry.kind === 'property' && entry.key.kind === 'literal' && entry.key.value === key) return value;
      const spread = entry.kind === 'spread' && !this.isSpent && this.nested(() => this.property(value, key));
      if (spread) return spread;
    }
    return undefined;
  }

  /** The items of a list, flattened, with both sides of a condition. Anything else is one item. */
  items(start: Term): Term[] {
    const term = this.follow(start);
    const { node } = term;
    if (this.isSpent) return [term];
    const itemsOf = (part: Expression | Call['args'][number]): Term[] =>
      this.nested(() => this.items({ ...term, node: part.kind === 'spread' ? part.value : part }));
    if (node.kind === 'list') return node.items.flatMap(itemsOf);
    if (node.kind === 'conditional') return [node.then, node.otherwise].flatMap(itemsOf);
    if (node.kind === 'binary' && node.operator === '&&') return itemsOf(node.right);
    if (node.kind === 'literal' && !node.value) return [];
    if (node.kind !== 'call' || node.callee.kind !== 'member') return [term];
    const { object, name } = node.callee;
    if (name === 'concat') return [object, ...node.args].flatMap(itemsOf);
    if (name === 'filter') return itemsOf(object);
    const [mapper] = this.argumentsOf(term).map((argument) => this.follow(argument));
    if (!['map', 'flatMap'].includes(name) || mapper?.node.kind !== 'function') return [term];
    return itemsOf(object).flatMap((item) => {
      const result = this.resultOf(mapper, [item]);
      return result ? this.nested(() => this.items(result)) : [term];
    });
  }

  argumentsOf(term: Term): Term[] {
    const args = term.node.kind === 'call' ? term.node.args : [];
    return args.map((node) => ({ ...term, node: node.kind === 'spread' ? node.value : node }));
  }

  /** The value of the first property `key` anywhere in a config file, or of one further inside it. */
  setting(file: string | undefined, key: string, ...inner: string[]): Term | undefined {
    if (file === undefined) return undefined;
    const objects = findAll(this.statementsOf(file), 'object');
    const values = objects.map((node) =>
      [key, ...inner].reduce<Term | undefined>((term, name) => this.property(term, name), { node, file }),
    );
    return values.find(Boolean);
  }

  /** What a file exports under a name. */
  exported(file: string, name: string): Term | undefined {
    if (this.isSpent) return undefined;
    const statements = this.statementsOf(file);
    for (const statement of statements) {
      if (statement.kind !== 'export') continue;
      const local = statement.names.find(({ exported }) => exported === name)?.local ?? (statement.star && name);
      if (!local) continue;
      if (statement.from === undefined) return { node: { kind: 'name', name: local }, file };
      const source = this.importedFile(file, statement.from);
      const found = source === undefined ? undefined : this.nested(() => this.exported(source, local));
      if (found) return found;
    }
    return this.declared(statements, name, file);
  }

  importedFile(file: string, specifier: string): string | undefined {
    const language = languageOf(file);
    const resolution = language && this.modules.resolver(language).resolve(file, specifier);
    return resolution?.kind === 'file' ? resolution.path : undefined;
  }

  /** The import that binds a name in a file. */
  importOf(file: string, name: string): { from: string; imported: string } | undefined {
    for (const statement of this.statementsOf(file)) {
      const binding = statement.kind === 'import' && statement.bindings.find(({ local }) => local === name);
      if (binding) return { from: statement.from, imported: binding.imported };
    }
    return undefined;
  }

  /** Constants may be defined by each other. What is cut off stays unknown, and is reported as that. */
  private get isSpent(): boolean {
    return this.depth > MAX_STEPS || this.work > MAX_WORK;
  }

  private nested<T>(work: () => T): T {
    this.depth++;
    this.work++;
    try {
      return work();
    } finally {
      this.depth--;
    }
  }

  private step(term: Term): Term | undefined {
    const { node } = term;
    if (node.kind === 'name') return term.bound?.get(node.name) ?? this.named(node.name, term);
    if (node.kind === 'unary' && node.operator === 'await') return { ...term, node: node.value };
    if (node.kind === 'member') return this.member({ ...term, node: node.object }, node.name);
    if (node.kind !== 'call') return undefined;
    const args = this.argumentsOf(term);
    if (IDENTITIES.includes(lastName(node) ?? '')) return args[0];
    if (lastName(node) === 'useMemo') return args[0] && this.resultOf(this.follow(args[0]), []);
    return this.resultOf(this.follow({ ...term, node: node.callee }), args);
  }

  private member(object: Term, name: string): Term | undefined {
    const source = object.node.kind === 'name' ? this.importOf(object.file, object.node.name) : undefined;
    const module = source?.imported === '*' ? this.importedFile(object.file, source.from) : undefined;
    return module === undefined ? this.property(object, name) : this.exported(module, name);
  }

  private named(name: string, { file, bound }: Term): Term | undefined {
    const source = this.importOf(file, name);
    if (source) {
      const module = this.importedFile(file, source.from);
      return module === undefined ? undefined : this.exported(module, source.imported);
    }
    const statements = this.statementsOf(file);
    const top = this.declared(statements, name, file);
    if (top) return top;
    const inner: Statement[] = [];
    walk(statements, (node) => void (node.kind === 'declare' && inner.push(node as unknown as Statement)));
    const [only, second] = inner.flatMap((statement) => this.declared([statement], name, file) ?? []);
    return only && !second ? { ...only, bound } : undefined;
  }

  private declared(statements: readonly Statement[], name: string, file: string): Term | undefined {
    const found = statements.find(
      (statement) => statement.kind === 'declare' && statement.target.kind === 'name' && statement.target.name === name,
    );
    return found?.kind === 'declare' && found.value ? { node: found.value, file } : undefined;
  }

  /** What a function with a single `return` gives for these arguments. */
  private resultOf(callee: Term, args: readonly Term[]): Term | undefined {
    if (callee.node.kind !== 'function') return undefined;
    const [only, second] = flatten(callee.node.body).filter((statement) => statement.kind === 'return');
    if (only?.kind !== 'return' || !only.value || second) return undefined;
    return { node: only.value, file: callee.file, bound: this.bind(callee.node, args, callee.bound) };
  }

  private bind({ parameters }: FunctionExpression, args: readonly Term[], outer: Term['bound']): Map<string, Term> {
    const bound = new Map(outer);
    for (const [index, argument] of args.entries()) {
      const target = parameters[index]?.target;
      if (target?.kind === 'name') bound.set(target.name, argument);
      for (const { key, target: inner } of target?.kind === 'objectPattern' ? target.properties : []) {
        if (inner.kind !== 'name' || key?.kind !== 'literal') continue;
        bound.set(inner.name, {
          ...argument,
          node: { kind: 'member', object: argument.node, name: String(key.value) },
        });
      }
    }
    return bound;
  }
}
