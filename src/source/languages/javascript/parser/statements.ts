import type { ts as TS } from 'ts-morph';
import type { Expression, Lines, Statement } from '../../../syntax/summary.js';
import { spelt } from '../../../syntax/spelt.js';
import { flags } from '../../../syntax/flags.js';
import { hasModifier, linesOf, ts, type File } from './compiler.js';
import { declaration, variables } from './declarations.js';
import { expression, literal } from './expressions.js';
import { assignmentTarget, bindingTarget } from './patterns.js';

export function statements(nodes: readonly TS.Statement[], file: File): Statement[] {
  return nodes.flatMap((node) => statement(node, file));
}

/** With or without braces, a body is the same. */
function nested(node: TS.Statement | undefined, file: File): Statement[] {
  return node ? statements(ts.isBlock(node) ? node.statements : [node], file) : [];
}

function statement(node: TS.Statement, file: File): Statement | Statement[] {
  const lines = linesOf(node, file);
  if (ts.isExpressionStatement(node)) {
    return ts.isStringLiteral(node.expression)
      ? []
      : { kind: 'expression', value: expression(node.expression, file), ...lines };
  }
  if (ts.isReturnStatement(node) || ts.isThrowStatement(node)) {
    const value = node.expression && expression(node.expression, file);
    return { kind: ts.isReturnStatement(node) ? 'return' : 'throw', value, ...lines };
  }
  if (ts.isIfStatement(node)) {
    const [then, otherwise] = [nested(node.thenStatement, file), nested(node.elseStatement, file)];
    return { kind: 'if', test: expression(node.expression, file), then, otherwise, ...lines };
  }
  if (ts.isBlock(node)) return { kind: 'block', body: nested(node, file), ...lines };
  if (ts.isBreakOrContinueStatement(node))
    return spelt({ kind: ts.isBreakStatement(node) ? 'break' : 'continue', ...lines }, node.label?.text);
  if (ts.isTryStatement(node)) return tryStatement(node, lines, file);
  if (ts.isSwitchStatement(node)) return switchStatement(node, lines, file);
  if (ts.isLabeledStatement(node))
    return statements([node.statement], file).map((inner) => spelt(inner, `${node.label.text}:`));
  if (ts.isWithStatement(node)) return statement(node.statement, file);
  if (ts.isIterationStatement(node, false)) return loop(node, lines, file);
  return hasModifier(node, ts.SyntaxKind.DeclareKeyword) ? [] : declaration(node, lines, file);
}

function loop(node: TS.IterationStatement, lines: Lines, file: File): Statement {
  const body = nested(node.statement, file);
  if (ts.isForOfStatement(node) || ts.isForInStatement(node)) {
    const { initializer } = node;
    const declared = ts.isVariableDeclarationList(initializer) ? initializer.declarations[0] : undefined;
    const target = declared ? bindingTarget(declared.name, file) : assignmentTarget(initializer as TS.Expression, file);
    const items = expression(node.expression, file);
    const each: Statement = {
      kind: 'each',
      target,
      items,
      body,
      ...flags({ keys: ts.isForInStatement(node) }),
      ...lines,
    };
    return spelt(spelt(each, !declared && '='), ts.isForOfStatement(node) && node.awaitModifier && 'await');
  }
  if (!ts.isForStatement(node)) {
    const test = expression((node as TS.WhileStatement).expression, file);
    return spelt({ kind: 'loop', test, body, ...lines }, ts.isDoStatement(node) && 'do');
  }
  const [test, step] = [node.condition, node.incrementor].map((part) => part && expression(part, file));
  const start: Statement[] = [];
  if (node.initializer && ts.isVariableDeclarationList(node.initializer))
    start.push(...variables(node.initializer, file));
  else if (node.initializer) start.push({ kind: 'expression', value: expression(node.initializer, file), ...lines });
  return { kind: 'block', body: [...start, { kind: 'loop', test, step, body, ...lines }], ...lines };
}

function tryStatement({ tryBlock, catchClause, finallyBlock }: TS.TryStatement, lines: Lines, file: File): Statement {
  const variable = catchClause?.variableDeclaration;
  const value: Expression = { kind: 'opaque', text: 'caught', parts: [] };
  const caught: Statement[] = variable
    ? [{ kind: 'declare', target: bindingTarget(variable.name, file), value, ...linesOf(variable, file) }]
    : [];
  const handlers = catchClause ? [[...caught, ...nested(catchClause.block, file)]] : [];
  return { kind: 'try', body: nested(tryBlock, file), handlers, finally: nested(finallyBlock, file), ...lines };
}

const LEAVES = new Set<Statement['kind']>(['break', 'continue', 'return', 'throw']);
const MAX_FALL_THROUGH = 4;

/** A chain of tests. A case that falls through also holds the statements of the next few. */
function switchStatement(node: TS.SwitchStatement, lines: Lines, file: File): Statement {
  const subject = expression(node.expression, file);
  const cases: { labels: TS.CaseOrDefaultClause[]; body: Statement[] }[] = [];
  for (const [index, clause] of node.caseBlock.clauses.entries()) {
    if (node.caseBlock.clauses[index - 1]?.statements.length !== 0) cases.push({ labels: [], body: [] });
    const current = cases.at(-1) as (typeof cases)[number];
    current.labels.push(clause);
    current.body = clause.statements.flatMap((inner) => nested(inner, file));
  }
  const bodyFrom = (start: number): Statement[] => {
    const bodies = cases.slice(start, start + MAX_FALL_THROUGH).map(({ body }) => body);
    const last = bodies.findIndex((body) => body.some(({ kind }) => LEAVES.has(kind)));
    return bodies.slice(0, last < 0 ? undefined : last + 1).flat();
  };

  const fallback = cases.findIndex(({ labels }) => labels.some(ts.isDefaultClause));
  const chain = cases.reduceRight(
    (otherwise, { labels }, index): Statement[] => {
      const tests = labels.filter(ts.isCaseClause).map((label): Expression => ({
        kind: 'binary',
        operator: '===',
        left: subject,
        right: expression(label.expression, file),
      }));
      if (tests.length === 0) return otherwise;
      const test = tests.reduce((left, right) => ({ kind: 'binary', operator: '||', left, right }));
      const { line } = linesOf(labels[0] as TS.Node, file);
      return [{ kind: 'if', test, then: bodyFrom(index), otherwise, line, endLine: lines.endLine }];
    },
    fallback < 0 ? [] : bodyFrom(fallback),
  );

  // A loop of one round gives `break` its meaning.
  return {
    kind: 'each',
    target: { kind: 'listPattern', items: [] },
    items: { kind: 'list', items: [literal()] },
    body: chain,
    ...lines,
  };
}
