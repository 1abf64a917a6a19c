import { forEachChild, type ParsedScript, type SyntaxNode } from 'unbash';
import type { Range } from './source.js';

export interface SyntaxFault {
  message: string;
  at: Range;
}

/** A word that can hold no command. */
export function isLeaf(node: SyntaxNode): boolean {
  return node.type === 'Word' && !/[(`]|\$\{/.test(node.text);
}

/** Visits every node whose offsets are in the script's own text. Of a word that `isLeaf`, the parts are left unparsed. */
export function walk(root: SyntaxNode, visit: (node: SyntaxNode) => void): void {
  const pending = [root];
  const push = (child: SyntaxNode): number => pending.push(child);
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.type === 'Script' && node.source !== undefined) continue;
    visit(node);
    if (!isLeaf(node)) forEachChild(node, push);
  }
}

/** The first fault only: what a parser says after one is mostly its echo. */
export function findSyntaxFault(script: ParsedScript, text: string): SyntaxFault | undefined {
  const faults: { message: string; pos: number }[] = [];
  walk(script, (node) => {
    if (node.type === 'Script') faults.push(...(node.errors?.slice(0, 1) ?? []));
    else if (node.type === 'Command' && node.name && text[node.name.end] === '(') {
      // The parser passes over the bracket of `print(x)`, which bash refuses.
      faults.push({ message: "unexpected token '('", pos: node.name.end });
    } else if (node.type === 'HereDoc' && node.delimiter && !node.closing) {
      faults.push({ message: `no line "${node.delimiter.value}" ends this here-document`, pos: node.pos });
    }
  });
  const [first] = faults.sort((a, b) => a.pos - b.pos);
  if (!first) return undefined;
  // What is missing at the very end is shown on the last line that holds anything.
  const last = text.trimEnd().length - 1;
  const pos = first.pos > last ? text.lastIndexOf('\n', last) + 1 : first.pos;
  const lineEnd = text.indexOf('\n', pos);
  return { message: first.message, at: { pos, end: lineEnd < 0 ? text.length : lineEnd } };
}
