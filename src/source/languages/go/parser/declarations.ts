import type { ClassMember, Expression, Lines, Pattern, Statement } from '../../../syntax/summary.js';
import { spelt, speltOn } from '../../../syntax/spelt.js';
import { lastName, nameIn, walk } from '../../../syntax/walk.js';
import { field, linesOf, partsOf, type Node } from '../../tree-sitter.js';
import { importedName, INTERFACE, isPointer, methodKey, PREDECLARED_TYPES, ZERO, SETTING } from '../forms.js';
import { expressions, opaque, unquote } from './expressions.js';
import { functionOf, together } from './functions.js';
import { spelling, structOf, textOf, typeOf } from './types.js';

export function topLevel(node: Node): Statement[] {
  const lines = linesOf(node);
  switch (node.type) {
    // Nothing can name it. It is there so that a change shows.
    case 'package_clause':
      return [declare('(package)', { kind: 'literal', value: partsOf(node)[0]?.text }, lines)];
    case 'import_declaration':
      return node.descendantsOfType('import_spec').map(importOf);
    case 'function_declaration': {
      const [name, value] = [textOf(node, 'name'), functionOf(node)];
      const run = (callee: Expression): Statement => ({
        kind: 'expression',
        value: { kind: 'call', callee, args: [], ...lines },
        ...lines,
      });
      // A file may have several `init`s, and nothing can name one.
      const key = name === 'init' ? `init ${node.parent?.namedChildren.filter(isInitBefore(node)).length}` : name;
      const declaration = declare(key, value, lines);
      return name === 'init' || name === 'main' ? [declaration, run({ kind: 'name', name: key })] : [declaration];
    }
    case 'method_declaration': {
      const value = functionOf(node);
      const receiver = value.parameters[0]?.type;
      return [declare(methodKey((receiver && lastName(receiver)) ?? '', value.name ?? ''), value, lines)];
    }
    case 'var_declaration':
      return declarations(node).map(asSetting);
    default:
      return declarations(node);
  }
}

function isInitBefore(node: Node): (other: Node) => boolean {
  return (other) =>
    other.startIndex < node.startIndex && other.type === 'function_declaration' && textOf(other, 'name') === 'init';
}

/** The linker, a flag or another package may set a package's variable. */
function asSetting(statement: Statement): Statement {
  if (statement.kind !== 'declare' || statement.value?.kind !== 'literal') return statement;
  return { ...statement, value: settingOf(statement.value, statement) };
}

export function settingOf(byDefault: Expression, { line, endLine }: Lines): Expression {
  return { kind: 'call', callee: { kind: 'name', name: SETTING }, args: [byDefault], line, endLine };
}

/** `const`, `var` and `type`, in a function or outside. */
export function declarations(node: Node): Statement[] {
  const specs = partsOf(node).flatMap((part) => (part.type === 'var_spec_list' ? partsOf(part) : part));
  if (node.type === 'type_declaration') return specs.map(typeDeclaration);
  if (node.type !== 'const_declaration' && node.type !== 'var_declaration') return [];
  let previous: Node | undefined;
  return specs.flatMap((spec, position) => {
    // A constant without a value repeats the one before.
    const source = node.type === 'const_declaration' && !field(spec, 'value') ? previous : spec;
    previous = source;
    const values = expressions(source && field(source, 'value')).map((value) => withIota(value, position));
    const typeNode = source && field(source, 'type');
    const type = typeNode && typeOf(typeNode);
    const names = spec.childrenForFieldName('name').filter(({ isNamed }) => isNamed);
    const targets = names.map(({ text }): Pattern => ({ kind: 'name', name: text }));
    const lines = linesOf(spec);
    if (values.length === 1 && targets.length > 1)
      return { kind: 'declare', ...unpacking(targets, values), ...lines } satisfies Statement;
    return targets.map((target, index): Statement => ({
      kind: 'declare',
      target: spelt(target, typeNode && spelling(typeNode)),
      value: values[index] ?? (type && zero(type, spec)),
      type,
      ...lines,
    }));
  });
}

/** A variable's zero value, spelt so that it shows which types a decoder that is handed the variable may fill. */
function zero(type: Expression, spec: Node): Expression | undefined {
  if (PREDECLARED_TYPES.has(nameIn(type) ?? '') || ['error', 'any'].includes(nameIn(type) ?? '')) return undefined;
  const lines = linesOf(spec);
  if (type.kind !== 'opaque' && !isPointer(type)) return { kind: 'call', new: true, callee: type, args: [], ...lines };
  const declaration = spec.parent?.type === 'var_spec_list' ? spec.parent.parent : spec.parent;
  const isLocal = declaration?.parent?.type !== 'source_file';
  return isLocal ? { kind: 'call', callee: { kind: 'name', name: ZERO }, args: [type], ...lines } : undefined;
}

/** Both sides of `a, b = …`. */
export function unpacking(targets: Pattern[], values: Expression[]): { target: Pattern; value: Expression } {
  const [only] = targets;
  const value = together(values) ?? opaque('');
  if (only && targets.length === 1) return { target: only, value };
  const target: Pattern & { kind: 'listPattern' } = {
    kind: 'listPattern',
    items: targets.map((item) => ({ target: item })),
  };
  // `v, ok := m[k]`, and the same after a type assertion or a receive.
  const isTest = values.length === 1 && (value.kind !== 'call' || speltOn(value).startsWith('('));
  if (isTest) return { target, value: { kind: 'list', items: [value, opaque('ok')] } };
  return { target: values.length === 1 ? { ...target, results: true } : target, value };
}

function withIota(value: Expression, position: number): Expression {
  walk(value, (node) => {
    if (node.kind === 'name' && node.name === 'iota') Object.assign(node, { kind: 'literal', value: position });
  });
  return value;
}

function declare(name: string, value: Expression, lines: Lines): Statement {
  return { kind: 'declare', target: { kind: 'name', name }, value, ...lines };
}

function importOf(spec: Node): Statement {
  const from = unquote(textOf(spec, 'path'));
  const local = field(spec, 'name')?.text ?? importedName(from);
  const bindings = local === '_' || local === '.' ? [] : [{ local, imported: '*' }];
  return { kind: 'import', from, bindings, ...(local === '.' && { star: true }), ...linesOf(spec) };
}

/** Every named type is a class. One that is no struct has the type that it is made from as its only keyword. */
function typeDeclaration(spec: Node): Statement {
  const [name, node, lines] = [textOf(spec, 'name'), field(spec, 'type'), linesOf(spec)];
  if (spec.type === 'type_alias') return declare(name, typeOf(node), lines);
  if (node?.type !== 'struct_type') {
    const keywords = [{ name: node?.type === 'interface_type' ? INTERFACE : 'underlying', value: typeOf(node) }];
    const members = node?.type === 'interface_type' ? partsOf(node).flatMap(methodsOf) : [];
    return declare(name, { kind: 'class', name, bases: [], keywords, members, ...lines }, lines);
  }
  return declare(name, { ...structOf(node), name, ...lines }, lines);
}

/** An interface's own methods. */
function methodsOf(node: Node): ClassMember[] {
  return node.type === 'method_elem' ? [{ kind: 'field', name: textOf(node, 'name'), ...linesOf(node) }] : [];
}
