import { groupBy } from '../../support/collections.js';
import type {
  ClassExpression,
  ClassMember,
  Expression,
  FunctionExpression,
  Property,
  Statement,
} from '../syntax/summary.js';
import { flatten, lastName, nameIn, walk } from '../syntax/walk.js';
import type { OutlineRules } from './rules.js';
import { type TermScope } from './scope.js';
import { UNKNOWN, type Term } from './terms.js';

export type Declaration = Statement & { kind: 'declare' };

/** Decorators that hand what they decorate to nobody. */
const PLAIN_DECORATORS = new Set(
  `staticmethod classmethod property cached_property setter getter deleter abstractmethod override overload final
   dataclass runtime_checkable total_ordering contextmanager asynccontextmanager cache lru_cache wraps deprecated`.split(
    /\s+/,
  ),
);

export function isDecorated({ decorators = [] }: FunctionExpression | ClassExpression): boolean {
  return decorators.some((node) => !PLAIN_DECORATORS.has(lastName(node) ?? ''));
}

export function decoratorsOf({ decorators = [] }: FunctionExpression | ClassExpression, scope: TermScope): Term[] {
  return decorators.map((node) => scope.termOf(node.kind === 'call' ? node.callee : node));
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

export function returnType({ returns }: FunctionExpression, scope: TermScope): Term | undefined {
  return returns && scope.instanceOf(returns);
}

/** What each field holds: by its annotation, or else by the one value that the class assigns to it. */
export function fieldTypes({ members }: ClassExpression, outer: TermScope): [string, Term][] {
  const declared = new Map<string, Term>();
  const assigned: [string, Term][] = [];
  for (const member of members) {
    if (member.kind === 'field' && member.type) declared.set(member.name, outer.instanceOf(member.type));
    else if (member.kind === 'field' && member.value) assigned.push([member.name, outer.termOf(member.value)]);
    if (member.kind !== 'method') continue;

    const scope = outer.child();
    for (const { target, type, field } of member.value.parameters) {
      if (target.kind !== 'name') continue;
      scope.bind(target.name, type ? outer.instanceOf(type) : UNKNOWN);
      if (field) declared.set(target.name, scope.lookUp(target.name));
    }
    for (const statement of flatten(member.value.body)) {
      const node = statement.kind === 'expression' ? statement.value : statement;
      if (node.kind !== 'assign' && node.kind !== 'declare') continue;
      const { target } = node;
      if (target.kind === 'name') scope.bind(target.name, UNKNOWN);
      if (target.kind !== 'member' || !['self', 'this'].includes(nameIn(target.object) ?? '')) continue;
      if (node.kind === 'declare' && node.type) declared.set(target.name, outer.instanceOf(node.type));
      else assigned.push([target.name, scope.heldBy(node)]);
    }
  }
  for (const [name, values] of groupBy(assigned, ([field]) => field)) {
    const [only = UNKNOWN, ...others] = new Set(values.map(([, term]) => term));
    if (!declared.has(name)) declared.set(name, others.length === 0 ? only : UNKNOWN);
  }
  return [...declared].filter(([, term]) => term !== UNKNOWN);
}

/** The properties of an object literal that has nothing but plain keys. */
export function plainProperties(value: Expression | undefined): [string, Property][] | undefined {
  if (value?.kind !== 'object') return undefined;
  const plain = value.properties.flatMap((property): [string, Property][] =>
    property.kind === 'property' && property.key.kind === 'literal' ? [[String(property.key.value), property]] : [],
  );
  return plain.length > 0 && plain.length === value.properties.length ? plain : undefined;
}
