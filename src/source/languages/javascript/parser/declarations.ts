import type { ts as TS } from 'ts-morph';
import type { Expression, ImportBinding, Lines, Property, Statement } from '../../../syntax/summary.js';
import { spelt } from '../../../syntax/spelt.js';
import { findAll } from '../../../syntax/walk.js';
import { flags } from '../../../syntax/flags.js';
import { hasModifier, linesOf, ts, type File } from './compiler.js';
import { expression, literal, name, propertyKey } from './expressions.js';
import { classExpression, functionExpression } from './functions.js';
import { bindingTarget } from './patterns.js';
import { statements } from './statements.js';
import { annotation, entityName } from './types.js';

/** A statement that binds, imports or exports names. Types leave nothing. */
export function declaration(node: TS.Statement, lines: Lines, file: File): Statement[] {
  const exported = hasModifier(node, ts.SyntaxKind.ExportKeyword);
  const declare = (local: string | undefined, value: Expression, hoisted = false): Statement[] => {
    const isDefault = local !== undefined && hasModifier(node, ts.SyntaxKind.DefaultKeyword);
    const target = name(local ?? 'default');
    const declared: Statement = {
      kind: 'declare',
      target,
      value,
      ...flags({ exported: (exported && !isDefault) || !local, hoisted }),
      ...lines,
    };
    return isDefault ? [declared, { kind: 'export', names: [{ local, exported: 'default' }], ...lines }] : [declared];
  };

  if (ts.isVariableStatement(node)) return variables(node.declarationList, file, exported);
  if (ts.isImportDeclaration(node)) return importDeclaration(node, lines);
  if (ts.isFunctionDeclaration(node))
    return node.body ? declare(node.name?.text, functionExpression(node, file), true) : [];
  if (ts.isClassDeclaration(node)) return declare(node.name?.text, classExpression(node, file));
  if (ts.isExportDeclaration(node)) return exportDeclaration(node, lines);
  if (ts.isEnumDeclaration(node)) return declare(node.name.text, enumObject(node, file));
  if (ts.isModuleDeclaration(node)) return declare(node.name.text, namespaceObject(node, lines, file));
  if (ts.isExportAssignment(node)) {
    const value = expression(node.expression, file);
    if (!node.isExportEquals) return declare(undefined, value);
    const target = { kind: 'member', object: name('module'), name: 'exports' } as const;
    return [{ kind: 'expression', value: { kind: 'assign', target, value }, ...lines }];
  }
  if (!ts.isImportEqualsDeclaration(node) || node.isTypeOnly) return [];
  const source = node.moduleReference;
  if (!ts.isExternalModuleReference(source)) return declare(node.name.text, entityName(source));
  return declare(node.name.text, {
    kind: 'call',
    callee: name('require'),
    args: [expression(source.expression, file)],
    ...lines,
  });
}

export function variables(list: TS.VariableDeclarationList, file: File, exported = false): Statement[] {
  const functionScoped = (list.flags & ts.NodeFlags.BlockScoped) === 0;
  const disposal =
    (list.flags & ts.NodeFlags.Using) !== 0 && ((list.flags & ts.NodeFlags.Const) === 0 ? 'using' : 'await using');
  return list.declarations.map((node) => ({
    kind: 'declare',
    target: spelt(bindingTarget(node.name, file), disposal),
    value: node.initializer && expression(node.initializer, file),
    ...annotation(node.type),
    ...flags({ exported, functionScoped }),
    ...linesOf(node, file),
  }));
}

function importDeclaration({ importClause: clause, moduleSpecifier }: TS.ImportDeclaration, lines: Lines): Statement[] {
  if (!ts.isStringLiteral(moduleSpecifier) || clause?.phaseModifier === ts.SyntaxKind.TypeKeyword) return [];
  const bindings: ImportBinding[] = clause?.name ? [{ local: clause.name.text, imported: 'default' }] : [];
  const named = clause?.namedBindings;
  if (named && ts.isNamespaceImport(named)) bindings.push({ local: named.name.text, imported: '*' });
  else {
    for (const { name, propertyName, isTypeOnly } of named?.elements ?? []) {
      if (!isTypeOnly) bindings.push({ local: name.text, imported: (propertyName ?? name).text });
    }
  }
  return clause && bindings.length === 0 ? [] : [{ kind: 'import', from: moduleSpecifier.text, bindings, ...lines }];
}

function exportDeclaration(
  { exportClause: clause, moduleSpecifier, isTypeOnly }: TS.ExportDeclaration,
  lines: Lines,
): Statement[] {
  if (isTypeOnly) return [];
  const from = moduleSpecifier && ts.isStringLiteral(moduleSpecifier) ? moduleSpecifier.text : undefined;
  if (!clause) return [{ kind: 'export', names: [], from, star: true, ...lines }];
  const names = ts.isNamespaceExport(clause)
    ? [{ local: '*', exported: clause.name.text }]
    : clause.elements
        .filter((item) => !item.isTypeOnly)
        .map(({ name, propertyName }) => ({ local: (propertyName ?? name).text, exported: name.text }));
  return names.length === 0 ? [] : [{ kind: 'export', names, from, ...lines }];
}

function enumObject({ name: owner, members }: TS.EnumDeclaration, file: File): Expression {
  const keys = new Set(members.flatMap((member) => (ts.isIdentifier(member.name) ? member.name.text : [])));
  let next = literal(0);
  const properties = members.map((member): Property => {
    const key = propertyKey(member.name, file);
    const value = member.initializer ? expression(member.initializer, file) : next;
    // In `All = Read | Write`, the names are those of other members.
    for (const node of member.initializer ? findAll(value, 'name') : [])
      if (keys.has(node.name)) Object.assign(node, { kind: 'member', object: name(owner.text) });
    next =
      value.kind === 'literal' && typeof value.value === 'number'
        ? literal(value.value + 1)
        : {
            kind: 'binary',
            operator: '+',
            left: { kind: 'index', object: name(owner.text), index: key },
            right: literal(1),
          };
    return { kind: 'property', key, value, ...linesOf(member, file) };
  });
  return { kind: 'object', properties };
}

function namespaceObject({ body: block }: TS.ModuleDeclaration, lines: Lines, file: File): Expression {
  let body: Statement[] = [];
  if (block && ts.isModuleBlock(block)) body = statements(block.statements, file);
  else if (block && ts.isModuleDeclaration(block)) {
    body = [
      {
        kind: 'declare',
        target: name(block.name.text),
        value: namespaceObject(block, lines, file),
        exported: true,
        ...lines,
      },
    ];
  }
  const properties = body.flatMap((inner): Property[] =>
    inner.kind === 'declare' && inner.exported && inner.target.kind === 'name'
      ? [{ kind: 'property', key: literal(inner.target.name), value: inner.target, ...lines }]
      : [],
  );
  const result: Statement = { kind: 'return', value: { kind: 'object', properties }, ...lines };
  return {
    kind: 'call',
    callee: { kind: 'function', parameters: [], body: [...body, result], arrow: true, ...lines },
    args: [],
    ...lines,
  };
}
