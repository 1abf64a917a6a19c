import { Language, Parser, type Node, type Tree } from 'web-tree-sitter';
import { compileWasm, instantiateWasm } from '../../support/wasm.js';
import type { Lines, ModuleSummary, Statement } from '../syntax/summary.js';
import type { Summariser } from './language.js';

export type { Node };

let started: Promise<void> | undefined;

function startRuntime(): Promise<void> {
  const runtime = compileWasm('web-tree-sitter/web-tree-sitter.wasm');
  return Parser.init({
    instantiateWasm: (imports: object, receive: (instance: object, module: object) => void) =>
      receive(instantiateWasm(runtime, imports), runtime),
  });
}

/** A summariser that parses with one of the grammars that the build copies, and has `lower` convert the tree. */
export async function loadGrammar(name: string, lower: (root: Node) => Statement[]): Promise<Summariser> {
  await (started ??= startRuntime());
  const grammar = compileWasm(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`);
  const parser = new Parser().setLanguage(Language.loadSync(grammar));
  return (_, text) => {
    const tree = parser.parse(text) as Tree;
    try {
      const root = tree.rootNode;
      return { body: lower(root), error: root.hasError ? firstError(root) : undefined };
    } finally {
      tree.delete();
    }
  };
}

function firstError(node: Node): ModuleSummary['error'] {
  const inner = node.children.find((child) => child.hasError || child.isMissing);
  if (inner) return firstError(inner);
  return { line: node.startPosition.row + 1, message: node.isMissing ? `'${node.type}' expected` : 'invalid syntax' };
}

/** A node's named children, without the comments that may stand anywhere. */
export function partsOf(node: Node): Node[] {
  return node.namedChildren.filter((child) => !child.isExtra);
}

export function field(node: Node, name: string): Node | undefined {
  return node.childForFieldName(name) ?? undefined;
}

export function linesOf(node: Node): Lines {
  return { line: node.startPosition.row + 1, endLine: node.endPosition.row + 1 };
}
