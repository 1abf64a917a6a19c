import { readerOf } from '../source/languages/index.js';
import { withModules } from '../source/modules/modules.js';
import type { Expression, FunctionExpression, Lines, ModuleSummary } from '../source/syntax/summary.js';
import { lastName } from '../source/syntax/walk.js';
import { isRecord } from '../support/collections.js';
import { fingerprint } from '../support/hash.js';
import type { Workspace } from '../workspace/workspace.js';

/** The name of the code that runs when a file is loaded. */
export const TOP_LEVEL = '';

export interface SourceFunction extends Lines {
  /** Unique in its file: `tax`, `Store.save`, `petRoutes/get(/pets)`, or `list/map()#2` for a second callback. */
  name: string;
  /** The name that it is written with, which is what a runtime calls it. */
  ownName?: string;
  /** The index of the function that it is written in. Absent for the top level. */
  parent?: number;
  /** Where its first statement starts, below its decorators and parameters. */
  bodyLine: number;
  /** Of its signature and body, without the bodies of the functions in it. */
  hash: string;
}

type Node = Record<string, unknown>;

/** The functions of a file, the top level first and each after its parent. Undefined where the file does not parse. */
export function functionsOf(workspace: Workspace, path: string): Promise<SourceFunction[] | undefined> {
  const hash = readerOf(path) && workspace.tree.hash(path);
  if (hash === undefined) return Promise.resolve(undefined);
  return workspace.cache.rememberAsync(['functions', path, hash], async () => {
    const summary = await summaryOf(workspace, path);
    return summary && listFunctions(summary);
  });
}

export async function summaryOf(workspace: Workspace, path: string): Promise<ModuleSummary | undefined> {
  const summary = await withModules(workspace, (modules) => modules.summary(path));
  return summary?.error ? undefined : summary;
}

/**
 * A part of a summary without its positions, and without the bodies of its functions. Their signatures stay: frameworks
 * read those of functions that never run.
 */
export function shellOf(part: unknown): string {
  return JSON.stringify(part, function (this: Node, key, value: unknown) {
    const isLeftOut = key === 'line' || key === 'endLine' || (key === 'body' && this.kind === 'function');
    return isLeftOut ? undefined : value;
  });
}

function listFunctions({ body }: ModuleSummary): SourceFunction[] {
  const hashOf = (part: unknown): string => fingerprint(shellOf(part)).slice(0, 12);
  const functions: SourceFunction[] = [
    { name: TOP_LEVEL, line: 1, bodyLine: 1, endLine: body.at(-1)?.endLine ?? 1, hash: hashOf(body) },
  ];
  const uses = new Map<string, number>();

  const add = (node: FunctionExpression, label: string, parent: number): number => {
    const path = [functions[parent]?.name, label || node.name || 'anonymous'].filter(Boolean).join('/');
    const use = (uses.get(path) ?? 0) + 1;
    uses.set(path, use);
    const { line, endLine, name: ownName } = node;
    const name = use === 1 ? path : `${path}#${use}`;
    const bodyLine = node.body[0]?.line ?? endLine;
    return functions.push({ name, ownName, parent, line, bodyLine, endLine, hash: hashOf([node, node.body]) }) - 1;
  };
  const visit = (node: unknown, label: string, parent: number): void => {
    if (Array.isArray(node)) for (const item of node) visit(item, label, parent);
    if (!isRecord(node)) return;
    const index = node.kind === 'function' ? add(node as unknown as FunctionExpression, label, parent) : undefined;
    for (const [key, child] of Object.entries(node)) {
      if (typeof child !== 'object') continue;
      if (index !== undefined && key === 'body') visit(child, '', index);
      else visit(child, labelWithin(node, key, label), parent);
    }
  };
  visit(body, '', 0);
  return functions;
}

/** What to call a function that lies under `key` of a node, which itself goes by `label`. */
function labelWithin(node: Node, key: string, label: string): string {
  const member = (name: unknown): string => (label ? `${label}.${String(name)}` : String(name));
  switch (node.kind) {
    case 'declare':
    case 'assign':
      return lastName(node.target as Expression) ?? label;
    case 'property':
      return isRecord(node.key) && node.key.kind === 'literal' ? member(node.key.value) : label;
    case 'method':
    case 'field':
      return member(node.name);
    case 'class':
      return typeof node.name === 'string' ? node.name : label;
    case 'call': {
      if (key === 'callee') return label;
      const [first] = node.args as Node[];
      const text = first?.kind === 'literal' && typeof first.value === 'string' ? first.value.slice(0, 60) : '';
      return member(`${lastName(node.callee as Expression) ?? ''}(${text})`);
    }
    default:
      return label;
  }
}
