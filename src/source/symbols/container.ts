// What the source tells a container of services: the classes to make, and what to give for each token.
import type { Expression, Lines, Spread } from '../syntax/summary.js';
import { lastName } from '../syntax/walk.js';
import { RESULT, type ObjectLiteral } from './expressions.js';
import { origin, propertyNamed, returnType } from './members.js';
import type { References } from './references.js';
import type { TermScope } from './scope.js';
import { spelling } from './syntax.js';
import { dottedName, extend, INJECTED, INSTANCE, KEPT, UNKNOWN, type Term } from './terms.js';
import type { Units } from './units.js';

/** The token that a decorator names for a parameter or a field. */
export function tokenOf(
  { decorators, type }: { decorators?: Expression[]; type?: Expression },
  scope: TermScope,
): Term | undefined {
  const inject = scope.rules.container?.inject;
  const call = decorators?.find((node) => inject?.test(dottedName(scope.termOf(node))));
  const token = call?.kind === 'call' ? (call.args[0] ?? type) : undefined;
  return token && scope.keyOf(named(token, scope));
}

/** Answers whether the decorator is the one that is given a container's lists, and then makes units of them. */
export function takeModule(units: Units, decorator: Expression, scope: TermScope, from: References): boolean {
  const lists = decorator.kind === 'call' ? decorator.args[0] : undefined;
  if (lists?.kind !== 'object' || !scope.rules.container?.module.test(dottedName(scope.termOf(decorator))))
    return false;
  takeLists(units, lists, scope, from);
  return true;
}

/** Answers whether the literal is a provider or a module, and then makes units of it. */
export function takeWiring(units: Units, node: ObjectLiteral, scope: TermScope, from: References): boolean {
  if (!isWiring(node, scope)) return false;
  const token = providedToken(node, scope);
  if (token) declareProvider(units, node, token, scope);
  else takeLists(units, node, scope, from);
  return true;
}

export function isWiring(node: ObjectLiteral, { rules: { container } }: TermScope): boolean {
  if (!container) return false;
  const has = (key: string): boolean => propertyNamed(node, key) !== undefined;
  const { token, ...ways } = container.provider;
  return (has(token) && Object.values(ways).some(has)) || (has(container.moduleKey) && container.lists.some(has));
}

function providedToken(node: ObjectLiteral, scope: TermScope): Expression | undefined {
  return propertyNamed(node, scope.rules.container?.provider.token ?? '');
}

function takeLists(units: Units, node: ObjectLiteral, scope: TermScope, from: References): void {
  for (const property of node.properties) {
    const key = property.kind === 'property' && property.key.kind === 'literal' ? String(property.key.value) : '';
    if (property.kind !== 'property' || !scope.rules.container?.lists.includes(key)) {
      from.properties([property], scope);
      continue;
    }
    const name = units.innerName(key);
    for (const item of property.value.kind === 'list' ? property.value.items : [property.value]) {
      const token = item.kind === 'object' && isWiring(item, scope) ? providedToken(item, scope) : undefined;
      if (token && item.kind === 'object') {
        declareProvider(units, item, token, scope);
        units.add({ kind: 'listing', name, id: scope.idOf(token), token: scope.keyOf(token) }, property, token);
        continue;
      }
      const entry = named(item, scope);
      const isName = entry.kind === 'name' || entry.kind === 'member';
      const type = isName ? scope.keyOf(entry) : undefined;
      units.add({ kind: 'listing', name, id: scope.idOf(item), type }, property, item, (refs) =>
        type ? refs.mentions.add(extend(type, KEPT)) : refs.visit(entry, scope),
      );
    }
    units.hasher.detach(property);
  }
}

function declareProvider(units: Units, node: ObjectLiteral, token: Expression, scope: TermScope): void {
  const keys = scope.rules.container?.provider;
  const [type, alias, value, factory] = [keys?.class, keys?.alias, keys?.value, keys?.factory].map((key) =>
    propertyNamed(node, key ?? ''),
  );
  const gives = (): Term | undefined => {
    if (type) return extend(scope.termOf(type), INSTANCE);
    if (alias) return extend(scope.keyOf(named(alias, scope)), INJECTED);
    if (value) return scope.termOf(value);
    return factory?.kind === 'function' ? returnType(factory, scope) : UNKNOWN;
  };
  const head = {
    kind: 'provider' as const,
    name: `provider of ${spelling(token)}`,
    id: scope.idOf(node),
    token: scope.keyOf(token),
    type: gives(),
    made: origin(value, scope).made,
  };
  units.add(head, linesOf(node), { ...node }, (refs) => {
    for (const { value: part } of node.properties) {
      if (part === token || (part === type && part.kind !== 'conditional')) refs.keep(part, scope);
      else if (part === alias) refs.mentions.add(head.type ?? UNKNOWN);
      else if (part === factory && part.kind === 'function') refs.function(part, scope);
      else refs.visit(part, scope, part === factory ? undefined : RESULT);
    }
  });
  units.hasher.detach(node);
}

function linesOf({ properties }: ObjectLiteral): Lines {
  const keyed = properties.filter((property) => property.kind === 'property');
  return { line: keyed[0]?.line ?? 1, endLine: keyed.at(-1)?.endLine ?? 1 };
}

/** `X` for `...X` and for `forwardRef(() => X)`. */
function named(node: Expression | Spread, scope: TermScope): Expression {
  if (node.kind === 'spread') return node.value;
  const [later] = node.kind === 'call' && lastName(node) === scope.rules.container?.forward ? node.args : [];
  const [only] = later?.kind === 'function' ? later.body : [];
  return (only?.kind === 'return' ? only.value : undefined) ?? node;
}
