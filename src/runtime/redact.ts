import { join } from 'node:path';
import type { ServerConfig } from '../config/server-keys.js';
import { isNumber } from '../grammar/numbers.js';
import type { Mismatch } from '../grammar/operators.js';
import { isRecord, unique } from '../support/collections.js';
import { isCredentialName, maskJson, maskText, REDACTED } from './credentials.js';
import { appendRecord, readRecords, type Run } from './run.js';

/** A shorter value would match all over ordinary text. */
const MIN_LENGTH = 4;
const MIN_LINE_LENGTH = 16;
/** One pattern for all of a long secret would not compile. A piece ends in a letter or digit, which has one spelling. */
const PIECE = /.{1,64}[^a-zA-Z\d]{0,64}.?/gsu;
const JSON_ESCAPES: Record<string, string> = { '\b': 'b', '\f': 'f', '\n': 'n', '\r': 'r', '\t': 't' };

export interface Redactor {
  text: (text: string) => string;
  /** A copy, with every key and value redacted. */
  json: <T>(value: T) => T;
}

/** For all that is kept or published: hides every key, secret and credential that the family has had so far. */
export function redactorFor(run: Run): Redactor {
  return strictRedactorOf([
    run.key,
    ...readRecords<string>(secretsFile(run)),
    ...readRecords<string>(credentialsFile(run)),
  ]);
}

/** For what a verb hands to the recipe: hides the keys and the configured secrets alone. */
export function printRedactor(run: Run): Redactor {
  return redactorOf([run.key, ...readRecords<string>(secretsFile(run))]);
}

/** Hides the configured secrets and what looks like a credential, where there is no run. */
export function secretsRedactor({ secrets = [] }: ServerConfig, env: NodeJS.ProcessEnv): Redactor {
  return strictRedactorOf(secrets.map((name) => env[name] ?? ''));
}

/** Remembers the run's key, and the values that its secrets have in these environments. */
export function keepSecrets(run: Run, ...environments: NodeJS.ProcessEnv[]): void {
  remember(secretsFile(run), [run.key, ...environments.flatMap((env) => run.secretNames.map((name) => env[name]))]);
}

export function keepCredentials(run: Run, values: readonly string[]): void {
  remember(credentialsFile(run), values);
}

function remember(file: string, values: readonly (string | undefined)[]): void {
  const known = new Set(readRecords<string>(file));
  for (const value of unique(values)) if (value && !known.has(value)) appendRecord(file, value);
}

/** A failure shows a value apart from the field that held it. */
export function redactFailure(failure: Mismatch, redactor: Redactor): Mismatch {
  const name = /[\w-]+(?=\W*$)/.exec(failure.check)?.[0] ?? '';
  const hide = (value: string): string => String(maskJson(value, undefined, name));
  if (!isCredentialName(name)) return redactor.json(failure);
  const actual = failure.actual.replace(
    /^((?:length \d+: )?\[?")(.*)(?=")/s,
    (_, before: string, value: string) => before + hide(value),
  );
  const expected = failure.expected.replace(/(?<=^(?:every item |some item )?(?:eq|ne) ).+/s, hide);
  return redactor.json({ ...failure, expected, actual });
}

/** Hides these values, and whatever stands where a credential does. */
export function strictRedactorOf(values: readonly string[]): Redactor {
  const known = redactorOf(values);
  return { text: (text) => maskText(known.text(text)), json: <T>(value: T) => maskJson(known.json(value)) as T };
}

export function redactorOf(values: readonly string[]): Redactor {
  // Logs are cut into lines, so each long line of a secret counts as one too.
  const lines = values.flatMap((value) => value.split(/\r?\n/)).filter((line) => line.length >= MIN_LINE_LENGTH);
  const secrets = unique([...values.map((value) => value.trim()), ...lines]).filter(
    (secret) => secret.length >= MIN_LENGTH,
  );
  const hiders = secrets.sort((a, b) => b.length - a.length).map(lazyHiderOf);

  // The marks themselves are left alone, so that text can be redacted twice.
  const text = (given: string): string =>
    hiders.reduce((sofar, hide) => sofar.split(REDACTED).map(hide).join(REDACTED), given);
  const json = (value: unknown): unknown => {
    if (typeof value === 'string') return text(value);
    if (isNumber(value)) return secrets.includes(String(value)) ? REDACTED : value;
    if (Array.isArray(value)) return value.map(json);
    if (!isRecord(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [text(key), json(inner)]));
  };
  return { text, json: <T>(value: T) => json(value) as T };
}

/** Letters and digits have one spelling, so text that lacks a run of them needs no pattern to be compiled. */
function lazyHiderOf(secret: string): (text: string) => string {
  const telltale = (secret.match(/[a-z\d]+/gi) ?? []).reduce((a, b) => (b.length > a.length ? b : a), '');
  let hide: ((text: string) => string) | undefined;
  return (text) => (text.includes(telltale) ? (hide ??= hiderOf(secret))(text) : text);
}

function hiderOf(secret: string): (text: string) => string {
  const [head = '', ...others] = (secret.match(PIECE) ?? []).map((piece) => [...piece].map(spellings).join(''));
  const start = new RegExp(head, 'g');
  const rest = others.map((source) => new RegExp(source, 'y'));
  return (text) => {
    let [hidden, copied] = ['', 0];
    for (let found; (found = start.exec(text));) {
      const end = endOfPieces(rest, text, start.lastIndex);
      if (end !== undefined) [hidden, copied] = [hidden + text.slice(copied, found.index) + REDACTED, end];
      start.lastIndex = end ?? found.index + 1;
    }
    return hidden + text.slice(copied);
  };
}

/** Where the pieces end, if they follow one another from `place` on. */
function endOfPieces(pieces: readonly RegExp[], text: string, place: number): number | undefined {
  for (const piece of pieces) {
    piece.lastIndex = place;
    if (!piece.test(text)) return undefined;
    place = piece.lastIndex;
  }
  return place;
}

/** A pattern for one character: as it is, URL-escaped or JSON-escaped, each also when nested. Encoders differ in what they escape. */
function spellings(character: string): string {
  if (/[a-z\d]/i.test(character)) return character;
  const units = character.split('').map((unit) => unit.charCodeAt(0).toString(16).padStart(4, '0'));
  const bytes = [...Buffer.from(character)].map((byte) => byte.toString(16).padStart(2, '0'));
  const itself = units.map((unit) => `\\u${unit}`).join('');
  const backslashes = '(?:\\\\|%5[cC]){1,7}';
  const options = [
    units.map((unit) => `${backslashes}u${anyCase(unit)}`).join(''),
    `(?:${backslashes})?${bytes.map((byte) => `%(?:25)?${anyCase(byte)}`).join('')}`,
    ...('"/\\'.includes(character) ? [backslashes + itself] : []),
    ...(character in JSON_ESCAPES ? [backslashes + JSON_ESCAPES[character]] : []),
    ...(character === ' ' ? ['\\+'] : []),
    itself,
  ];
  return `(?:${options.join('|')})`;
}

function anyCase(hex: string): string {
  return hex.replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
}

function secretsFile({ top }: Run): string {
  return join(top, 'secrets.jsonl');
}

function credentialsFile({ top }: Run): string {
  return join(top, 'credentials.jsonl');
}
