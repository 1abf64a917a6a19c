import type { ts as TS } from 'ts-morph';
import type {
  ClassExpression,
  ClassMember,
  Expression,
  FunctionExpression,
  Parameter,
  Statement,
} from '../../../syntax/summary.js';
import { spelt } from '../../../syntax/spelt.js';
import { flags, unlessEmpty } from '../../../syntax/flags.js';
import { hasModifier, linesOf, ts, type File } from './compiler.js';
import { expression, literal, propertyKey } from './expressions.js';
import { bindingElement } from './patterns.js';
import { statements } from './statements.js';
import { annotation, heritage, statedType } from './types.js';

export function functionExpression(node: TS.FunctionLikeDeclaration, file: File): FunctionExpression {
  const parameters = node.parameters.filter(({ name }) => !(ts.isIdentifier(name) && name.text === 'this'));
  return {
    kind: 'function',
    name: node.name && !ts.isComputedPropertyName(node.name) ? node.name.text : undefined,
    parameters: parameters.map((item) => parameter(item, file)),
    body: body(node.body, file),
    decorators: decorators(node, file),
    returns: node.type && statedType(node.type),
    ...flags({
      arrow: ts.isArrowFunction(node),
      async: hasModifier(node, ts.SyntaxKind.AsyncKeyword),
      generator: node.asteriskToken,
      getter: ts.isGetAccessor(node),
      setter: ts.isSetAccessor(node),
    }),
    ...linesOf(node, file),
  };
}

function body(node: TS.ConciseBody | undefined, file: File): Statement[] {
  if (!node) return [];
  if (ts.isBlock(node)) return statements(node.statements, file);
  return [{ kind: 'return', value: expression(node, file), ...linesOf(node, file) }];
}

function parameter(node: TS.ParameterDeclaration, file: File): Parameter {
  return {
    ...bindingElement(node, file),
    ...annotation(node.type),
    decorators: decorators(node, file),
    ...flags({ field: node.modifiers?.some(ts.isModifier) }),
  };
}

function decorators(node: TS.Node, file: File): Expression[] | undefined {
  const modifiers: readonly TS.ModifierLike[] = (ts.canHaveModifiers(node) && node.modifiers) || [];
  return unlessEmpty(modifiers.filter(ts.isDecorator).map((decorator) => expression(decorator.expression, file)));
}

export function classExpression(node: TS.ClassLikeDeclaration, file: File): ClassExpression {
  const base = node.heritageClauses?.find(({ token }) => token === ts.SyntaxKind.ExtendsKeyword);
  return {
    kind: 'class',
    name: node.name?.text,
    bases: base?.types.map((type) => expression(type.expression, file)) ?? [],
    implements: unlessEmpty(heritage(node, file)),
    decorators: decorators(node, file),
    members: node.members.flatMap((member) => classMember(member, file) ?? []),
    ...linesOf(node, file),
  };
}

function classMember(node: TS.ClassElement, file: File): ClassMember | undefined {
  const lines = linesOf(node, file);
  if (ts.isClassStaticBlockDeclaration(node)) return { kind: 'statements', body: body(node.body, file), ...lines };
  const isMethod = ts.isMethodDeclaration(node) || ts.isAccessor(node) || ts.isConstructorDeclaration(node);
  if (!ts.isPropertyDeclaration(node) && !(isMethod && node.body)) return undefined;

  const key = node.name ? propertyKey(node.name, file) : literal('constructor');
  const value = ts.isPropertyDeclaration(node)
    ? node.initializer && expression(node.initializer, file)
    : functionExpression(node, file);
  if (key.kind !== 'literal') {
    const computed: Expression = { kind: 'opaque', text: 'computed member', parts: value ? [key, value] : [key] };
    return { kind: 'statements', body: [{ kind: 'expression', value: computed, ...lines }], ...lines };
  }
  const common = {
    name: String(key.value),
    ...flags({ static: hasModifier(node, ts.SyntaxKind.StaticKeyword) }),
    ...lines,
  };
  if (!ts.isPropertyDeclaration(node)) return { kind: 'method', value: value as FunctionExpression, ...common };
  const field: ClassMember = {
    kind: 'field',
    value,
    ...annotation(node.type),
    decorators: decorators(node, file),
    ...common,
  };
  // Without the word, the field overwrites what a base has set.
  return spelt(field, hasModifier(node, ts.SyntaxKind.DeclareKeyword) && 'declare');
}
