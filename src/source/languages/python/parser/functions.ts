import type {
  ClassExpression,
  ClassMember,
  Expression,
  FunctionExpression,
  Lines,
  Parameter,
  Statement,
} from '../../../syntax/summary.js';
import { spelt } from '../../../syntax/spelt.js';
import { flags, unlessEmpty } from '../../../syntax/flags.js';
import { argumentsOf, expression, target } from './expressions.js';
import { asyncOf, field, linesOf, partsOf, type Node } from './nodes.js';
import { block } from './statements.js';

/** A `def` or a `class`, with its decorators. */
export function definition(outer: Node, lines: Lines): Statement {
  const node = field(outer, 'definition') ?? outer;
  const decorators =
    node === outer
      ? undefined
      : partsOf(outer)
          .slice(0, -1)
          .map((decorator) => expression(partsOf(decorator)[0]));
  const name = field(node, 'name')?.text ?? '';
  const generics = field(node, 'type_parameters')?.text.replace(/\s/g, '');
  const value = spelt(node.type === 'class_definition' ? classOf(node) : functionOf(node), generics);
  return { kind: 'declare', target: { kind: 'name', name }, value: { ...value, name, decorators, ...lines }, ...lines };
}

function functionOf(node: Node): Omit<FunctionExpression, keyof Lines> {
  const body = block(field(node, 'body'));
  const returns = field(node, 'return_type');
  return {
    kind: 'function',
    parameters: parameters(field(node, 'parameters')),
    body,
    returns: returns && expression(returns),
    ...flags({ async: asyncOf(node), generator: node.text.includes('yield') && yields(body) }),
  };
}

/** Whether it yields itself, and not only in a nested function. */
function yields(part: unknown): boolean {
  if (typeof part !== 'object' || part === null) return false;
  const node = part as Expression;
  if (node.kind === 'unary' && node.operator.startsWith('yield')) return true;
  return node.kind !== 'function' && Object.values(part).some(yields);
}

export function lambda(node: Node): FunctionExpression {
  const lines = linesOf(node);
  const body: Statement[] = [{ kind: 'return', value: expression(field(node, 'body')), ...lines }];
  return { kind: 'function', parameters: parameters(field(node, 'parameters')), body, ...lines };
}

function parameters(list: Node | undefined): Parameter[] {
  let found: Parameter[] = [];
  let keywordOnly = false;
  for (const node of list ? partsOf(list) : []) {
    const { type } = node;
    if (type === 'keyword_separator') keywordOnly = true;
    if (type === 'positional_separator') found = found.map((parameter) => spelt(parameter, '/'));
    if (type.endsWith('_separator')) continue;
    const [bound = node, ...details] = type.endsWith('parameter') ? partsOf(node) : [];
    const [rest, restKeywords] = [bound.type === 'list_splat_pattern', bound.type === 'dictionary_splat_pattern'];
    found.push({
      target: target(rest || restKeywords ? partsOf(bound)[0] : bound),
      type: type.startsWith('typed') ? expression(details[0]) : undefined,
      default: type.includes('default') ? expression(details.at(-1)) : undefined,
      ...flags({ rest, restKeywords, keywordOnly: keywordOnly && !restKeywords }),
    });
    keywordOnly ||= rest;
  }
  return found;
}

function classOf(node: Node): Omit<ClassExpression, keyof Lines> {
  const list = field(node, 'superclasses');
  const { args = [], keywords = [] } = list ? argumentsOf(list) : {};
  return {
    kind: 'class',
    bases: args.map((base) => (base.kind === 'spread' ? { kind: 'opaque', text: 'bases', parts: [base.value] } : base)),
    keywords: unlessEmpty(keywords),
    members: block(field(node, 'body')).map(member),
  };
}

function member(statement: Statement): ClassMember {
  const lines = { line: statement.line, endLine: statement.endLine };
  if (statement.kind !== 'declare' || statement.target.kind !== 'name')
    return { kind: 'statements', body: [statement], ...lines };
  const {
    target: { name },
    value,
    type,
  } = statement;
  return value?.kind === 'function' && value.name
    ? { kind: 'method', name, value, ...lines }
    : { kind: 'field', name, value, type, static: true, ...lines };
}
