import { Language, Parser, type Tree } from 'web-tree-sitter';
import { compileWasm, instantiateWasm } from '../../../../support/wasm.js';
import type { ModuleSummary } from '../../../syntax/summary.js';
import type { Summariser } from '../../language.js';
import type { Node } from './nodes.js';
import { block } from './statements.js';

export async function loadPythonParser(): Promise<Summariser> {
  const runtime = compileWasm('web-tree-sitter/web-tree-sitter.wasm');
  await Parser.init({
    instantiateWasm: (imports: object, receive: (instance: object, module: object) => void) =>
      receive(instantiateWasm(runtime, imports), runtime),
  });
  const grammar = compileWasm('@vscode/tree-sitter-wasm/wasm/tree-sitter-python.wasm');
  const parser = new Parser().setLanguage(Language.loadSync(grammar));
  return (_, text) => {
    const tree = parser.parse(text) as Tree;
    try {
      const root = tree.rootNode;
      return { body: block(root), error: root.hasError ? firstError(root) : undefined };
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
