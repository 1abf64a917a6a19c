import type { Expression } from '../../../syntax/summary.js';
import { expression } from './expressions.js';
import { partsOf, type Node } from './nodes.js';

const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', '\n': '', '\\': '\\', "'": "'", '"': '"' };

function unescaped(text: string, prefix: string): string {
  if (/r/i.test(prefix)) return text;
  return text.replace(/\\(x[\da-f]{2}|u[\da-f]{4}|[^])/gi, (whole, code: string) =>
    code.length > 1 ? String.fromCharCode(parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? whole),
  );
}

/** One string, or several that stand side by side. However a formatter splits it, the result is the same. */
export function text(nodes: readonly Node[]): Expression {
  const parts: Expression[] = [];
  for (const part of nodes.flatMap(piecesOf)) {
    const last = parts.at(-1);
    if (part.kind === 'literal' && last?.kind === 'literal') last.value = `${last.value}${part.value}`;
    else parts.push(part);
  }
  const [only = { kind: 'literal', value: '' }] = parts;
  return parts.length <= 1 && only.kind === 'literal' ? only : { kind: 'template', parts };
}

function piecesOf(node: Node): Expression[] {
  const source = node.text;
  const [opening = '', prefix = '', quotes = ''] = /^(\w*)("""|'''|.)/.exec(source) ?? [];
  if (!/[ft]/i.test(prefix))
    return [{ kind: 'literal', value: unescaped(source.slice(opening.length, -quotes.length), prefix) }];
  return partsOf(node).flatMap((part): Expression[] => {
    const { type } = part;
    if (type === 'string_content')
      return [{ kind: 'literal', value: unescaped(part.text.replace(/([{}])\1/g, '$1'), prefix) }];
    if (type !== 'interpolation') return [];
    const [value, ...format] = partsOf(part);
    if (format.length === 0) return [expression(value)];
    return [{ kind: 'opaque', text: format.map((item) => item.text).join(''), parts: [expression(value)] }];
  });
}
