import type { Call, Expression, Pattern, Property, Spread } from '../../../syntax/summary.js';
import { spelt } from '../../../syntax/spelt.js';
import { flags, unlessEmpty } from '../../../syntax/flags.js';
import { lambda } from './functions.js';
import { asyncOf, dottedName, field, linesOf, partsOf, type Node } from './nodes.js';
import { text } from './strings.js';

const OPERATORS: Record<string, string> = { and: '&&', or: '||' };

/** A part that is missing comes from a syntax error, which the summary reports. */
export function expression(node: Node | undefined): Expression {
  if (!node) return { kind: 'opaque', text: 'missing', parts: [] };
  const { type } = node;
  switch (type) {
    case 'identifier':
      return { kind: 'name', name: node.text };
    case 'string':
      return text([node]);
    case 'integer':
    case 'float': {
      const value = Number(node.text.replaceAll('_', ''));
      const isExact = type === 'float' ? Number.isFinite(value) : Number.isSafeInteger(value);
      if (!isExact) return { kind: 'opaque', text: node.text, parts: [] };
      return spelt({ kind: 'literal', value }, type === 'float' && type);
    }
    case 'true':
    case 'false':
    case 'none':
      return { kind: 'literal', value: type === 'none' ? null : type === 'true' };
    default:
      return compound(node, type, partsOf(node));
  }
}

function compound(node: Node, type: string, parts: Node[]): Expression {
  const [first, second, third] = parts;
  switch (type) {
    case 'attribute':
    case 'member_type':
      return { kind: 'member', object: expression(first), name: second?.text ?? '' };
    case 'call':
      return call(node, first, second);
    case 'concatenated_string':
      return text(parts);
    case 'parenthesized_expression':
    case 'as_pattern_target':
      return expression(first);
    case 'type':
      return annotation(first);
    case 'list':
      return { kind: 'list', items: parts.map(item) };
    case 'tuple':
    case 'set':
    case 'expression_list':
    case 'pattern_list':
      return spelt({ kind: 'list', items: parts.map(item) }, type === 'set' ? type : 'tuple');
    case 'dictionary':
      return { kind: 'object', properties: parts.map(entry) };
    case 'subscript':
      // `a[k,]` has a tuple for its key.
      return spelt(subscript(expression(first), parts.slice(1)), parts.length === 2 && /,\s*]$/.test(node.text) && ',');
    case 'generic_type': {
      // The strings of `Literal['a']` are values, not quoted types.
      const types = second ? partsOf(second) : [];
      return subscript(expression(first), first?.text === 'Literal' ? types.flatMap(partsOf) : types);
    }
    case 'union_type':
      return { kind: 'binary', operator: '|', left: expression(first), right: expression(second) };
    case 'binary_operator':
    case 'boolean_operator': {
      const operator = field(node, 'operator')?.type ?? '';
      return {
        kind: 'binary',
        operator: OPERATORS[operator] ?? operator,
        left: expression(first),
        right: expression(second),
      };
    }
    case 'comparison_operator':
      return comparison(node, parts.map(expression));
    case 'not_operator':
      return { kind: 'unary', operator: '!', value: expression(first) };
    case 'unary_operator':
      return { kind: 'unary', operator: field(node, 'operator')?.type ?? '', value: expression(first) };
    case 'await':
      return { kind: 'unary', operator: 'await', value: expression(first) };
    case 'yield': {
      const operator = node.child(1)?.type === 'from' ? 'yield*' : 'yield';
      return { kind: 'unary', operator, value: first ? expression(first) : { kind: 'literal', value: null } };
    }
    case 'conditional_expression':
      return { kind: 'conditional', test: expression(second), then: expression(first), otherwise: expression(third) };
    case 'assignment':
    case 'named_expression':
      return { kind: 'assign', target: target(first), value: expression(parts.at(-1)) };
    case 'augmented_assignment':
      return {
        kind: 'assign',
        target: target(first),
        value: expression(second),
        operator: field(node, 'operator')?.type.slice(0, -1),
      };
    case 'lambda':
      return lambda(node);
    case 'list_comprehension':
    case 'dictionary_comprehension':
      return comprehension(parts);
    case 'set_comprehension':
    case 'generator_expression':
      return spelt(comprehension(parts), type);
    case 'slice':
      return {
        kind: 'opaque',
        text: node.children.map((child) => (child.type === ':' ? ':' : '_')).join(''),
        parts: parts.map(expression),
      };
    default:
      return { kind: 'opaque', text: type, parts: parts.map(expression) };
  }
}

/** A quoted type is read for the names in it. */
function annotation(node: Node | undefined): Expression {
  const value = expression(node);
  if (value.kind !== 'literal' || typeof value.value !== 'string') return value;
  const names = value.value.match(/[\p{L}_][\p{L}\d_.]*/gu) ?? [];
  return names[0] === value.value
    ? dottedName(value.value)
    : { kind: 'opaque', text: value.value, parts: names.map(dottedName) };
}

function item(node: Node): Expression | Spread {
  return node.type === 'list_splat' ? { kind: 'spread', value: expression(partsOf(node)[0]) } : expression(node);
}

function entry(node: Node): Property | Spread {
  const [key, value] = partsOf(node);
  if (node.type !== 'pair') return { kind: 'spread', value: expression(key) };
  return { kind: 'property', key: expression(key), value: expression(value), ...linesOf(node) };
}

function subscript(object: Expression, indexes: Node[]): Expression {
  const [only] = indexes;
  if (indexes.length !== 1 || !only)
    return { kind: 'index', object, index: { kind: 'list', items: indexes.map(item) } };
  if (only.type !== 'slice') return { kind: 'index', object, index: expression(only) };
  const bounds: (Expression | undefined)[] = [undefined];
  for (const child of only.children) {
    if (child.type === ':') bounds.push(undefined);
    else if (!child.isExtra) bounds[bounds.length - 1] = expression(child);
  }
  const [start, end, step] = bounds;
  const slice: Expression = { kind: 'slice', object, start, end };
  return step ? { kind: 'opaque', text: 'step', parts: [slice, step] } : slice;
}

function call(node: Node, target: Node | undefined, list: Node | undefined): Call {
  const given = list?.type === 'argument_list' ? argumentsOf(list) : { args: [expression(list)] };
  return {
    kind: 'call',
    callee: expression(target),
    ...given,
    line: (list ?? node).startPosition.row + 1,
    endLine: node.endPosition.row + 1,
  };
}

export function argumentsOf(list: Node): Pick<Call, 'args' | 'keywords'> {
  const args: Call['args'] = [];
  const keywords: NonNullable<Call['keywords']> = [];
  for (const node of partsOf(list)) {
    const { type } = node;
    if (type === 'keyword_argument') {
      const [name, value] = partsOf(node);
      keywords.push({ name: name?.text ?? '', value: expression(value) });
    } else if (type === 'dictionary_splat') keywords.push({ value: expression(partsOf(node)[0]) });
    else args.push(item(node));
  }
  return { args, keywords: unlessEmpty(keywords) };
}

/** `a < b < c` is `a < b and b < c`. */
function comparison(node: Node, operands: Expression[]): Expression {
  const tests = node.childrenForFieldName('operators').map(({ type: operator }, index): Expression => ({
    kind: 'binary',
    operator,
    left: operands[index] ?? expression(undefined),
    right: operands[index + 1] ?? expression(undefined),
  }));
  return tests
    .slice(1)
    .reduce((left, right) => ({ kind: 'binary', operator: '&&', left, right }), tests[0] ?? expression(undefined));
}

function comprehension([body, ...rest]: Node[]): Expression {
  const clauses: (Expression & { kind: 'comprehension' })['clauses'] = [];
  for (const clause of rest) {
    const [first, second] = partsOf(clause);
    if (clause.type === 'for_in_clause')
      clauses.push(spelt({ target: target(first), items: expression(second), tests: [] }, asyncOf(clause)));
    else clauses.at(-1)?.tests.push(expression(first));
  }
  if (body?.type !== 'pair') return { kind: 'comprehension', value: expression(body), clauses };
  const [key, value] = partsOf(body);
  return { kind: 'comprehension', key: expression(key), value: expression(value), clauses };
}

const UNPACKING = new Set(['pattern_list', 'tuple_pattern', 'list_pattern', 'tuple', 'list']);

export function target(node: Node | undefined): Pattern {
  if (node && UNPACKING.has(node.type)) {
    const items = partsOf(node).map((part) => {
      const rest = part.type.startsWith('list_splat');
      return { target: target(rest ? partsOf(part)[0] : part), ...flags({ rest }) };
    });
    return { kind: 'listPattern', items };
  }
  if (node?.type === 'as_pattern_target' && node.namedChildCount > 0) return target(partsOf(node)[0]);
  const value = expression(node);
  if (value.kind === 'slice')
    return { kind: 'index', object: value.object, index: { kind: 'opaque', text: 'slice', parts: [value] } };
  return value.kind === 'name' || value.kind === 'member' || value.kind === 'index'
    ? value
    : { kind: 'listPattern', items: [] };
}
