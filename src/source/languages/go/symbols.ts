import { groupBy } from '../../../support/collections.js';
import { anyOf, type SymbolRules } from '../../symbols/rules.js';
import type { ClassExpression, ClassMember, Expression, ModuleSummary, Statement } from '../../syntax/summary.js';
import { speltOn } from '../../syntax/spelt.js';
import { INTERFACE, isPointer, PREDECLARED_TYPES } from './forms.js';
import { traits } from './traits.js';

type Declaration = Statement & { kind: 'declare'; target: { kind: 'name'; name: string } };

export const symbols: SymbolRules = {
  ...traits,
  folderScope: true,
  implicitInterfaces: true,
  builtinTypes: { names: PREDECLARED_TYPES },
  implicitMethods: /^(String|Error|Unwrap|(Unm|M)arshal\w+|Scan|Value|TableName|(Before|After)[A-Z]\w+)$/,
  loadsModule: () => false,
  arrange,
  library: {
    immediate: anyOf('Do Go Route Group Range Walk WalkDir Slice SortFunc Transaction'),
    stores: anyOf('Store LoadOrStore Put PushBack'),
    timers: /^time\.AfterFunc$/,
    logs: /^(log|log\/slog|github\.com\/sirupsen\/logrus|github\.com\/rs\/zerolog\/log)\./,
    // Any type with the right methods fits a package's interface, and these are named as interfaces are.
    looseTypes: /^(io|io\/fs)\.|er$/,
  },
};

/**
 * Gives each type the methods that the file declares for it. A type of another file becomes a part of that class,
 * under the same name.
 */
function arrange({ body, error }: ModuleSummary): ModuleSummary {
  const isNamed = (node: Statement): node is Declaration => node.kind === 'declare' && node.target.kind === 'name';
  const methods = body.filter(isNamed).filter(({ target }) => target.name.includes('.'));
  const byType = groupBy(methods, ({ target }) => target.name.split('.')[0] as string);
  const withMethods = (node: Declaration, name: string, type: ClassExpression): Statement => {
    const members = [...type.members.map(withNestedData), ...(byType.get(name) ?? []).flatMap(asMember)];
    byType.delete(name);
    const value = { ...type, members };
    return { ...node, target: { kind: 'name', name }, value };
  };

  const interfaces = body.filter(
    (node) => isNamed(node) && node.value?.kind === 'class' && node.value.keywords?.[0]?.name === INTERFACE,
  );
  const rest = body
    .filter((node) => !interfaces.includes(node) && !methods.includes(node as Declaration))
    .map((node) =>
      isNamed(node) && node.value?.kind === 'class' ? withMethods(node, node.target.name, node.value) : node,
    );
  const parts = [...byType].map(([name, [first]]) => {
    // It stands for no code, so it takes the place of the `package` clause.
    const lines = { line: 1, endLine: 1 };
    return withMethods({ ...(first as Declaration), ...lines }, name, {
      kind: 'class',
      name,
      bases: [],
      members: [],
      ...lines,
    });
  });
  return { body: [...rest, ...parts], types: { kind: 'types', body: interfaces }, error };
}

function asMember({ value, line, endLine }: Declaration): ClassMember[] {
  return value?.kind === 'function' ? [{ kind: 'method', name: value.name ?? '', value, line, endLine }] : [];
}

/** What encodes or decodes a struct does so with the structs in its fields too. */
function withNestedData(member: ClassMember): ClassMember {
  if (member.kind !== 'field' || !member.type) return member;
  const isData = speltOn(member).includes(':"') || (/^\p{Lu}/u.test(member.name) && !isPointer(member.type));
  const parts: Expression[] = [member.type, ...(member.value ? [member.value] : [])];
  return isData ? { ...member, value: { kind: 'opaque', text: 'zero', parts } } : member;
}
