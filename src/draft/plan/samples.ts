// Made-up values. None names a host that exists, a command that does anything, or a place outside the run's own folder.
import RandExp from 'randexp';
import type { Fields, Scalar, Shape } from '../../source/syntax/request-shape.js';
import { Setting, Upload, type Data } from '../call.js';
import { slugOf } from '../names.js';

export interface Style {
  /** Makes the values of one request differ from those of all others. */
  serial: number;
  /** Also send the optional fields that only describe. */
  isRich?: boolean;
  /** Also send the query's optional fields: a handler may insist on one that no schema requires. */
  hasWholeQuery?: boolean;
  /** What stands for a place on the server's disk. */
  place?: 'file' | 'folder' | 'here';
  picture?: boolean;
  /** Values to use, by the name of their field. */
  given?(name: string): Data | undefined;
}

const DESCRIBES = /(^|-)(name|title|description|text|note|notes|label|summary|comment|bio|body|content|message)$/;
/** A wrong one of these costs the login, or points somewhere. */
const DELICATE =
  /email|password|user-?name|login|secret|token|key|url|uri|host|path|dir|cwd|command|cmd|script|(^|-)ids?$/;
const MAX_MADE_UP = 1000;

export function samplePassword(serial: number): string {
  return `Sample-password-${serial}`;
}

export function sampleOf(shape: Shape, name: string, style: Style): Data {
  const given = shape.fields || shape.values ? undefined : style.given?.(name);
  if (given !== undefined) return shape.type === 'array' && !Array.isArray(given) ? [given] : given;
  if (shape.values?.[0] !== undefined) return shape.values[0];
  const words = slugOf(name);
  switch (shape.type ?? typeByName(words)) {
    case 'object':
      return sampleFields(shape.fields ?? {}, { ...style, isRich: style.isRich && name === '' });
    case 'array': {
      // A name such as `tags` says what the list is, and not what its items are.
      const type = shape.items?.type ?? (typeByName(words) === 'array' ? 'string' : undefined);
      return Array.from({ length: clamp(1, shape, MAX_MADE_UP) }, (_, index) =>
        sampleOf({ ...shape.items, type }, name, { ...style, serial: style.serial + index * 100 }),
      );
    }
    case 'file':
      return new Upload(style.picture ? 'png' : 'txt');
    case 'boolean':
      return true;
    case 'integer':
    case 'number':
      return typeof shape.example === 'number' ? shape.example : clamp(numberFor(words, style.serial), shape);
    case 'string':
      return sampleText(shape, words, style);
  }
}

/** The required fields. An update requires none, and gets one that is harmless to change. */
export function sampleFields(fields: Fields, style: Style): Record<string, Data> {
  const all = Object.entries(fields);
  const isPlain = ([name, { type = 'string' }]: [string, Shape]): boolean =>
    type !== 'object' && type !== 'array' && !DELICATE.test(slugOf(name));
  const describes = (field: [string, Shape]): boolean => isPlain(field) && DESCRIBES.test(slugOf(field[0]));
  const chosen = all.filter((field) => !field[1].optional || (style.isRich && describes(field)));
  const sent = chosen.length === 0 && style.isRich ? all.filter(isPlain).slice(0, 1) : chosen;
  return Object.fromEntries(sent.map(([name, shape]) => [name, sampleOf(shape, name, style)]));
}

export function sampleQuery(fields: Fields, style: Style): Record<string, Data> {
  const sent = Object.entries(fields).filter(([, { optional }]) => !optional || style.hasWholeQuery);
  return Object.fromEntries(sent.map(([name, shape]) => [name, sampleOf(shape, name, { ...style, isRich: false })]));
}

function typeByName(words: string): NonNullable<Shape['type']> {
  if (/^(is|has)-|^(enabled|active|done|completed|public|published)$/.test(words)) return 'boolean';
  if (/(^|-)(count|age|amount|price|quantity|limit|offset|page|size|year)$/.test(words)) return 'integer';
  return /(^|-)(ids|tags|list)$/.test(words) ? 'array' : 'string';
}

/** A list is asked for from its start. */
function numberFor(words: string, serial: number): number {
  if (/^(offset|skip)$/.test(words)) return 0;
  if (/^(limit|per-page|page-size)$/.test(words)) return 50;
  return /(^|-)id$|^page$/.test(words) ? 1 : serial + 1;
}

function clamp(value: number, { min = -Infinity, max = Infinity }: Shape, limit = Infinity): number {
  return Math.min(Math.max(value, min), max, limit);
}

function sampleText(shape: Shape, words: string, { serial, place = 'file' }: Style): Data {
  const { format = '', pattern } = shape;
  const is = (names: RegExp): boolean => names.test(format) || names.test(words);
  if (is(/(^|-)(e-?mail|email-to)(-address)?$/)) return `sample${serial}@example.com`;
  if (is(/uuid/)) return `00000000-0000-4000-8000-${String(serial).padStart(12, '0')}`;
  if (is(/(^|-)(url|uri|link|website|endpoint|webhook)s?$/)) return `https://example.invalid/sample-${serial}`;
  if (is(/(^|-)(host|hostname|domain)$/)) return `sample${serial}.invalid`;
  if (is(/^(ip|ipv4|ip-address)$/)) return '192.0.2.1';
  if (is(/date-time|timestamp|-at$/)) return '2030-01-02T03:04:05Z';
  if (is(/(^|-)date$/)) return '2030-01-02';
  if (format === 'time') return '03:04:05';
  if (format === 'duration') return 'PT1H';
  if (pattern === undefined) {
    if (/^(command|cmd|script)$/.test(words)) return `echo sample-${serial}`;
    const isFolder = /(^|-)(dir|directory|folder|cwd)$/.test(words);
    if (isFolder || /(^|-)path$/.test(words)) {
      return place === 'here'
        ? '.'
        : new Setting('FEATUREMAP_TMP', isFolder || place === 'folder' ? '' : '/sample.txt');
    }
  }
  const lastWord = words.split('-').at(-1) || 'text';
  const own = words.includes('password')
    ? [samplePassword(serial)]
    : [`sample-${words.length > 20 ? lastWord : words || lastWord}-${serial}`, `sample${serial}`, `s${serial}`];
  // An example tells of rules that the schema does not, but it is the same each time, and may name anything.
  const example = typeof shape.example === 'string' && /^[\w +*-]+$/.test(shape.example) ? [shape.example] : [];
  const candidates = DESCRIBES.test(words) || DELICATE.test(words) ? [...own, ...example] : [...example, ...own];
  return fitting(candidates, shape, serial);
}

function fitting(candidates: readonly string[], { min = 0, max = Infinity, pattern }: Shape, serial: number): Scalar {
  const padded = candidates.map((text) => text.padEnd(Math.min(min, MAX_MADE_UP), '0'));
  const fallback = padded.find((text) => text.length <= max) ?? 's'.repeat(max);
  if (pattern === undefined) return fallback;
  try {
    const expression = new RegExp(pattern);
    const generator = new RandExp(expression);
    generator.max = Math.max(3, Math.min(min, MAX_MADE_UP));
    let step = serial;
    generator.randInt = (from, to) => from + (step++ % (to - from + 1));
    return padded.find((text) => text.length <= max && expression.test(text)) ?? generator.gen();
  } catch {
    // The pattern is of another language's dialect.
    return fallback;
  }
}
