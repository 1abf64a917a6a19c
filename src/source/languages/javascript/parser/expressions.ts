import type { ts as TS } from 'ts-morph';
import type { Call, Expression, Property, Spread } from '../../../syntax/summary.js';
import { flags } from '../../../syntax/flags.js';
import { lineAt, linesOf, ts, type File } from './compiler.js';
import { classExpression, functionExpression } from './functions.js';
import { assignmentTarget } from './patterns.js';

export const literal = (value?: string | number | boolean | null): Expression => ({ kind: 'literal', value });
export const name = (text: string): Expression & { kind: 'name' } => ({ kind: 'name', name: text });

/** Parentheses and type syntax do nothing at run time. */
export function unwrap(node: TS.Expression): TS.Expression {
  const isWrapper =
    ts.isParenthesizedExpression(node) ||
    ts.isAssertionExpression(node) ||
    ts.isSatisfiesExpression(node) ||
    ts.isNonNullExpression(node) ||
    ts.isExpressionWithTypeArguments(node);
  return isWrapper ? unwrap(node.expression) : node;
}

export function expression(wrapped: TS.Expression, file: File): Expression {
  const node = unwrap(wrapped);
  const of = (child: TS.Expression): Expression => expression(child, file);
  if (ts.isMemberName(node)) return node.text === 'undefined' ? literal() : name(node.text);
  if (ts.isStringLiteralLike(node)) return literal(node.text);
  if (ts.isPropertyAccessExpression(node)) {
    return { kind: 'member', object: of(node.expression), name: node.name.text, ...optional(node) };
  }
  if (ts.isCallOrNewExpression(node)) return call(node, file);
  if (ts.isObjectLiteralExpression(node)) {
    return { kind: 'object', properties: node.properties.map((member) => property(member, file)) };
  }
  if (ts.isArrowFunction(node) || ts.isFunctionExpression(node)) return functionExpression(node, file);
  if (ts.isBinaryExpression(node)) return binary(node, file);
  if (ts.isNumericLiteral(node)) return Number.isFinite(+node.text) ? literal(+node.text) : opaque(node, file);
  if (ts.isArrayLiteralExpression(node)) return { kind: 'list', items: items(node.elements, file) };
  if (ts.isElementAccessExpression(node)) {
    return { kind: 'index', object: of(node.expression), index: of(node.argumentExpression), ...optional(node) };
  }
  if (ts.isTemplateExpression(node)) {
    const spans = node.templateSpans.flatMap((span) => [of(span.expression), literal(span.literal.text)]);
    return { kind: 'template', parts: [literal(node.head.text), ...spans] };
  }
  if (ts.isConditionalExpression(node)) {
    return { kind: 'conditional', test: of(node.condition), then: of(node.whenTrue), otherwise: of(node.whenFalse) };
  }
  if (ts.isRegularExpressionLiteral(node)) {
    const end = node.text.lastIndexOf('/');
    return { kind: 'regex', source: node.text.slice(1, end), flags: node.text.slice(end + 1) };
  }
  if (ts.isClassExpression(node)) return classExpression(node, file);
  if (ts.isMetaProperty(node)) return name(`${ts.tokenToString(node.keywordToken)}.${node.name.text}`);
  return keyword(node) ?? unary(node, file) ?? opaque(node, file);
}

function optional(node: { questionDotToken?: TS.Node }): { optional?: true } {
  return flags({ optional: node.questionDotToken });
}

function keyword({ kind }: TS.Expression): Expression | undefined {
  switch (kind) {
    case ts.SyntaxKind.TrueKeyword:
      return literal(true);
    case ts.SyntaxKind.FalseKeyword:
      return literal(false);
    case ts.SyntaxKind.NullKeyword:
      return literal(null);
    case ts.SyntaxKind.OmittedExpression:
      return literal();
    case ts.SyntaxKind.ThisKeyword:
      return name('this');
    case ts.SyntaxKind.SuperKeyword:
      return name('super');
    default:
      return undefined;
  }
}

function unary(node: TS.Expression, file: File): Expression | undefined {
  const applied = (operator: string, operand?: TS.Expression): Expression => ({
    kind: 'unary',
    operator,
    value: operand ? expression(operand, file) : literal(),
  });
  if (ts.isAwaitExpression(node)) return applied('await', node.expression);
  if (ts.isTypeOfExpression(node)) return applied('typeof', node.expression);
  if (ts.isVoidExpression(node)) return applied('void', node.expression);
  if (ts.isDeleteExpression(node)) return applied('delete', node.expression);
  if (ts.isYieldExpression(node)) return applied(node.asteriskToken ? 'yield*' : 'yield', node.expression);
  if (!ts.isPrefixUnaryExpression(node) && !ts.isPostfixUnaryExpression(node)) return undefined;

  const operator = ts.tokenToString(node.operator) as string;
  if (operator !== '++' && operator !== '--') return applied(operator, node.operand);
  const target = assignmentTarget(node.operand, file);
  const step: Expression = { kind: 'assign', target, operator: operator.slice(1), value: literal(1) };
  if (ts.isPrefixUnaryExpression(node)) return step;
  return { kind: 'binary', operator: operator === '++' ? '-' : '+', left: step, right: literal(1) };
}

function binary({ left, operatorToken: { kind }, right }: TS.BinaryExpression, file: File): Expression {
  const operator = ts.tokenToString(kind) as string;
  if (kind < ts.SyntaxKind.FirstAssignment || kind > ts.SyntaxKind.LastAssignment) {
    return { kind: 'binary', operator, left: expression(left, file), right: expression(right, file) };
  }
  const [target, value] = [assignmentTarget(left, file), expression(right, file)];
  return { kind: 'assign', target, value, operator: operator.slice(0, -1) || undefined };
}

function call(node: TS.CallExpression | TS.NewExpression, file: File): Expression {
  const callee = unwrap(node.expression);
  const line = lineAt((ts.isPropertyAccessExpression(callee) ? callee.name : node).getStart(file), file);
  if (callee.kind === ts.SyntaxKind.ImportKeyword && node.arguments?.[0]) {
    return { kind: 'dynamicImport', from: expression(node.arguments[0], file), line };
  }
  return {
    kind: 'call',
    callee: expression(callee, file),
    args: items(node.arguments ?? [], file),
    ...(ts.isNewExpression(node) ? { new: true } : optional(node)),
    line,
    endLine: lineAt(node.end, file),
  } satisfies Call;
}

function items(nodes: readonly TS.Expression[], file: File): (Expression | Spread)[] {
  return nodes.map((node) =>
    ts.isSpreadElement(node) ? { kind: 'spread', value: expression(node.expression, file) } : expression(node, file),
  );
}

export function propertyKey(node: TS.PropertyName, file: File): Expression {
  return ts.isComputedPropertyName(node) ? expression(node.expression, file) : literal(node.text);
}

function property(node: TS.ObjectLiteralElementLike, file: File): Property | Spread {
  if (ts.isSpreadAssignment(node)) return { kind: 'spread', value: expression(node.expression, file) };
  const key = propertyKey(node.name, file);
  const lines = linesOf(node, file);
  if (ts.isPropertyAssignment(node))
    return { kind: 'property', key, value: expression(node.initializer, file), ...lines };
  if (ts.isShorthandPropertyAssignment(node)) return { kind: 'property', key, value: name(node.name.text), ...lines };
  // A setter must not displace the getter of its name.
  const own = ts.isSetAccessor(node) ? ({ kind: 'template', parts: [literal('set '), key] } satisfies Expression) : key;
  return { kind: 'property', key: own, value: functionExpression(node, file), ...lines };
}

/** JSX, tagged templates and big integers: their words, and the expressions within. */
function opaque(node: TS.Node, file: File): Expression {
  const words: string[] = [ts.SyntaxKind[node.kind]];
  const parts: Expression[] = [];
  const attributes: [string, number][] = [];
  const visit = (child: TS.Node): void => {
    if (ts.isJsxAttribute(child)) {
      words.push(child.name.getText(file));
      attributes.push([child.name.getText(file), child.initializer ? parts.length : -1]);
      if (child.initializer) visit(child.initializer);
    } else if (ts.isJsxText(child)) words.push(...(child.text.match(/\S+/g) ?? []));
    else if (ts.isExpression(child) && !ts.isJsxExpression(child)) {
      parts.push(expression(child, file));
      // Where it stands among the words.
      words.push(`{${parts.length}}`);
    } else child.forEachChild(visit);
  };
  if (ts.isLiteralExpression(node)) words.push(node.text);
  // A tag also gets the text with its escapes as they are written.
  if (ts.isTaggedTemplateExpression(node)) words.push(...(node.template.getText(file).match(/\\./g) ?? []));
  node.forEachChild(visit);
  const element = attributes.length > 0 && { element: { line: lineAt(node.getStart(file), file), attributes } };
  return { kind: 'opaque', text: words.join(' '), parts, ...element };
}
