// A schema in normal form: a union of variants, each of one type, with no `$ref`, `allOf` or `nullable` left.
import type { ApiDocument } from '../document.js';

/** Where a schema is written. */
export interface SchemaLabel {
  /** The named schema that holds it. Absent when it is written inside an operation. */
  owner?: string;
  /** From the owner, or from the body or parameter: `.tags[].name`. */
  path: string;
}

/** Schemas form a graph with cycles, and are worked out when first read. */
export interface Schema {
  readonly label: SchemaLabel;
  readonly document: ApiDocument;
  /** The schemas of the document that it stands for. */
  readonly written: readonly unknown[];
  /** None for a schema that accepts nothing. */
  readonly variants: readonly Variant[];
  /** For each two members of a `oneOf` that one value can meet, and which then refuses it: the properties that it needs. */
  readonly overlaps: readonly (readonly string[])[];
  readonly annotations: Annotations;
}

export interface Annotations {
  readOnly: boolean;
  writeOnly: boolean;
  deprecated: boolean;
  /** As canonical JSON. */
  default?: string;
}

export type JsonType = 'null' | 'boolean' | 'number' | 'string' | 'array' | 'object';

export interface Limit {
  value: number;
  exclusive: boolean;
}

/** The bounding keywords: the type that each applies to, and whether it bounds from below. */
export const LIMITS = {
  minimum: { type: 'number', lower: true },
  maximum: { type: 'number', lower: false },
  minLength: { type: 'string', lower: true },
  maxLength: { type: 'string', lower: false },
  minItems: { type: 'array', lower: true },
  maxItems: { type: 'array', lower: false },
  minProperties: { type: 'object', lower: true },
  maxProperties: { type: 'object', lower: false },
} as const;

export type LimitName = keyof typeof LIMITS;

export interface Variant {
  type: JsonType | 'any';
  label: SchemaLabel;
  /** The innermost `oneOf` or `anyOf` that offers it. */
  union?: SchemaLabel;
  /** How a discriminator picks it. */
  selector?: Selector;
  /** The values that `x-extensible-enum` knows, as canonical JSON. */
  known?: readonly string[];
  integer: boolean;
  /** The only values allowed, as canonical JSON. A variant that has them has no other constraint. */
  values?: ReadonlySet<string>;
  limits: ReadonlyMap<LimitName, Limit>;
  /** Further constraints, which all hold. */
  constraints: readonly Constraint[];
  object?: ObjectShape;
  array?: ArrayShape;
}

export interface Selector {
  property: string;
  /** As canonical JSON. */
  values: readonly string[];
  /** No mapping names it, so the value is its schema's name. */
  isImplied: boolean;
}

/** `pattern`, `format`, `not` and the like: known by their value, and not looked into. */
export interface Constraint {
  keyword: string;
  /** As canonical JSON. */
  value: string;
}

export interface ObjectShape {
  properties: ReadonlyMap<string, Schema>;
  required: ReadonlySet<string>;
  patterns: ReadonlyMap<string, Schema>;
  /** For the properties that are not named. */
  others: Schema;
  /** The names are not meant to be complete: there are none, or others are allowed in so many words. */
  open: boolean;
}

export interface ArrayShape {
  /** The first items of a tuple. */
  prefix: readonly Schema[];
  items: Schema;
}

export function typeName({ type, integer }: Variant): string {
  return integer ? 'integer' : type;
}

export function below(label: SchemaLabel, step: string): SchemaLabel {
  return { ...label, path: label.path + step };
}

export function sameLabel(a: SchemaLabel, b: SchemaLabel): boolean {
  return a.owner === b.owner && a.path === b.path;
}
