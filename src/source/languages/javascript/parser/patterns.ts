import type { ts as TS } from 'ts-morph';
import type { Pattern, PatternElement } from '../../../syntax/summary.js';
import { flags } from '../../../syntax/flags.js';
import { ts, type File } from './compiler.js';
import { expression, literal, name, propertyKey, unwrap } from './expressions.js';

/** What a declaration or a parameter binds. */
export function bindingTarget(node: TS.BindingName, file: File): Pattern {
  if (ts.isIdentifier(node)) return name(node.text);
  if (ts.isArrayBindingPattern(node)) {
    const items = node.elements.map((item) => (ts.isOmittedExpression(item) ? null : bindingElement(item, file)));
    return { kind: 'listPattern', items };
  }
  const properties = node.elements.map((item) => ({
    ...bindingElement(item, file),
    key: item.dotDotDotToken ? undefined : propertyKey(item.propertyName ?? (item.name as TS.Identifier), file),
  }));
  return { kind: 'objectPattern', properties };
}

export function bindingElement(node: TS.BindingElement | TS.ParameterDeclaration, file: File): PatternElement {
  return {
    target: bindingTarget(node.name, file),
    default: node.initializer && expression(node.initializer, file),
    ...flags({ rest: node.dotDotDotToken }),
  };
}

/** The left side of an assignment, which the parser reads as an expression. */
export function assignmentTarget(wrapped: TS.Expression, file: File): Pattern {
  const node = unwrap(wrapped);
  if (ts.isArrayLiteralExpression(node)) {
    const items = node.elements.map((item) => (ts.isOmittedExpression(item) ? null : assignedElement(item, file)));
    return { kind: 'listPattern', items };
  }
  if (ts.isObjectLiteralExpression(node)) {
    const properties = node.properties.flatMap((item): (PatternElement & { key?: ReturnType<typeof literal> })[] => {
      if (ts.isSpreadAssignment(item)) return [{ target: assignmentTarget(item.expression, file), rest: true }];
      if (ts.isPropertyAssignment(item))
        return [{ ...assignedElement(item.initializer, file), key: propertyKey(item.name, file) }];
      if (!ts.isShorthandPropertyAssignment(item)) return [];
      const fallback = item.objectAssignmentInitializer && expression(item.objectAssignmentInitializer, file);
      return [{ target: name(item.name.text), default: fallback, key: literal(item.name.text) }];
    });
    return { kind: 'objectPattern', properties };
  }
  const target = expression(node, file);
  const isAssignable = target.kind === 'name' || target.kind === 'member' || target.kind === 'index';
  return isAssignable ? target : { kind: 'listPattern', items: [] };
}

function assignedElement(node: TS.Expression, file: File): PatternElement {
  if (ts.isSpreadElement(node)) return { target: assignmentTarget(node.expression, file), rest: true };
  if (!ts.isBinaryExpression(node)) return { target: assignmentTarget(node, file) };
  return { target: assignmentTarget(node.left, file), default: expression(node.right, file) };
}
