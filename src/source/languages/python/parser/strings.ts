import type { Expression } from '../../../syntax/summary.js';
import { spelt } from '../../../syntax/spelt.js';
import { expression } from './expressions.js';
import { partsOf, type Node } from './nodes.js';

const ESCAPES: Record<string, string> = {
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
  '\n': '',
  '\\': '\\',
  "'": "'",
  '"': '"',
};

function unescaped(text: string, prefix: string): string {
  if (/r/i.test(prefix)) return text;
  return text.replace(
    /\\([0-7]{1,3}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|[^])/g,
    (whole, code: string) => {
      if (/^[0-7]/.test(code)) return String.fromCharCode(parseInt(code, 8));
      return code.length > 1 ? String.fromCodePoint(parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? whole);
    },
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
  const [, bytesOrTemplate] = /^r?([bt])/i.exec(nodes[0]?.text ?? '') ?? [];
  return spelt(
    parts.length <= 1 && only.kind === 'literal' ? only : { kind: 'template', parts },
    bytesOrTemplate?.toLowerCase(),
  );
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
    const showsSource = part.children.some((child) => child.type === '=');
    if (format.length === 0 && !showsSource) return [expression(value)];
    const nested = format.flatMap(partsOf).map((inner) => partsOf(inner)[0]);
    const words = showsSource ? part.text : format.map((item) => item.text).join('');
    return [{ kind: 'opaque', text: words, parts: [value, ...nested].map(expression) }];
  });
}
