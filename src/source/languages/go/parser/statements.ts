import { isDeepStrictEqual } from 'node:util';
import type { Call, Expression, Lines, Pattern, Statement } from '../../../syntax/summary.js';
import { spelt, speltOn } from '../../../syntax/spelt.js';
import { blocksOf, nameIn } from '../../../syntax/walk.js';
import { field, linesOf, partsOf, type Node } from '../../tree-sitter.js';
import { APPEND, PAIRS } from '../forms.js';
import { declarations, settingOf, unpacking } from './declarations.js';
import { endsProgram, isNewError, onFailure } from './failures.js';
import { expression, expressions, opaque, target } from './expressions.js';
import { together } from './functions.js';
import { spelling, textOf } from './types.js';

export function block(node: Node | undefined): Statement[] {
  return node ? partsOf(node).flatMap(statement) : [];
}

function statement(node: Node): Statement[] {
  const lines = linesOf(node);
  const effect = (value: Expression): Statement[] => [{ kind: 'expression', value, ...lines }];
  switch (node.type) {
    case 'statement_list':
      return block(node);
    case 'block':
      return [{ kind: 'block', body: block(node), ...lines }];
    case 'expression_statement': {
      const value = expression(partsOf(node)[0]);
      if (endsProgram(value)) return [...effect(value), { kind: 'throw', ...lines }];
      return [...effect(value), ...boundFlag(value).flatMap(effect)];
    }
    // What start-up does beside itself, such as starting the server, it does in time.
    case 'go_statement':
      return effect(spelt(expression(partsOf(node)[0]), 'go'));
    case 'defer_statement':
    case 'send_statement':
      return effect(opaque(node.type, partsOf(node).map(expression)));
    case 'short_var_declaration':
    case 'assignment_statement':
    case 'receive_statement':
      return assignment(node, lines);
    case 'inc_statement':
    case 'dec_statement': {
      const operator = node.type === 'inc_statement' ? '+' : '-';
      const counter = target(expression(partsOf(node)[0]));
      return effect({ kind: 'assign', target: counter, operator, value: { kind: 'literal', value: 1 } });
    }
    case 'return_statement': {
      const values = expressions(partsOf(node)[0]);
      return [{ kind: isNewError(values.at(-1)) ? 'throw' : 'return', value: together(values), ...lines }];
    }
    case 'break_statement':
    case 'continue_statement':
      return [
        spelt({ kind: node.type === 'break_statement' ? 'break' : 'continue', ...lines }, partsOf(node)[0]?.text),
      ];
    case 'labeled_statement':
      return [...effect(opaque(`${textOf(node, 'label')}:`)), ...partsOf(node).slice(1).flatMap(statement)];
    case 'if_statement':
      return afterInitialiser(node, [branch(node, lines)]);
    case 'for_statement':
      return loop(node, lines);
    case 'expression_switch_statement':
    case 'type_switch_statement':
    case 'select_statement':
      return afterInitialiser(node, cases(node, lines));
    case 'const_declaration':
    case 'var_declaration':
    case 'type_declaration':
      return declarations(node);
    case 'empty_statement':
      return [];
    default:
      return effect(node.type === 'ERROR' ? expression(node) : opaque(spelling(node)));
  }
}

function declares(node: Node): boolean {
  return node.children.some(({ type }) => type === ':=');
}

function assignment(node: Node, lines: Lines): Statement[] {
  const targets = expressions(field(node, 'left')).map(target);
  const values = expressions(field(node, 'right'));
  if (targets.length === 0) return values.map((value) => ({ kind: 'expression', value, ...lines }));
  const sides = unpacking(targets, values);
  if (declares(node)) return [{ kind: 'declare', ...sides, ...lines }];
  const items = appended(sides);
  if (items)
    return [
      {
        kind: 'expression',
        value: { kind: 'assign', ...sides, operator: APPEND, value: { kind: 'list', items } },
        ...lines,
      },
    ];
  const operator = textOf(node, 'operator').slice(0, -1) || undefined;
  return [{ kind: 'expression', value: { kind: 'assign', ...sides, operator }, ...lines }];
}

/** What `x = append(x, …)` adds. As an update in place it stays one list, however many branches add to it. */
function appended({ target: slice, value }: ReturnType<typeof unpacking>): Call['args'] | undefined {
  if (value.kind !== 'call' || nameIn(value.callee) !== APPEND) return undefined;
  const [first, ...items] = value.args;
  return isDeepStrictEqual(first, slice) ? items : undefined;
}

/** `flag.StringVar(&prefix, "prefix", "/api", "usage")` gives the variable its default. */
function boundFlag(value: Expression): Expression[] {
  if (value.kind !== 'call' || value.callee.kind !== 'member' || !/^\w+VarP?$/.test(value.callee.name)) return [];
  const [variable, byDefault] = [value.args[0], value.args.at(-2)];
  if (value.args.length < 4 || !variable || variable.kind === 'spread' || speltOn(variable) !== '&') return [];
  if (!byDefault || byDefault.kind === 'spread') return [];
  return [{ kind: 'assign', target: target(variable), value: settingOf(byDefault, value) }];
}

function afterInitialiser(node: Node, rest: Statement[]): Statement[] {
  const initialiser = field(node, 'initializer');
  return initialiser ? [{ kind: 'block', body: [...statement(initialiser), ...rest], ...linesOf(node) }] : rest;
}

function branch(node: Node, lines: Lines): Statement {
  const test = expression(field(node, 'condition'));
  const other = field(node, 'alternative');
  const otherwise = other?.type === 'if_statement' ? statement(other) : block(other);
  return { kind: 'if', test, then: onFailure(test, block(field(node, 'consequence'))), otherwise, ...lines };
}

function loop(node: Node, lines: Lines): Statement[] {
  const body = block(field(node, 'body'));
  const head = partsOf(node).find(({ type }) => type !== 'block');
  if (head?.type === 'range_clause') return [range(head, body, lines)];
  if (head?.type !== 'for_clause') return [{ kind: 'loop', test: head && expression(head), body, ...lines }];
  const [condition, update] = [field(head, 'condition'), field(head, 'update')];
  const [last] = update ? statement(update) : [];
  const step = last?.kind === 'expression' ? last.value : undefined;
  return afterInitialiser(head, [{ kind: 'loop', test: condition && expression(condition), step, body, ...lines }]);
}

function range(head: Node, body: Statement[], lines: Lines): Statement {
  const items = expression(field(head, 'right'));
  const blank: Pattern = { kind: 'name', name: '_' };
  const [key = blank, value] = expressions(field(head, 'left')).map(target);
  const common = spelt({ kind: 'each' as const, body, ...lines }, declares(head) ? '' : '=');
  if (!value) return { ...common, target: key, items, keys: true };
  if (key.kind === 'name' && key.name === '_') return { ...common, target: value, items };
  return {
    ...common,
    target: { kind: 'listPattern', items: [{ target: key }, { target: value }] },
    items: { kind: 'call', callee: { kind: 'name', name: PAIRS }, args: [items], ...linesOf(head) },
  };
}

/** A chain of `if`s, with `default` last. */
function cases(node: Node, lines: Lines): Statement[] {
  const given = field(node, 'value');
  const subject: Expression = { kind: 'name', name: field(node, 'alias')?.text ?? '(subject)' };
  const clauses = partsOf(node).filter(({ type }) => type.endsWith('_case'));
  const bodies = clauses.map((clause) => {
    const colon = clause.children.find(({ type }) => type === ':')?.startIndex ?? 0;
    const received = field(clause, 'communication');
    return [...(received ? [received] : []), ...partsOf(clause).filter(({ startIndex }) => startIndex > colon)];
  });
  const bodyOf = (index: number): Statement[] =>
    (bodies[index] ?? []).flatMap((part) =>
      (part.type === 'statement_list' ? partsOf(part) : [part]).flatMap((inner) =>
        inner.type === 'fallthrough_statement' ? bodyOf(index + 1) : statement(inner),
      ),
    );
  const testOf = (clause: Node): Expression => {
    if (clause.type !== 'expression_case') return opaque(clause.childrenForFieldName('type').map(spelling).join());
    return expressions(field(clause, 'value'))
      .map((right): Expression => (given ? { kind: 'binary', operator: '==', left: subject, right } : right))
      .reduce((left, right) => ({ kind: 'binary', operator: '||', left, right }), { kind: 'literal', value: false });
  };
  const chain = clauses.reduceRight(
    (otherwise, clause, index): Statement[] =>
      clause.type === 'default_case'
        ? otherwise
        : [{ kind: 'if', test: testOf(clause), then: bodyOf(index), otherwise, ...linesOf(clause) }],
    bodyOf(clauses.findIndex(({ type }) => type === 'default_case')),
  );
  const start: Statement[] = given ? [{ kind: 'declare', target: subject, value: expression(given), ...lines }] : [];
  // A loop without a test runs once here, and gives `break` something to leave.
  return [{ kind: breaksOut(chain) ? 'loop' : 'block', body: [...start, ...chain], ...lines }];
}

function breaksOut(body: readonly Statement[]): boolean {
  return body.some(
    (inner) =>
      inner.kind === 'break' || (inner.kind !== 'loop' && inner.kind !== 'each' && blocksOf(inner).some(breaksOut)),
  );
}
