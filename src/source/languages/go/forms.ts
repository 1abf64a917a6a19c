// How the summary spells what only Go has. No Go identifier looks like these names.
import type { ClassMember, Expression } from '../../syntax/summary.js';
import { speltOn } from '../../syntax/spelt.js';

/** A function: its argument, as a default that the deployment may change. */
export const SETTING = '(setting)';
/** A function: the keys and values that `range` yields. */
export const PAIRS = '(pairs)';
/** The operator of `x = append(x, …)`, whose right side lists what is added. */
export const APPEND = 'append';
/** A function: the zero value of the type that it is given. */
export const ZERO = '(zero)';
/** The type of a literal that leaves its type to the one around it. */
export const ELIDED = '(elided)';
/** The keyword of a class that is an interface. */
export const INTERFACE = 'interface';
/** Spelt before the tag of an embedded field. */
export const EMBEDDED = 'embedded';

export const PREDECLARED_TYPES: ReadonlySet<string> = new Set(
  'string bool byte rune int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 float32 float64'.split(' '),
);

/** A method is declared beside its type, under this name. */
export function methodKey(type: string, method: string): string {
  return `${type}.${method}`;
}

/** What an import without a name is called, as long as the package follows the custom. */
export function importedName(path: string): string {
  const last =
    path
      .replace(/[/.]v\d+$/, '')
      .split('/')
      .at(-1) ?? path;
  return last.replace(/^go-|[.-]go$/g, '').replaceAll('-', '');
}

/** Of a slice or a map. */
export function elementOf(type: Expression): Expression | undefined {
  return type.kind === 'opaque' && (type.text === '[]' || type.text === 'map') ? type.parts[0] : undefined;
}

export function isPointer(type: Expression): boolean {
  return speltOn(type).startsWith('*');
}

export function isEmbedded(member: ClassMember): boolean {
  return speltOn(member).startsWith(EMBEDDED);
}
