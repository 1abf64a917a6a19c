import type { Expression, Property } from '../syntax/summary.js';
import { declareClass } from './classes.js';
import { isWiring } from './container.js';
import { RESULT, type ObjectLiteral } from './expressions.js';
import { decoration, origin, plainProperties, returnType, type Declaration } from './members.js';
import { COMMON_JS, SPREAD, type Unit } from './model.js';
import type { References } from './references.js';
import type { TermScope } from './scope.js';
import { isCall } from './syntax.js';
import { BUILTIN, dottedName, innerTerm, isInner, OWN_MODULE, UNKNOWN, type Term } from './terms.js';
import type { Head, Units } from './units.js';

export interface Declared {
  name: string;
  node: Declaration;
  /** The tests of the branches that it stands in. */
  guards: Expression[];
  /** It keeps its first value. */
  isSettled: boolean;
}

/** Makes the units of one declared name. */
export function declare(units: Units, { name, node, guards, isSettled }: Declared, scope: TermScope): void {
  const value = node.target.kind === 'name' ? node.value : undefined;
  const make = (head: Omit<Head, 'name'>, parts: unknown, read?: (refs: References) => void): number =>
    units.add({ ...head, name }, node, [guards, parts], (refs) => {
      refs.visit(guards, scope);
      read?.(refs);
    });
  const hasMembers = scope.rules.indexing === 'member' && isSettled && value?.kind === 'object';
  const properties = hasMembers && !isWiring(value, scope) ? plainProperties(value, node) : undefined;

  if (value?.kind === 'function') {
    const head = { ...decoration(value, scope), type: returnType(value, scope), sites: units.sitesOf(value) };
    const receiver = name.startsWith(`${COMMON_JS}.`) ? { owner: OWN_MODULE } : undefined;
    make({ kind: 'function', ...head }, value, (refs) => refs.function(value, scope, receiver));
  } else if (value?.kind === 'class') declareClass(units, value, name, guards, scope);
  else if (properties) {
    const owner = make({ kind: 'object', made: BUILTIN }, []);
    let spreads = 0;
    for (const [key, property] of properties) {
      const unit = units.list[declareProperty(units, owner, name, key, property, scope)] as Unit;
      // Moving past a spread decides which of two values a key has.
      if (spreads > 0) unit.hash += `+${spreads}`;
      if (key === SPREAD) spreads++;
    }
  } else {
    const isStated = (node.type ?? node.stated) !== undefined;
    const type = isStated || isSettled ? scope.heldBy({ ...node, value }) : UNKNOWN;
    const head = {
      ...(isSettled && origin(value, scope)),
      type,
      active: (type !== BUILTIN && isCall(node.value) && !isInert(node.value, scope)) || undefined,
    };
    make({ kind: 'value', ...head }, [node.target, node.value], (refs) => {
      refs.pattern(node.target, scope, node.value && scope.termOf(node.value));
      if (value && isSettled && !isStated) refs.keep(value, scope, RESULT);
      else refs.visit(node.value, scope, RESULT);
    });
  }
}

/**
 * The object that a factory returns is like an instance: its functions run when somebody names them.
 * Answers whether the literal is one.
 */
export function takeReturnedObject(units: Units, node: ObjectLiteral, scope: TermScope, from: References): boolean {
  const isReturned = ['function', 'method', 'closure'].includes(units.current?.kind ?? '');
  const methods = node.properties.filter(
    (item): item is Property =>
      item.kind === 'property' && item.key.kind === 'literal' && isInner(scope.termOf(item.value)),
  );
  const [first] = methods;
  if (!isReturned || !first || scope.rules.indexing !== 'member') return false;

  const id = scope.idOf(node);
  const owner = units.add({ kind: 'object', name: units.innerName('result'), id }, first, null);
  for (const property of methods) {
    const key = property.key.kind === 'literal' ? String(property.key.value) : '';
    // What the function captures goes where the object goes.
    units.capturing(innerTerm(id), () => declareProperty(units, owner, innerTerm(id), key, property, scope));
    units.hasher.detach(property);
  }
  const others = node.properties.filter((item) => !methods.includes(item as Property));
  from.properties(others, scope, RESULT);
  from.mentions.add(innerTerm(id), RESULT);
  return true;
}

function isInert(value: Expression | undefined, scope: TermScope): boolean {
  return value?.kind === 'call' && scope.rules.library?.inert?.test(dottedName(scope.termOf(value.callee))) === true;
}

function declareProperty(
  units: Units,
  owner: number,
  self: Term,
  key: string,
  property: Property,
  scope: TermScope,
): number {
  const held = property.value;
  const head = { name: `${units.list[owner]?.name}.${key}`, owner };
  if (held.kind === 'function') {
    const method = { kind: 'method' as const, sites: units.sitesOf(held), type: returnType(held, scope) };
    return units.add({ ...head, ...method }, property, held, (refs) => refs.function(held, scope, { owner: self }));
  }
  return units.add(
    { ...head, ...origin(held, scope), kind: 'property', type: scope.termOf(held) },
    property,
    held,
    (refs) => {
      refs.key(property.key, held, scope);
      refs.keep(held, scope, RESULT);
    },
  );
}
