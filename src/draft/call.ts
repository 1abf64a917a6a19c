// A request of a drafted recipe, before it is sent or written as shell.
import { isHttp } from '../routes/kinds.js';
import type { Route } from '../routes/route.js';
import type { Scalar } from '../source/syntax/request-shape.js';
import { isRecord } from '../support/collections.js';

/** A field of an earlier call's answer, which a recipe keeps in a variable. */
export class Captured {
  constructor(
    readonly call: Call,
    readonly field: string,
    readonly isNumber = false,
  ) {}
}

/** A variable of the recipe's environment, and text that follows it. */
export class Setting {
  constructor(
    readonly name: string,
    readonly suffix = '',
    readonly fallback?: string,
  ) {}
}

/** A small file that the recipe makes, to send it. */
export class Upload {
  constructor(readonly extension: keyof typeof UPLOADS) {}

  get path(): Setting {
    return new Setting('FEATUREMAP_TMP', `/upload.${this.extension}`);
  }
}

/** Their contents, in base64: a word, and a picture of one pixel. */
export const UPLOADS = {
  txt: 'c2FtcGxl',
  png: 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
};

export type Reference = Captured | Setting;
export type Leaf = Scalar | Reference | Upload;
export type Data = Leaf | Data[] | { [key: string]: Data };
/** One argument of a command. */
export type Word = (string | Reference)[];

export interface Credentials {
  /** An identity of the config. */
  as?: string;
  bearer?: Captured;
  /** Not even the run's key. */
  none?: boolean;
  /** The call that logged in by a cookie. For that call, it is itself. */
  session?: Call;
}

export interface Call {
  /** A method that can be sent, and the route's template. */
  route: Route;
  /** For the template's parameters, in order. */
  params: Leaf[];
  query: [name: string, value: Leaf][];
  body?: Data;
  isForm?: boolean;
  isStream?: boolean;
  /** Its body is wrong on purpose. */
  isSpoiled?: boolean;
  /** A text that the write before it has put into its answer, or taken out. */
  shows?: { operator: 'contains' | 'not-contains'; text: string };
  credentials: Credentials;
}

export interface Answer {
  /** 0 where none came. */
  status: number;
  body?: unknown;
  contentType?: string;
  /** Of a socket that was accepted only to be closed. That counts as a 403. */
  isClosed?: boolean;
  /** What to expect, where the status is only imagined. */
  expect?: string;
}

/** A call with its answer. */
export interface Done {
  call: Call;
  answer: Answer;
}

export const PARAMETER = /\{([^}:]*)(:[^}]*)?\}/g;

export function isSuccess({ status }: Answer): boolean {
  return status === 101 || (status >= 200 && status < 300);
}

export function isWrite({ route }: Pick<Call, 'route'>): boolean {
  return isHttp(route) && !/^(GET|HEAD|OPTIONS)$/.test(route.method);
}

export function isReference(value: unknown): value is Reference {
  return value instanceof Captured || value instanceof Setting;
}

/** An object of the data itself, and no leaf. */
export function isFields(value: unknown): value is Record<string, Data> {
  return isRecord(value) && !isReference(value) && !(value instanceof Upload);
}

/** Every leaf, with the keys that lead to it. An index is a number. */
export function leavesOf(
  data: unknown,
  keys: (string | number)[] = [],
): { keys: (string | number)[]; value: unknown }[] {
  if (Array.isArray(data)) return data.flatMap((item, index) => leavesOf(item, [...keys, index]));
  if (isFields(data)) return Object.entries(data).flatMap(([key, value]) => leavesOf(value, [...keys, key]));
  return data === undefined ? [] : [{ keys, value: data }];
}

/** All that a call sends, but for its credentials. */
export function sentBy({ params, query, body }: Call): unknown[] {
  return leavesOf([params, query.map(([, value]) => value), body]).map(({ value }) => value);
}

export function capturesUsedBy(call: Call): Captured[] {
  return [...sentBy(call), call.credentials.bearer].filter((value) => value instanceof Captured);
}

/** A FIELD for those keys: dotted where that is plain, and else a JSONPath. `*` stands for every item. */
export function fieldOf(keys: readonly (string | number)[]): string {
  if (keys.every((key) => /^\w[\w-]*$/.test(String(key)))) return keys.join('.') || '.';
  const step = (key: string | number): string =>
    key === '*' || typeof key === 'number'
      ? `[${key}]`
      : /^[a-z_]\w*$/i.test(key)
        ? `.${key}`
        : `[${JSON.stringify(key)}]`;
  return `$${keys.map(step).join('')}`;
}
