import type { Expression, Property, Spread } from '../syntax/summary.js';

/** Something that stands in front of a handler. */
export interface RouteGuard {
  /** `requireAdmin`, or `auth` for `auth('admin')`. */
  name: string;
  /** With its arguments. */
  spelling: string;
}

export function guardNamed(name: string): RouteGuard {
  return { name, spelling: name };
}

/** Undefined for what has no name, such as a literal. */
export function guardWrittenAs(node: Expression): RouteGuard | undefined {
  if (node.kind !== 'name' && node.kind !== 'member' && node.kind !== 'index' && node.kind !== 'call') return undefined;
  if (node.kind === 'call' && node.callee.kind === 'member' && node.callee.name === 'bind')
    return guardWrittenAs(node.callee.object);
  return { name: spell(node.kind === 'call' ? node.callee : node), spelling: spell(node) };
}

/** The same text however the source is formatted. What is no name, literal or call is left out. */
export function spell(node: Expression | Property | Spread): string {
  switch (node.kind) {
    case 'name':
      return node.name;
    case 'literal':
      return typeof node.value === 'string' ? `'${node.value}'` : String(node.value);
    case 'member':
      return `${spell(node.object)}.${node.name}`;
    case 'index':
      return `${spell(node.object)}[${spell(node.index)}]`;
    case 'call': {
      const keywords = (node.keywords ?? []).map(({ name = '', value }) => `${name}=${spell(value)}`);
      return `${spell(node.callee)}(${[...node.args.map(spell), ...keywords].join(', ')})`;
    }
    case 'list':
      return `[${node.items.map(spell).join(', ')}]`;
    case 'object':
      return `{${node.properties.map(spell).join(', ')}}`;
    case 'property':
      return `${node.key.kind === 'literal' ? String(node.key.value) : spell(node.key)}: ${spell(node.value)}`;
    case 'spread':
      return `...${spell(node.value)}`;
    case 'binary':
      return `${spell(node.left)} ${node.operator} ${spell(node.right)}`;
    default:
      return '…';
  }
}
