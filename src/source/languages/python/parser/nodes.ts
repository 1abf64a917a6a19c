import type { Expression } from '../../../syntax/summary.js';

export { field, linesOf, partsOf, type Node } from '../../tree-sitter.js';

/** `fields.name` for dotted text. */
export function dottedName(text: string): Expression {
  const [first = '', ...members] = text.split('.');
  return members.reduce<Expression>((object, name) => ({ kind: 'member', object, name }), {
    kind: 'name',
    name: first,
  });
}
