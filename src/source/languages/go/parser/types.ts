import type { ClassExpression, ClassMember, Expression } from '../../../syntax/summary.js';
import { spelt } from '../../../syntax/spelt.js';
import { lastName } from '../../../syntax/walk.js';
import { field, linesOf, partsOf, type Node } from '../../tree-sitter.js';
import { EMBEDDED, isEmbedded } from '../forms.js';

const DEFAULT_IN_TAG = /\b(?:default|envDefault|env-default):"([^"]*)"/;

/** The text of a node without its layout and comments. */
export function spelling(node: Node): string {
  if (node.childCount === 0 || node.type.endsWith('literal')) return node.text;
  return node.children
    .filter((child) => !child.isExtra && child.text.trim() !== '')
    .map(spelling)
    .join(' ');
}

/**
 * A named type is its name, which `*` is spelt before. A slice or a map is `[]` or `map` with its element as the only
 * part. A struct is a class, and any other type is opaque, with the named types in it.
 */
export function typeOf(node: Node | undefined): Expression {
  switch (node?.type) {
    case undefined:
      return { kind: 'opaque', text: '', parts: [] };
    case 'type_identifier':
    case 'identifier':
      return { kind: 'name', name: node.text };
    case 'qualified_type':
      return { kind: 'member', object: { kind: 'name', name: textOf(node, 'package') }, name: textOf(node, 'name') };
    case 'pointer_type':
      return spelt(typeOf(partsOf(node)[0]), '*');
    case 'parenthesized_type':
      return typeOf(partsOf(node)[0]);
    case 'generic_type':
      return spelt(typeOf(field(node, 'type')), spelling(node));
    case 'slice_type':
    case 'array_type':
    case 'implicit_length_array_type':
      return spelt({ kind: 'opaque', text: '[]', parts: [typeOf(field(node, 'element'))] }, spelling(node));
    case 'struct_type':
      return structOf(node);
    case 'map_type':
      return spelt({ kind: 'opaque', text: 'map', parts: [typeOf(field(node, 'value'))] }, spelling(node));
    default: {
      const whole = node as Node;
      const named = whole.descendantsOfType(['qualified_type', 'type_identifier']);
      const parts = named.filter((part) => part.parent?.type !== 'qualified_type').map(typeOf);
      return { kind: 'opaque', text: spelling(whole), parts };
    }
  }
}

export function textOf(node: Node, name: string): string {
  return field(node, name)?.text ?? '';
}

export function structOf(node: Node): ClassExpression {
  const members = partsOf(partsOf(node)[0] ?? node).flatMap(fieldsOf);
  const bases = members.flatMap((member) => (member.kind === 'field' && isEmbedded(member) ? (member.type ?? []) : []));
  return { kind: 'class', bases, members, ...linesOf(node) };
}

function fieldsOf(node: Node): ClassMember[] {
  const names = node.childrenForFieldName('name').flatMap(({ text, isNamed }) => (isNamed ? text : []));
  const written = typeOf(field(node, 'type'));
  const type = names.length === 0 && spelling(node).startsWith('*') ? spelt(written, '*') : written;
  const tag = textOf(node, 'tag');
  const byDefault = type.kind === 'name' && type.name === 'string' ? DEFAULT_IN_TAG.exec(tag)?.[1] : undefined;
  return (names.length > 0 ? names : [lastName(type) ?? '']).map((name) =>
    spelt(
      {
        kind: 'field',
        name,
        type,
        value: byDefault === undefined ? undefined : { kind: 'literal', value: byDefault },
        ...linesOf(node),
      },
      names.length > 0 ? tag : EMBEDDED + tag,
    ),
  );
}
