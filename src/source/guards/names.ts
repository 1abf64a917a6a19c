import { languageOf } from '../languages/index.js';
import type { Modules } from '../modules/modules.js';
import { exportedLinks, importedLink, starSource, type Link } from '../syntax/linkage.js';
import type { Expression, FunctionExpression, Statement } from '../syntax/summary.js';
import { flatten, nameIn } from '../syntax/walk.js';

const MAX_HOPS = 12;

/** Where an expression stands: its file, and the functions around it, outermost first. */
export interface Surroundings {
  file: string;
  functions: readonly FunctionExpression[];
}

export interface Written extends Surroundings {
  node: Expression;
}

/** What a name stands for: the value that it is declared with, a module of the repository, or part of a package. */
export type Meaning = Written | { module: string } | { installed: string } | undefined;

/** Follows names to their declarations by reading alone, through imports and the properties of object literals. */
export class Names {
  constructor(private readonly modules: Modules) {}

  meaningOf(node: Expression, around: Surroundings, hops = 0): Meaning {
    if (hops > MAX_HOPS) return undefined;
    if (node.kind === 'name') return this.lookUp(node.name, around, hops + 1);
    if (node.kind === 'member')
      return this.memberOf(this.meaningOf(node.object, around, hops + 1), node.name, hops + 1);
    const [specifier] = node.kind === 'call' && nameIn(node.callee) === 'require' ? node.args : [];
    if (specifier?.kind === 'literal') return this.follow({ from: String(specifier.value) }, around.file, hops + 1);
    return { ...around, node };
  }

  private lookUp(name: string, { file, functions }: Surroundings, hops: number): Meaning {
    const inner = functions.at(-1);
    if (inner?.parameters.some(({ target }) => target.kind === 'name' && target.name === name)) return undefined;
    const statements = flatten(inner?.body ?? this.modules.summary(file)?.body ?? []);
    for (const statement of statements) {
      const meaning = this.boundBy(statement, name, { file, functions }, hops);
      if (meaning) return meaning;
    }
    if (inner) return this.lookUp(name, { file, functions: functions.slice(0, -1) }, hops);
    const stars = statements.flatMap((statement) => starSource(statement) ?? []);
    const offered = stars.map((from) => this.follow({ from, member: name }, file, hops + 1));
    return offered.find((meaning) => meaning && !('installed' in meaning));
  }

  private boundBy(statement: Statement, name: string, around: Surroundings, hops: number): Meaning {
    switch (statement.kind) {
      case 'import': {
        const binding = statement.bindings.find(({ local }) => local === name);
        return binding && this.follow(importedLink(statement.from, binding), around.file, hops);
      }
      case 'export': {
        const [, source] = exportedLinks(statement).find(([exported]) => exported === name) ?? [];
        if (typeof source === 'object') return this.follow(source, around.file, hops);
        return source === undefined || source === name ? undefined : this.lookUp(source, around, hops + 1);
      }
      case 'declare': {
        const { target, value } = statement;
        if (value && target.kind === 'name' && target.name === name) return this.meaningOf(value, around, hops);
        const taken = target.kind === 'objectPattern' ? target.properties : [];
        const key = taken.find((part) => part.target.kind === 'name' && part.target.name === name)?.key;
        return value && key?.kind === 'literal'
          ? this.memberOf(this.meaningOf(value, around, hops), String(key.value), hops)
          : undefined;
      }
      default:
        return undefined;
    }
  }

  private memberOf(holder: Meaning, name: string, hops: number): Meaning {
    if (!holder || 'installed' in holder) return holder;
    if ('module' in holder) return this.lookUp(name, { file: holder.module, functions: [] }, hops);
    for (const property of holder.node.kind === 'object' ? holder.node.properties : []) {
      const isIt = property.kind === 'property' && property.key.kind === 'literal' && property.key.value === name;
      if (isIt) return this.meaningOf(property.value, holder, hops);
    }
    return undefined;
  }

  private follow({ from, member }: Link, importer: string, hops: number): Meaning {
    const language = languageOf(importer);
    if (!language || hops > MAX_HOPS) return undefined;
    const resolver = this.modules.resolver(language);
    const target = resolver.resolve(importer, from);
    if (target.kind === 'external') return { installed: from };
    const module = target.kind === 'file' ? { module: target.path } : undefined;
    if (member === undefined) return module;
    const below = resolver.submodule?.(target, member);
    return this.memberOf(module, member, hops + 1) ?? (below?.kind === 'file' ? { module: below.path } : undefined);
  }
}
