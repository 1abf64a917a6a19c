import type { Expression } from '../../../syntax/summary.js';
import type { Node } from '../../tree-sitter.js';

export { field, linesOf, partsOf, type Node } from '../../tree-sitter.js';

/** `fields.name` for dotted text. */
export function dottedName(text: string): Expression {
  const [first = '', ...members] = text.split('.');
  return members.reduce<Expression>((object, name) => ({ kind: 'member', object, name }), {
    kind: 'name',
    name: first,
  });
}

/** The word, if the node starts with it. */
export function asyncOf(node: Node): string {
  return node.firstChild?.type === 'async' ? 'async' : '';
}
