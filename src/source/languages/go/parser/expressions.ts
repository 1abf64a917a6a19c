import type { Call, Expression, Pattern, Spread } from '../../../syntax/summary.js';
import { spelt, speltOn } from '../../../syntax/spelt.js';
import { nameIn } from '../../../syntax/walk.js';
import { field, linesOf, partsOf, type Node } from '../../tree-sitter.js';
import { ELIDED, elementOf, PREDECLARED_TYPES } from '../forms.js';
import { functionOf } from './functions.js';
import { spelling, textOf, typeOf } from './types.js';

const CONSTANTS: Record<string, boolean | null> = { true: true, false: false, nil: null };
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', '"': '"', '\\': '\\' };

export function expression(node: Node | undefined): Expression {
  if (!node) return opaque('');
  switch (node.type) {
    case 'identifier':
    case 'iota':
    case 'blank_identifier':
      return { kind: 'name', name: node.text };
    case 'true':
    case 'false':
    case 'nil':
      return { kind: 'literal', value: CONSTANTS[node.type] };
    case 'interpreted_string_literal':
      return { kind: 'literal', value: unquote(node.text) };
    case 'raw_string_literal':
      return { kind: 'literal', value: node.text.slice(1, -1).replaceAll('\r', '') };
    case 'int_literal':
      return /^(0|[1-9]\d{0,14})$/.test(node.text) ? { kind: 'literal', value: Number(node.text) } : opaque(node.text);
    case 'parenthesized_expression':
    case 'literal_element':
      return expression(partsOf(node)[0]);
    case 'selector_expression':
      return { kind: 'member', object: expression(field(node, 'operand')), name: textOf(node, 'field') };
    case 'index_expression':
      return { kind: 'index', object: expression(field(node, 'operand')), index: expression(field(node, 'index')) };
    case 'slice_expression': {
      const [start, end] = [field(node, 'start'), field(node, 'end')].map((bound) => bound && expression(bound));
      return spelt(
        { kind: 'slice', object: expression(field(node, 'operand')), start, end },
        field(node, 'capacity')?.text,
      );
    }
    case 'call_expression':
      return call(node);
    case 'type_conversion_expression':
      return conversion(node);
    case 'type_assertion_expression':
      return spelt(expression(field(node, 'operand')), `(${spelling(field(node, 'type') ?? node)})`);
    case 'composite_literal':
      return composite(typeOf(field(node, 'type')), field(node, 'body') ?? node);
    case 'func_literal':
      return functionOf(node);
    case 'unary_expression':
      return unary(textOf(node, 'operator'), expression(field(node, 'operand')));
    case 'binary_expression': {
      const [left, right] = [expression(field(node, 'left')), expression(field(node, 'right'))];
      return { kind: 'binary', operator: textOf(node, 'operator'), left, right };
    }
    default:
      if (node.type === 'ERROR') return opaque(node.text, partsOf(node).map(expression));
      return node.type.endsWith('_literal') ? opaque(node.text) : typeOf(node);
  }
}

export function opaque(text: string, parts: Expression[] = []): Expression {
  return { kind: 'opaque', text, parts };
}

export function expressions(list: Node | undefined): Expression[] {
  return list ? (list.type === 'expression_list' ? partsOf(list) : [list]).map(expression) : [];
}

/** What stands left of `=`. */
export function target(node: Expression): Pattern {
  if (node.kind === 'name' || node.kind === 'member' || node.kind === 'index') return node;
  return { kind: 'member', object: node, name: '*' };
}

export function unquote(literal: string): string {
  if (literal.startsWith('`')) return literal.slice(1, -1);
  return literal.slice(1, -1).replace(/\\(.)/g, (escape, letter: string) => ESCAPES[letter] ?? escape);
}

/** A pointer is the thing that it points at. */
function unary(operator: string, value: Expression): Expression {
  return operator === '&' || operator === '*' ? spelt(value, operator) : { kind: 'unary', operator, value };
}

function call(node: Node): Call {
  const callee = field(node, 'function');
  const list = field(node, 'arguments');
  const args = (list ? partsOf(list) : []).map((argument): Expression | Spread =>
    argument.type === 'variadic_argument'
      ? { kind: 'spread', value: expression(partsOf(argument)[0]) }
      : expression(argument),
  );
  const [type] = args;
  if (
    callee?.text === 'new' &&
    (type?.kind === 'name' || type?.kind === 'member') &&
    !PREDECLARED_TYPES.has(nameIn(type) ?? '')
  )
    return { kind: 'call', new: true, callee: spelt(type, 'new'), args: [], ...linesOf(node) };
  const name = callee?.type === 'selector_expression' ? field(callee, 'field') : undefined;
  const types = field(node, 'type_arguments');
  return {
    kind: 'call',
    callee: types ? spelt(expression(callee), spelling(types)) : expression(callee),
    args,
    line: linesOf(name ?? node).line,
    endLine: linesOf(node).endLine,
  };
}

/** The grammar also takes the call of a generic function, `f[T](x)`, for one. */
function conversion(node: Node): Expression {
  const [type, operand] = [typeOf(field(node, 'type')), expression(field(node, 'operand'))];
  if (type.kind === 'opaque') return spelt(operand, speltOn(type) || type.text);
  return { kind: 'call', callee: type, args: [operand], ...linesOf(node) };
}

/** A slice is a list and a map an object. A value of a named type is a call of that type. */
function composite(type: Expression, body: Node): Expression {
  const inner = elementOf(type) ?? { kind: 'name', name: ELIDED };
  const valueOf = (element: Node | undefined): Expression => {
    const node = element?.type === 'literal_element' ? partsOf(element)[0] : element;
    return node?.type === 'literal_value' ? composite(inner, node) : expression(node);
  };
  const elements = partsOf(body).map((element) => {
    const [first, second] = element.type === 'keyed_element' ? partsOf(element) : [];
    return { key: first && valueOf(first), value: valueOf(second ?? element), ...linesOf(element) };
  });
  const keyed = elements.flatMap(({ key, ...rest }) => (key ? { kind: 'property' as const, key, ...rest } : []));
  const isMap = type.kind === 'opaque' && type.text === 'map';
  // An empty slice may be there for a decoder to fill, so it has to name the type of its elements.
  if (elementOf(type) && elements.length === 0) {
    const args: Expression[] = isMap ? [type] : [type, { kind: 'literal', value: 0 }];
    return { kind: 'call', callee: { kind: 'name', name: 'make' }, args, ...linesOf(body) };
  }
  if (isMap || keyed.some(({ key }) => key.kind !== 'name') || (elementOf(type) && keyed.length > 0))
    return spelt({ kind: 'object', properties: keyed }, speltOn(type));
  if (elementOf(type)) return spelt({ kind: 'list', items: elements.map(({ value }) => value) }, speltOn(type));
  return {
    kind: 'call',
    new: true,
    callee: type,
    args: keyed.length > 0 ? [] : elements.map(({ value }) => value),
    keywords: keyed.map(({ key, value }) => ({ name: key.kind === 'name' ? key.name : '', value })),
    ...linesOf(body),
  };
}
