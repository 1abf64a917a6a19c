import { isRecord } from '../support/collections.js';
import { UsageError } from '../support/errors.js';
import { jsonOrText } from './operators.js';

/** One scripted answer of a stub. */
export interface Reply {
  status?: number;
  headers?: Record<string, string>;
  /** Text is sent as it is, anything else as JSON. */
  body?: unknown;
  /** Streamed as server-sent events. */
  events?: unknown[];
  /** Seconds before the reply, and between its events. */
  delay?: number;
  interval?: number;
  /** Never finish, or drop the connection: at once, or after the events. */
  end?: 'hang' | 'reset';
}

const isSeconds = (value: unknown): boolean => typeof value === 'number' && value >= 0;
const isHeader = ([name, value]: [string, unknown]): boolean =>
  /^[\w!#$%&'*+.^`|~-]+$/.test(name) && typeof value === 'string' && /^[\t -~]*$/.test(value);

const KEYS = new Map<string, [expected: string, accepts: (value: unknown) => boolean]>([
  ['status', ['a status from 200 to 599', (value) => typeof value === 'number' && /^[2-5]\d\d$/.test(`${value}`)]],
  ['headers', ['header names with text values', (value) => isRecord(value) && Object.entries(value).every(isHeader)]],
  ['body', ['anything', () => true]],
  ['events', ['a list', Array.isArray]],
  ['delay', ['seconds', isSeconds]],
  ['interval', ['seconds', isSeconds]],
  ['end', ['"hang" or "reset"', (value) => value === 'hang' || value === 'reset']],
]);

/** From `503`, `200:BODY`, `hang`, `reset`, or an object or its JSON. */
export function parseReply(given: unknown): Reply {
  const reply = typeof given === 'string' || typeof given === 'number' ? expand(`${given}`) : given;
  if (!isRecord(reply)) {
    throw new UsageError(
      `${JSON.stringify(given)} is not a reply`,
      'write STATUS, STATUS:BODY, hang, reset or a JSON object',
    );
  }
  for (const [key, value] of Object.entries(reply)) {
    const [expected, accepts] = KEYS.get(key) ?? [];
    if (!accepts) {
      throw new UsageError(
        `a reply has no key "${key}"`,
        `its keys are ${[...KEYS.keys()].join(', ')}; to send this JSON as the body, put 200: before it`,
      );
    }
    if (!accepts(value)) throw new UsageError(`a reply's "${key}" must be ${expected}`);
  }
  return reply;
}

function expand(text: string): unknown {
  if (text === 'hang' || text === 'reset') return { end: text };
  const [, status, body] = /^(\d{3})(?::(.*))?$/s.exec(text) ?? [];
  if (status === undefined) return jsonOrText(text);
  return body === undefined ? { status: Number(status) } : { status: Number(status), body };
}
