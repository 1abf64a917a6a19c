import type { Expression, ImportBinding, Lines, Statement } from '../../../syntax/summary.js';
import { spelt } from '../../../syntax/spelt.js';
import { flags } from '../../../syntax/flags.js';
import { expression, target } from './expressions.js';
import { definition } from './functions.js';
import { asyncOf, dottedName, field, linesOf, partsOf, type Node } from './nodes.js';

export function block(node: Node | undefined): Statement[] {
  return node ? partsOf(node).flatMap(statement) : [];
}

function statement(node: Node): Statement | Statement[] {
  const { type } = node;
  const lines = linesOf(node);
  switch (type) {
    case 'expression_statement':
      return partsOf(node).flatMap((part) => expressionStatement(part, lines));
    case 'function_definition':
    case 'class_definition':
    case 'decorated_definition':
      return definition(node, lines);
    case 'import_statement':
      return partsOf(node).map((part) => plainImport(part, lines));
    case 'import_from_statement':
      return importFrom(partsOf(node), lines);
    case 'return_statement':
    case 'raise_statement': {
      const [value, cause] = partsOf(node).map(expression);
      return type === 'return_statement'
        ? { kind: 'return', value, ...lines }
        : { kind: 'throw', value, cause, ...lines };
    }
    case 'if_statement':
      return branches([node, ...node.childrenForFieldName('alternative')], lines);
    case 'for_statement': {
      const [items, body] = [expression(field(node, 'right')), block(field(node, 'body'))];
      const loop: Statement = { kind: 'each', target: target(field(node, 'left')), items, body, ...lines };
      return withElse(spelt(loop, asyncOf(node)), node);
    }
    case 'while_statement': {
      const [test, body] = [expression(field(node, 'condition')), block(field(node, 'body'))];
      return withElse({ kind: 'loop', test, body, ...lines }, node);
    }
    case 'try_statement':
      return tryStatement(partsOf(node), lines);
    case 'with_statement': {
      const items = partsOf(partsOf(node)[0] ?? node).map((item) => withItem(field(item, 'value'), linesOf(item)));
      const body = [...items.map((item) => spelt(item, `${asyncOf(node)}with`)), ...block(field(node, 'body'))];
      return { kind: 'block', body, ...lines };
    }
    case 'match_statement':
      return matchStatement(node, lines);
    case 'break_statement':
    case 'continue_statement':
      return { kind: type === 'break_statement' ? 'break' : 'continue', ...lines };
    case 'global_statement':
    case 'nonlocal_statement':
      return {
        kind: 'outer',
        names: partsOf(node).map(({ text }) => text),
        ...flags({ global: type === 'global_statement' }),
        ...lines,
      };
    case 'type_alias_statement': {
      const [alias, value] = partsOf(node);
      return {
        kind: 'declare',
        target: { kind: 'name', name: alias?.text.split('[')[0] ?? '' },
        value: expression(value),
        ...lines,
      };
    }
    case 'pass_statement':
    case 'future_import_statement':
      return [];
    default:
      return expressionStatement(node, lines);
  }
}

function expressionStatement(node: Node, lines: Lines): Statement[] {
  const { type } = node;
  if (type === 'string' || type === 'ellipsis') return [];
  if (type !== 'assignment') return [{ kind: 'expression', value: expression(node), ...lines }];
  const bound = target(field(node, 'left'));
  const [value, annotation] = [field(node, 'right'), field(node, 'type')].map((part) => part && expression(part));
  if (bound.kind !== 'member' && bound.kind !== 'index')
    return [{ kind: 'declare', target: bound, value, type: annotation, ...lines }];
  return value ? [{ kind: 'expression', value: { kind: 'assign', target: bound, value }, ...lines }] : [];
}

function importedName(node: Node): { name: string; alias?: string } {
  return node.type === 'aliased_import'
    ? { name: field(node, 'name')?.text ?? '', alias: field(node, 'alias')?.text }
    : { name: node.text };
}

function plainImport(node: Node, lines: Lines): Statement {
  const { name, alias } = importedName(node);
  const [top = ''] = name.split('.');
  const local = alias ?? top;
  return {
    kind: 'import',
    from: name,
    bindings: [{ local, imported: '*', ...flags({ topPackage: !alias && local !== name }) }],
    ...lines,
  };
}

function importFrom([module, ...names]: Node[], lines: Lines): Statement {
  const star = names[0]?.type === 'wildcard_import';
  const bindings = star
    ? []
    : names.map(importedName).map(({ name, alias }): ImportBinding => ({ local: alias ?? name, imported: name }));
  return { kind: 'import', from: module?.text ?? '', bindings, ...flags({ star }), ...lines };
}

function branches([clause, ...rest]: Node[], { endLine }: Lines): Statement[] {
  if (!clause || clause.type === 'else_clause') return block(clause && field(clause, 'body'));
  const lines = { line: clause.startPosition.row + 1, endLine };
  return [
    {
      kind: 'if',
      test: expression(field(clause, 'condition')),
      then: block(field(clause, 'consequence')),
      otherwise: branches(rest, lines),
      ...lines,
    },
  ];
}

function withElse(loop: Statement, node: Node): Statement[] {
  const clause = field(node, 'alternative');
  return [loop, ...asElse(block(clause && field(clause, 'body')))];
}

/** The `else` of a loop or a `try` has no place of its own, and follows the body. */
function asElse(statements: Statement[]): Statement[] {
  return statements.map((inner) => spelt(inner, 'else'));
}

function withItem(node: Node | undefined, lines: Lines): Statement {
  if (node?.type !== 'as_pattern') return { kind: 'expression', value: expression(node), ...lines };
  const [value, alias] = partsOf(node);
  return { kind: 'declare', target: target(alias), value: expression(value), ...lines };
}

function tryStatement([first, ...clauses]: Node[], lines: Lines): Statement {
  const result: Statement & { kind: 'try' } = { kind: 'try', body: block(first), handlers: [], finally: [], ...lines };
  for (const clause of clauses) {
    const parts = partsOf(clause);
    const body = block(parts.pop());
    if (clause.type === 'else_clause') result.body.push(...asElse(body));
    else if (clause.type === 'finally_clause') result.finally = body;
    else {
      const [types, alias] = parts[0]?.type === 'as_pattern' ? partsOf(parts[0]) : [];
      const value: Expression = { kind: 'opaque', text: 'caught', parts: (types ? [types] : parts).map(expression) };
      const line = clause.startPosition.row + 1;
      const caught: Statement = { kind: 'declare', target: target(alias), value, line, endLine: line };
      result.handlers.push([spelt(caught, /^except\s*\*/.test(clause.text) && '*'), ...body]);
    }
  }
  return result;
}

function matchStatement(node: Node, { endLine }: Lines): Statement[] {
  const subjects = node.childrenForFieldName('subject').map(expression);
  const [subject = expression(undefined)] =
    subjects.length > 1 ? [{ kind: 'list', items: subjects } satisfies Expression] : subjects;
  return partsOf(field(node, 'body') ?? node).reduceRight((otherwise: Statement[], clause): Statement[] => {
    const patterns = partsOf(clause).filter(({ type }) => type === 'case_pattern');
    const guard = field(clause, 'guard');
    const then = block(field(clause, 'consequence'));
    if (!guard && patterns.length === 1 && patterns[0]?.text === '_') return then;
    const tests = [
      ...patterns.map((pattern) => caseTest(subject, pattern)),
      ...(guard ? [expression(partsOf(guard)[0])] : []),
    ];
    const test = tests
      .slice(1)
      .reduce((left, right) => ({ kind: 'binary', operator: '&&', left, right }), tests[0] ?? subject);
    return [{ kind: 'if', test, then, otherwise, line: clause.startPosition.row + 1, endLine }];
  }, []);
}

const PLAIN_VALUES = new Set(['string', 'integer', 'true', 'false', 'none']);

function caseTest(subject: Expression, pattern: Node): Expression {
  const [value] = partsOf(pattern);
  const isConstant = value?.type === 'dotted_name' && value.text.includes('.');
  if (value && (isConstant || (PLAIN_VALUES.has(value.type) && value.text === pattern.text))) {
    return {
      kind: 'binary',
      operator: '==',
      left: subject,
      right: isConstant ? dottedName(value.text) : expression(value),
    };
  }
  const names = pattern.descendantsOfType('dotted_name').map(({ text }) => dottedName(text));
  return { kind: 'opaque', text: pattern.text.replace(/[\s,]/g, '').replaceAll("'", '"'), parts: [subject, ...names] };
}
