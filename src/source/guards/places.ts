import type { CodeRange } from '../../routes/table.js';
import { getOrCreate, isRecord } from '../../support/collections.js';
import type { Modules } from '../modules/modules.js';
import type { Call, ClassExpression, FunctionExpression } from '../syntax/summary.js';
import type { Surroundings } from './names.js';

type Node = Call | FunctionExpression | ClassExpression;

export interface Placed<Kind extends Node = Node> extends Surroundings {
  node: Kind;
  /** The class of a method. */
  owner?: ClassExpression;
  /** The call whose argument it lies in. */
  within?: Call;
}

/** Finds the syntax that a route table's ranges point at. */
export class Places {
  private readonly files = new Map<string, Placed[]>();

  constructor(private readonly modules: Modules) {}

  /** The outermost calls on exactly these lines. A chain on one line has several. */
  callsAt({ file, line, endLine }: CodeRange): Placed<Call>[] {
    const calls = this.nodesOf(file).filter(
      (placed): placed is Placed<Call> =>
        placed.node.kind === 'call' && placed.node.line === line && placed.node.endLine === endLine,
    );
    return calls.filter(({ within }) => !calls.some(({ node }) => node === within));
  }

  /** The function or class on these lines. A range may start at any of its decorators. */
  definitionAt({ file, line, endLine }: CodeRange): Placed<FunctionExpression | ClassExpression> | undefined {
    return this.nodesOf(file).find((placed): placed is Placed<FunctionExpression | ClassExpression> => {
      const { node } = placed;
      if (node.kind === 'call' || node.endLine !== endLine) return false;
      return node.line === line || (node.decorators ?? []).some((part) => part.kind === 'call' && part.line === line);
    });
  }

  /** The class that starts where the range does. */
  classFrom({ file, line }: CodeRange): Placed<ClassExpression> | undefined {
    return this.nodesOf(file).find(
      (placed): placed is Placed<ClassExpression> => placed.node.kind === 'class' && placed.node.line === line,
    );
  }

  private nodesOf(file: string): Placed[] {
    return getOrCreate(this.files, file, () => {
      const found: Placed[] = [];
      const visit = (part: unknown, around: Omit<Placed, 'node'>): void => {
        if (Array.isArray(part)) for (const item of part) visit(item, around);
        if (!isRecord(part)) return;
        const node = part as unknown as Node;
        if (node.kind === 'call' || node.kind === 'function' || node.kind === 'class') found.push({ ...around, node });
        for (const [key, child] of Object.entries(part))
          if (typeof child === 'object') visit(child, inside(node, key, around));
      };
      visit(this.modules.summary(file)?.body, { file, functions: [] });
      return found;
    });
  }
}

function inside(node: Node, key: string, around: Omit<Placed, 'node'>): Omit<Placed, 'node'> {
  if (node.kind === 'function') return { ...around, functions: [...around.functions, node], owner: undefined };
  if (node.kind === 'class') return { ...around, owner: node };
  // Only a chain's earlier calls stand beside a call, and not within it.
  const isChain = node.kind === 'call' && key === 'callee' && node.callee.kind === 'member';
  return node.kind === 'call' && !isChain ? { ...around, within: node } : around;
}
