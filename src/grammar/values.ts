import { EXTENSION_METHODS, HTTP_METHODS } from '../routes/route.js';
import { FeaturemapError, messageOf } from '../support/errors.js';
import { nearest } from '../support/suggest.js';
import { assertReadable } from './fields.js';
import type { ValueDefinition, ValueType } from './flags.js';
import { assertOperand, compilePattern, ORDERINGS, type Operator } from './operators.js';
import { parseReply } from './replies.js';
import { parseAlternatives, parseSelector } from './selectors.js';

export interface ValueFault {
  message: string;
  help?: string;
}

const SENDABLE_METHODS = [...HTTP_METHODS.filter((method) => method !== 'CONNECT'), ...EXTENSION_METHODS];
const NAME = String.raw`\w[\w.-]{0,99}`;

const SHAPES: Partial<Record<ValueType, [shape: RegExp, expected: string]>> = {
  count: [/^\d+$/, 'a whole number'],
  seconds: [/^(\d{1,6}(\.\d*)?|\.\d+)$/, 'a number from 0 to 999999'],
  method: [new RegExp(`^(${SENDABLE_METHODS.join('|')})$`, 'i'), 'an HTTP method'],
  path: [/^\//, 'a path that starts with /'],
  url: [/^https?:\/\/[^\s/?#@]+(\/[^\s?#]*)?$/, 'an http or https address without a password or a query'],
  statuses: [/^[1-5](\d\d|xx)(\s*,\s*[1-5](\d\d|xx))*$/i, 'a status such as 200, 2xx or 200,422'],
  pair: [/^[^=]+=/, 'NAME=VALUE'],
  condition: [/^[^=]+=/, 'FIELD=VALUE'],
  variable: [/^[A-Za-z_]\w*=/, 'NAME=VALUE'],
  capture: [/^[A-Za-z_]\w*=./s, 'VARIABLE=FIELD'],
  headerName: [/^[\w!#$%&'*+.^`|~-]+$/, "a header's name"],
  header: [/^[\w!#$%&'*+.^`|~-]+:[^\r\n]*$/, "'Name: value'"],
  name: [new RegExp(`^${NAME}$`), 'a name of letters, digits, dots, dashes and underscores'],
  evidence: [new RegExp(`^${NAME}(/${NAME})+$`), 'ID/name, such as F07.add/read'],
};

const PARSERS: Partial<Record<ValueType, (text: string) => unknown>> = {
  field: assertReadable,
  capture: (text) => assertReadable(splitPair(text)[1]),
  condition: (text) => assertReadable(splitPair(text)[0]),
  pattern: compilePattern,
  event: parseSelector,
  events: parseAlternatives,
  reply: parseReply,
};

/** What only Python's regular expressions have: groups of its own, and possessive quantifiers. */
const PYTHON_SYNTAX = /\(\?[P#>(a-zA-Z]|[*+?}]\+/;

/** Why `text` will not do as `owner`'s value. An outside harness has choices, names and patterns of its own. */
export function valueFault(
  owner: string,
  value: ValueDefinition,
  text: string,
  outside: boolean,
): ValueFault | undefined {
  const { type, choices } = value;
  if (outside && (choices || ['name', 'evidence', 'event', 'path', 'field'].includes(type))) return undefined;
  if (outside && type === 'condition') return valueFault(owner, { ...value, type: 'pair' }, text, outside);
  if (outside && type === 'pattern' && PYTHON_SYNTAX.test(text)) return undefined;
  const [shape, expected = choices?.join(', ')] = SHAPES[type] ?? [];
  if (shape?.test(text) === false || choices?.includes(text) === false) {
    return { message: `${owner} takes ${expected}, not "${text}"` };
  }
  try {
    PARSERS[type]?.(text);
    return undefined;
  } catch (error) {
    return {
      message: `${owner}: ${messageOf(error)}`,
      help: error instanceof FeaturemapError ? error.help : undefined,
    };
  }
}

/** Why `text` will not do after `operator`. */
export function operandFault(operator: Operator, text: string, outside: boolean): ValueFault | undefined {
  if (operator === 'matches') return valueFault(operator, { label: '', type: 'pattern' }, text, outside);
  if (outside && ORDERINGS.includes(operator)) return undefined;
  try {
    assertOperand(operator, text);
    return undefined;
  } catch (error) {
    return { message: messageOf(error) };
  }
}

/** Why `--as` cannot take `name`. */
export function identityFault(name: string, names: readonly string[]): ValueFault | undefined {
  if (names.includes(name)) return undefined;
  const meant = nearest(name, names);
  const known =
    names.length > 0 ? `the config has ${names.join(', ')}` : 'add it under `identities` in featuremap.yaml';
  return { message: `there is no identity "${name}"`, help: meant ? `did you mean ${meant}?` : known };
}

/** Whether `status` is one of `200`, `2xx` or `200,422`. */
export function statusMatches(status: number, expected: string): boolean {
  return expected.split(',').some((each) => `${status}`.startsWith(each.trim().replace(/xx$/i, '')));
}

/** `K=V` at its first `=`. */
export function splitPair(text: string, separator = '='): [string, string] {
  const at = text.indexOf(separator);
  return [text.slice(0, at), text.slice(at + 1)];
}
