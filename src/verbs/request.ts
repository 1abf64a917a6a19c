// What `api` and `ws` send: the key, the query, the headers and the body.
import { join } from 'node:path';
import { bearer, keyHeader } from '../runtime/auth.js';
import { requestTarget } from '../runtime/http.js';
import { urlOf } from '../runtime/run.js';
import { UsageError } from '../support/errors.js';
import type { VerbCall } from './call.js';
import { CookieJar } from './cookie-jar.js';
import { jarOfLogin, type Credentials } from './identity.js';
import { jsonOrText } from '../grammar/operators.js';

const WRONG_KEY_LENGTH = 48;

export interface Body {
  type: string;
  bytes: Buffer;
  /** How the result shows it. */
  shown: unknown;
}

export function pathWithQuery(path: string, pairs: readonly [string, string][]): string {
  const query = pairs.map((pair) => pair.map(encodeURIComponent).join('=')).join('&');
  return query === '' ? path : `${path}${path.includes('?') ? '&' : '?'}${query}`;
}

/** An identity goes without the key, which could open doors that are shut to it. */
export function authMode(call: VerbCall, usual = 'header'): string {
  return call.text('auth') ?? (call.has('as') && !call.has('key') ? 'none' : usual);
}

/** The header for an `--auth` mode. Modes that carry the key elsewhere have none. */
export function authHeaders(call: VerbCall, mode: string): Record<string, string> {
  const { run } = call;
  const key = call.text('key') ?? run.key;
  // As long as the right one, so that a server cannot refuse it for its length alone.
  const wrong = '0'.repeat(key.length || WRONG_KEY_LENGTH);
  switch (mode) {
    case 'header':
      return keyHeader(run, key);
    case 'bad':
      return keyHeader(run, wrong);
    case 'bearer':
      return key === '' ? {} : bearer(key);
    case 'bearer-bad':
      return bearer(wrong);
    case 'previous':
      if (run.previousKey !== undefined) return keyHeader(run, run.previousKey);
      throw new UsageError('this run has had only one key', 'run `featuremap restart --rotate-key` first');
    default:
      return {};
  }
}

/** The identity's headers and `--header`, which replaces them, by lower-case name. Cookies add up. */
export function givenHeaders(
  call: VerbCall,
  credentials: Credentials | undefined,
  jar?: CookieJar,
): Record<string, string> {
  const identity = joinHeaders(credentials?.headers ?? []);
  const typed = joinHeaders([
    ...call.pairs('header', ':'),
    ...call.texts('cookie').map((text) => ['cookie', text] as const),
  ]);
  const cookie = [jar?.header(), identity.cookie, typed.cookie].filter(Boolean).join('; ');
  return { ...identity, ...typed, ...(cookie && { cookie }) };
}

/** The jar of `--jar`, of the identity, or of the login that makes this call. */
export function jarFor(call: VerbCall, credentials: Credentials | undefined, path: string): CookieJar | undefined {
  const { run } = call;
  const name = call.text('jar');
  if (name !== undefined && credentials?.jar !== undefined)
    throw new UsageError(`--jar cannot go with --as ${call.text('as')}`, 'that identity has cookies of its own');
  const file =
    name === undefined ? (credentials ? credentials.jar : jarOfLogin(call)) : join(run.dir, `cookies.${name}.jsonl`);
  if (file === undefined) return undefined;
  const [, host] = call.pairs('header', ':').find(([header]) => /^host$/i.test(header)) ?? [];
  return new CookieJar(file, urlOf(run), requestTarget(urlOf(run), path), host?.trim());
}

/** A name that is given twice is sent once, with both values. */
function joinHeaders(pairs: readonly (readonly [string, string])[]): Record<string, string> {
  const headers = new Map<string, string>();
  for (const [given, value] of pairs) {
    if (/(?!\t)\p{Cc}/u.test(value)) throw new UsageError(`the header ${given} holds a control character`);
    const name = given.toLowerCase();
    // Node writes a header's characters as single bytes.
    const bytes = Buffer.from(value.trim()).toString('latin1');
    headers.set(name, headers.has(name) ? [headers.get(name), bytes].join(name === 'cookie' ? '; ' : ', ') : bytes);
  }
  return Object.fromEntries(headers);
}

export async function requestBody(call: VerbCall): Promise<Body | undefined> {
  const json = await call.jsonInput();
  if (json) return { type: 'application/json', bytes: json, shown: jsonOrText(json.toString()) };
  const fields = call.pairs('form');
  const shown = Object.fromEntries([...fields, ...call.pairs('file'), ...call.pairs('part')]);
  if (call.has('file', 'part')) return { ...(await import('./multipart.js')).multipartBody(call), shown };
  const bytes = Buffer.from(new URLSearchParams(fields).toString());
  return fields.length === 0 ? undefined : { type: 'application/x-www-form-urlencoded', bytes, shown };
}
