import type { ts as TS } from 'ts-morph';
import { flags, unlessEmpty } from '../../../syntax/flags.js';
import type { ClassMember, Expression, ModuleSummary, Statement } from '../../../syntax/summary.js';
import { hasModifier, linesOf, ts, type File } from './compiler.js';
import { expression, literal, name } from './expressions.js';

/** A type as an annotation: what it plainly names, and the whole of it where that says more. */
export function annotation(node: TS.TypeNode | undefined): { type?: Expression; stated?: Expression } {
  const [type, stated] = [typeReference(node), node && statedType(node)];
  return { type, stated: stated?.kind === type?.kind ? undefined : stated };
}

/** The class or interface that a type plainly names. */
function typeReference(node: TS.TypeNode | undefined): Expression | undefined {
  if (node && ts.isTypeReferenceNode(node)) return entityName(node.typeName);
  if (!node || !ts.isUnionTypeNode(node)) return undefined;
  const present = node.types.filter(isPresent);
  return present.length === 1 ? typeReference(present[0]) : undefined;
}

function isPresent(type: TS.TypeNode): boolean {
  return type.kind !== ts.SyntaxKind.UndefinedKeyword && !ts.isLiteralTypeNode(type);
}

export function entityName(node: TS.EntityName): Expression {
  return ts.isIdentifier(node)
    ? name(node.text)
    : { kind: 'member', object: entityName(node.left), name: node.right.text };
}

/** In the form of a Python annotation. A primitive goes by its class, as in decorator metadata. */
export function statedType(node: TS.TypeNode): Expression {
  if (ts.isTypeReferenceNode(node)) return applied(entityName(node.typeName), node.typeArguments);
  if (ts.isArrayTypeNode(node)) return applied(name('Array'), [node.elementType]);
  if (ts.isParenthesizedTypeNode(node)) return statedType(node.type);
  const present = ts.isUnionTypeNode(node) ? node.types.filter(isPresent).map(statedType) : [];
  if (present.length > 0) return present.reduce((left, right) => ({ kind: 'binary', operator: '|', left, right }));
  if (node.kind === ts.SyntaxKind.StringKeyword) return name('String');
  if (node.kind === ts.SyntaxKind.NumberKeyword) return name('Number');
  return node.kind === ts.SyntaxKind.BooleanKeyword ? name('Boolean') : literal();
}

function applied(object: Expression, types: readonly TS.TypeNode[] | undefined): Expression {
  return types?.[0] ? { kind: 'index', object, index: statedType(types[0]) } : object;
}

/** What a class `implements`, or an interface `extends`. */
export function heritage(node: TS.ClassLikeDeclaration | TS.InterfaceDeclaration, file: File): Expression[] {
  const keyword = ts.isInterfaceDeclaration(node) ? ts.SyntaxKind.ExtendsKeyword : ts.SyntaxKind.ImplementsKeyword;
  const clause = node.heritageClauses?.find(({ token }) => token === keyword);
  return clause?.types.map((type) => expression(type.expression, file)) ?? [];
}

export function typeStatements(file: File): ModuleSummary['types'] {
  const body = unlessEmpty(file.statements.flatMap((node) => typeStatement(node, file)));
  return body && { kind: 'types', body };
}

function typeStatement(node: TS.Statement, file: File): Statement[] {
  if (ts.isImportDeclaration(node)) return typeImport(node, file);
  if (ts.isExportDeclaration(node)) return typeExport(node, file);
  if (!ts.isInterfaceDeclaration(node) && !ts.isTypeAliasDeclaration(node)) return [];
  const lines = linesOf(node, file);
  const shape = (members: readonly TS.TypeElement[], bases: Expression[]): Expression => ({
    kind: 'class',
    bases,
    members: members.flatMap((member) => signature(member, file) ?? []),
    ...lines,
  });
  const meaning = ts.isInterfaceDeclaration(node)
    ? { value: shape(node.members, heritage(node, file)) }
    : ts.isTypeLiteralNode(node.type)
      ? { value: shape(node.type.members, []) }
      : { type: statedType(node.type) };
  const declared: Statement = { kind: 'declare', target: name(node.name.text), ...meaning, ...lines };
  if (!hasModifier(node, ts.SyntaxKind.ExportKeyword)) return [declared];
  const exported = hasModifier(node, ts.SyntaxKind.DefaultKeyword) ? 'default' : node.name.text;
  return [declared, { kind: 'export', names: [{ local: node.name.text, exported }], ...lines }];
}

function signature(node: TS.TypeElement, file: File): ClassMember | undefined {
  if (!node.name || !ts.isIdentifier(node.name)) return undefined;
  const type = ts.isPropertySignature(node) && node.type ? statedType(node.type) : undefined;
  return {
    kind: 'field',
    name: node.name.text,
    type,
    ...flags({ optional: node.questionToken }),
    ...linesOf(node, file),
  };
}

function typeImport(node: TS.ImportDeclaration, file: File): Statement[] {
  const { importClause: clause, moduleSpecifier } = node;
  if (!clause || !ts.isStringLiteral(moduleSpecifier)) return [];
  const isWhole = clause.phaseModifier === ts.SyntaxKind.TypeKeyword;
  const bindings = isWhole && clause.name ? [{ local: clause.name.text, imported: 'default' }] : [];
  const named = clause.namedBindings;
  if (named && ts.isNamedImports(named)) {
    for (const { name, propertyName, isTypeOnly } of named.elements)
      if (isWhole || isTypeOnly) bindings.push({ local: name.text, imported: (propertyName ?? name).text });
  } else if (named && isWhole) bindings.push({ local: named.name.text, imported: '*' });
  return bindings.length === 0
    ? []
    : [{ kind: 'import', from: moduleSpecifier.text, bindings, ...linesOf(node, file) }];
}

function typeExport(node: TS.ExportDeclaration, file: File): Statement[] {
  const { exportClause: clause, moduleSpecifier, isTypeOnly } = node;
  const from = moduleSpecifier && ts.isStringLiteral(moduleSpecifier) ? moduleSpecifier.text : undefined;
  if (!clause) return isTypeOnly ? [{ kind: 'export', names: [], from, star: true, ...linesOf(node, file) }] : [];
  const names = (ts.isNamedExports(clause) ? [...clause.elements] : [])
    .filter((item) => isTypeOnly || item.isTypeOnly)
    .map(({ name, propertyName }) => ({ local: (propertyName ?? name).text, exported: name.text }));
  return names.length === 0 ? [] : [{ kind: 'export', names, from, ...linesOf(node, file) }];
}
