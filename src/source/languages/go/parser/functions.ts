import { flags } from '../../../syntax/flags.js';
import { spelt } from '../../../syntax/spelt.js';
import type { Expression, FunctionExpression, Parameter, Statement } from '../../../syntax/summary.js';
import { flatten } from '../../../syntax/walk.js';
import { field, linesOf, partsOf, type Node } from '../../tree-sitter.js';
import { block } from './statements.js';
import { spelling, typeOf } from './types.js';

/** A method's receiver is its first parameter. Several results are one list, and `returns` is the type of the first. */
export function functionOf(node: Node): FunctionExpression {
  const lines = linesOf(node);
  const result = field(node, 'result');
  const results = result?.type === 'parameter_list' ? parametersOf(result) : [];
  const named = results.filter(({ target }) => target.kind === 'name' && target.name !== '');
  const body = block(field(node, 'body'));
  for (const statement of named.length > 0 ? flatten(body) : []) {
    if (statement.kind === 'return') statement.value ??= together(named.map(({ target }) => target as Expression));
  }
  const zeroed = named.map(({ target, type }): Statement => ({
    kind: 'declare',
    target,
    type,
    line: lines.line,
    endLine: lines.line,
  }));
  const signature = [field(node, 'type_parameters'), result].flatMap((part) => (part ? spelling(part) : []));
  return spelt(
    {
      kind: 'function',
      name: field(node, 'name')?.text,
      parameters: [field(node, 'receiver'), field(node, 'parameters')].flatMap(parametersOf),
      returns: results[0]?.type ?? (result && typeOf(result)),
      body: [...zeroed, ...body],
      ...lines,
    },
    signature.join(' '),
  );
}

export function together(values: Expression[]): Expression | undefined {
  return values.length > 1 ? { kind: 'list', items: values } : values[0];
}

function parametersOf(list: Node | undefined): Parameter[] {
  return (list ? partsOf(list) : []).flatMap((node) => {
    const names = node.childrenForFieldName('name').map(({ text }) => text);
    return (names.length > 0 ? names : ['']).map((name) => ({
      target: { kind: 'name' as const, name },
      type: typeOf(field(node, 'type')),
      ...flags({ rest: node.type === 'variadic_parameter_declaration' }),
    }));
  });
}
