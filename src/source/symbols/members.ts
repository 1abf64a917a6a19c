import type { ClassMember, Expression, FunctionExpression, Lines, Property, Statement } from '../syntax/summary.js';
import { lastName, walk } from '../syntax/walk.js';
import { channelOf } from './channels.js';
import { SPREAD, type Unit } from './model.js';
import type { OutlineRules } from './rules.js';
import type { Annotated, TermScope } from './scope.js';
import { isNew } from './syntax.js';
import { BUILTIN, dottedName, type Term } from './terms.js';

export type Declaration = Statement & { kind: 'declare' };

interface Decorated {
  decorators?: Expression[];
}

/** The decorators that are not known to hand what they decorate to nobody. */
export function handingDecorators({ decorators = [] }: Decorated, scope: TermScope): Term[] {
  const { wrappers } = scope.rules.library ?? {};
  return decorators.map((node) => scope.termOf(node)).filter((term) => !wrappers?.test(dottedName(term)));
}

/** What its decorators say of a function, a class or a method. */
export function decoration(node: Decorated, scope: TermScope): Pick<Unit, 'decorators' | 'consumes'> {
  if (!node.decorators) return {};
  const consumes = node.decorators.map((decorator) => channelOf('consumer', decorator, scope)).find(Boolean);
  return { decorators: handingDecorators(node, scope), consumes };
}

/** Where types are erased, the compiler keeps those of what is decorated, as values. */
export function metadataOf(nodes: readonly Annotated[], { rules }: TermScope): Expression[] {
  if (rules.annotations !== 'erased') return [];
  return nodes.flatMap(({ type, stated }) => type ?? (stated?.kind === 'index' ? stated.object : stated) ?? []);
}

/** Whether a parameter's default is `Depends(provider)`. */
export function isSupplied(fallback: Expression | undefined, { injectors }: OutlineRules): boolean {
  return fallback?.kind === 'call' && fallback.args.length > 0 && injectors.includes(lastName(fallback) ?? '');
}

/** Whether a parameter has a bare `Depends()`, which calls the class that it is annotated with. */
export function buildsAnnotation(parts: unknown, { injectors }: OutlineRules): boolean {
  let found = false;
  walk(parts, (node) => {
    const call = node as Expression;
    found ||= call.kind === 'call' && call.args.length === 0 && injectors.includes(lastName(call) ?? '');
  });
  return found;
}

export function methodOf(member: ClassMember): FunctionExpression | undefined {
  if (member.kind === 'statements') return undefined;
  return member.value?.kind === 'function' ? member.value : undefined;
}

export function isGetter({ getter, decorators = [] }: FunctionExpression): boolean {
  return getter === true || decorators.some((decorator) => lastName(decorator)?.endsWith('property'));
}

export function returnType({ returns }: FunctionExpression, scope: TermScope): Term | undefined {
  return returns && scope.instanceOf(returns);
}

/** What a value says of the variable or field that it is given to, besides its type. */
export function origin(value: Expression | undefined, scope: TermScope): Pick<Unit, 'made' | 'text'> {
  if (value?.kind === 'literal')
    return typeof value.value === 'string' && value.value.length < 60 ? { text: value.value } : {};
  if (value?.kind === 'call') return { made: scope.termOf(value) };
  return value && isNew(value) ? { made: BUILTIN } : {};
}

/** The properties of an object literal that has plain keys, and besides them only spreads. Those are named SPREAD. */
export function plainProperties(value: Expression | undefined, lines: Lines): [string, Property][] | undefined {
  if (value?.kind !== 'object') return undefined;
  const { line, endLine } = lines;
  const named = value.properties.flatMap((property): [string, Property][] => {
    if (property.kind === 'property')
      return property.key.kind === 'literal' ? [[String(property.key.value), property]] : [];
    return [
      [SPREAD, { kind: 'property', key: { kind: 'literal', value: SPREAD }, value: property.value, line, endLine }],
    ];
  });
  return named.some(([key]) => key !== SPREAD) && named.length === value.properties.length ? named : undefined;
}

export function propertyNamed({ properties }: Expression & { kind: 'object' }, name: string): Expression | undefined {
  return properties.find((item) => item.kind === 'property' && item.key.kind === 'literal' && item.key.value === name)
    ?.value;
}
