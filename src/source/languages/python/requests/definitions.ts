import type { Sources } from '../../../syntax/request-shape.js';
import type { Expression } from '../../../syntax/summary.js';
import { flatten } from '../../../syntax/walk.js';

/** An expression, and the file whose names it uses. */
export interface Placed<T = Expression> {
  file: string;
  node: T;
}

type Found = Placed | { module: string };

const MAX_REFERENCES = 20;

/** Follows names to what the top level of a module binds them to. */
export class Definitions {
  constructor(private readonly sources: Sources) {}

  /** A name that leads out of the repository stands for itself. */
  valueOf(placed: Placed): Placed {
    const found = this.find(placed, 0);
    return found && 'node' in found ? found : placed;
  }

  private find({ file, node }: Placed, depth: number): Found | undefined {
    if (node.kind === 'name') return this.inModule(file, node.name, depth + 1);
    if (node.kind !== 'member') return { file, node };
    const holder = this.find({ file, node: node.object }, depth + 1);
    return holder && 'module' in holder ? this.memberOf(holder.module, node.name, depth + 1) : undefined;
  }

  private memberOf(module: string, name: string, depth: number): Found | undefined {
    const below = this.sources.resolver.submodule?.({ kind: 'file', path: module }, name);
    return below?.kind === 'file' ? { module: below.path } : this.inModule(module, name, depth);
  }

  private inModule(file: string, name: string, depth: number): Found | undefined {
    if (depth > MAX_REFERENCES) return undefined;
    const { resolver } = this.sources;
    for (const statement of flatten(this.sources.summary(file)?.body ?? []).reverse()) {
      if (statement.kind === 'declare') {
        const { target, value: node } = statement;
        if (target.kind === 'name' && target.name === name && node)
          return this.find({ file, node }, depth) ?? { file, node };
      }
      if (statement.kind !== 'import') continue;
      const binding = statement.bindings.find(({ local }) => local === name);
      if (!binding && !statement.star) continue;
      const from = resolver.resolve(file, binding?.topPackage ? name : statement.from);
      const imported = binding?.imported ?? name;
      const below = from.kind === 'namespace' ? resolver.submodule?.(from, imported) : undefined;
      if (below?.kind === 'file') return { module: below.path };
      if (from.kind !== 'file') continue;
      const found = imported === '*' ? { module: from.path } : this.memberOf(from.path, imported, depth + 1);
      if (found) return found;
    }
    return undefined;
  }
}
