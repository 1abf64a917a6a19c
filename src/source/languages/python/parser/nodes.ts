import type { Node } from 'web-tree-sitter';
import type { Expression, Lines } from '../../../syntax/summary.js';

export type { Node };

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

/** `fields.name` for dotted text. */
export function dottedName(text: string): Expression {
  const [first = '', ...members] = text.split('.');
  return members.reduce<Expression>((object, name) => ({ kind: 'member', object, name }), {
    kind: 'name',
    name: first,
  });
}
