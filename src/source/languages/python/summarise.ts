import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { Language, Parser, type Tree } from 'web-tree-sitter';
import type { ModuleSummary } from '../../summary.js';
import type { Node } from './nodes.js';
import { block } from './statements.js';

/** The build puts the grammar beside the bundle. */
function grammarFile(): string {
  if (!import.meta.url.endsWith('.ts')) return fileURLToPath(new URL('tree-sitter-python.wasm', import.meta.url));
  return createRequire(import.meta.url).resolve('@vscode/tree-sitter-wasm/wasm/tree-sitter-python.wasm');
}

export async function loadPythonParser(): Promise<(text: string) => ModuleSummary> {
  await Parser.init();
  const parser = new Parser().setLanguage(await Language.load(grammarFile()));
  return (text) => {
    const tree = parser.parse(text) as Tree;
    try {
      const root = tree.rootNode;
      return { language: 'python', body: block(root), error: root.hasError ? firstError(root) : undefined };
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
