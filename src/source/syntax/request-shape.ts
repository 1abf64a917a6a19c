// What a route expects to be sent, as far as `draft` needs it to make up a request.
import type { Tree } from '../../repo/tree.js';
import type { ServedRoute } from '../../routes/table.js';
import type { Resolver } from './linkage.js';
import type { ModuleSummary } from './summary.js';

export type Scalar = string | number | boolean | null;

/** One kind of value that is accepted. Of a union, that is one alternative. Whatever is absent is not known. */
export interface Shape {
  type?: 'string' | 'number' | 'integer' | 'boolean' | 'array' | 'object' | 'file';
  /** The only values allowed. */
  values?: Scalar[];
  example?: Scalar;
  /** As JSON Schema names it: `email`, `uuid`, `date-time`. */
  format?: string;
  pattern?: string;
  /** Bounds of a number, or of the length of a text or a list. Both are allowed values. */
  min?: number;
  max?: number;
  optional?: boolean;
  fields?: Fields;
  items?: Shape;
}

export type Fields = Record<string, Shape>;

export interface RequestShape {
  body?: Shape;
  /** The body is a form, and not JSON. One with a file is multipart. */
  isForm?: boolean;
  query?: Fields;
  /** The path's parameters. */
  params?: Fields;
  /** Of a success. */
  status?: number;
  answer?: Shape;
  needsLogin?: boolean;
}

/** Deeper than bodies that people write by hand. It also ends a shape that holds itself. */
export const MAX_SHAPE_DEPTH = 5;

export interface Sources {
  tree: Tree;
  resolver: Resolver;
  summary(path: string): ModuleSummary | undefined;
}

/** One shape for each route, in order. */
export type RequestReader = (sources: Sources, routes: readonly ServedRoute[]) => RequestShape[];

export function objectOf(fields: Iterable<readonly [string, Shape]>): Shape {
  return { type: 'object', fields: Object.fromEntries(fields) };
}

export function withEachField(shape: Shape, change: Shape): Shape {
  return objectOf(Object.entries(shape.fields ?? {}).map(([name, field]) => [name, { ...field, ...change }]));
}

export function hasFields(shape: Shape | undefined): shape is Shape & { fields: Fields } {
  return Object.keys(shape?.fields ?? {}).length > 0;
}

export function isScalar(value: unknown): value is Scalar {
  return value === null || ['string', 'number', 'boolean'].includes(typeof value);
}

/** The status that a constant such as `HttpStatus.CREATED` or `HTTP_201_CREATED` names, if it is a success. */
export function successNamed(text: string): number | undefined {
  const named = { OK: 200, CREATED: 201, ACCEPTED: 202, NO_CONTENT: 204 };
  const digits = /(?:^|_)(20\d)(?:_|$)/.exec(text)?.[1];
  return digits ? Number(digits) : Object.entries(named).find(([name]) => text.split('.').at(-1) === name)?.[1];
}
