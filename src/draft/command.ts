// A call as the arguments of `api` or `ws`: to be carried out, or to be written as shell.
import { isHttp } from '../routes/kinds.js';
import { shellQuote } from '../support/text.js';
import {
  Captured,
  isFields,
  isReference,
  PARAMETER,
  Upload,
  UPLOADS,
  type Call,
  type Data,
  type Leaf,
  type Reference,
  type Word,
} from './call.js';

/** Long enough to see a stream open, and to see a socket that is accepted only to be closed. */
const LISTEN_SECONDS = '1';

/** The verb with its words, then each flag with its values. */
export function argumentsOf(call: Call): Word[][] {
  const { route, query, body, credentials } = call;
  const { as, bearer, none, session } = credentials;
  const flag = (name: string, ...value: Word): Word[][] => [value.length > 0 ? [[name], value] : [[name]]];
  const listens = !isHttp(route) || call.isStream;
  return [
    isHttp(route) ? [['api'], [route.method], pathOf(call)] : [['ws'], ['listen'], pathOf(call)],
    ...(as === undefined ? [] : flag('--as', as)),
    ...(none || bearer ? flag('--auth', 'none') : []),
    ...(bearer ? flag('--header', 'Authorization: Bearer ', bearer) : []),
    ...(session ? flag('--jar', 'session') : []),
    ...query.flatMap(([name, value]) => flag('--query', `${name}=`, textOf(value))),
    ...(body === undefined || call.isForm ? [] : flag('--json', ...jsonOf(body))),
    ...(call.isForm ? pairsOf(body) : []).flatMap(([name, value]) =>
      flag(value instanceof Upload ? '--file' : '--form', `${name}=`, textOf(value)),
    ),
    ...(call.isStream ? flag('--sse') : []),
    ...(listens ? flag('--duration', LISTEN_SECONDS) : []),
  ];
}

/** The fields of a form or a query. A list repeats its name, and an object's keys go in brackets. */
export function pairsOf(data: Data | undefined, name = ''): [string, Leaf][] {
  if (Array.isArray(data)) return data.flatMap((item) => pairsOf(item, name));
  if (isFields(data))
    return Object.entries(data).flatMap(([key, value]) => pairsOf(value, name ? `${name}[${key}]` : key));
  return data === undefined ? [] : [[name, data]];
}

function pathOf({ route, params }: Call): Word {
  const literals = route.path.replace(PARAMETER, '\0').split('\0');
  return literals.flatMap((literal, index): Word => {
    const value = index < literals.length - 1 ? textOf(params[index] ?? '') : '';
    const escaped = typeof value === 'string' ? value.replace(/[^\w/.:@~+=,-]+/g, encodeURIComponent) : value;
    return [literal.replaceAll(' ', '%20'), escaped];
  });
}

function textOf(value: Leaf): string | Reference {
  return value instanceof Upload ? value.path : isReference(value) ? value : String(value);
}

function jsonOf(data: Data): Word {
  const joined = (parts: Word[]): Word => parts.flatMap((part, index) => (index === 0 ? part : [', ', ...part]));
  if (Array.isArray(data)) return ['[', ...joined(data.map(jsonOf)), ']'];
  if (isFields(data)) {
    const entries = Object.entries(data).map(([key, value]) => [`${JSON.stringify(key)}: `, ...jsonOf(value)]);
    return ['{', ...joined(entries), '}'];
  }
  if (data instanceof Captured && data.isNumber) return [data];
  return isReference(data) || data instanceof Upload ? ['"', textOf(data), '"'] : [JSON.stringify(data)];
}

/** A word as bash reads it back, on one line. */
export function shellWord(word: Word, nameOf: (captured: Captured) => string): string {
  if (word.every((part): part is string => typeof part === 'string' && !part.includes("'")))
    return withoutControls(shellQuote(word.join('')), "'");
  const parts = word.filter((part) => part !== '');
  const escaped = (text: string): string => text.replace(/[\\"$`]/g, '\\$&');
  const text = parts.map((part, index) => {
    if (typeof part === 'string') return escaped(part);
    const [name, suffix] = part instanceof Captured ? [nameOf(part), ''] : [part.name, escaped(part.suffix)];
    if (!(part instanceof Captured) && part.fallback !== undefined) return `\${${name}:-${part.fallback}}${suffix}`;
    const next = suffix || parts[index + 1];
    return typeof next === 'string' && /^\w/.test(next) ? `\${${name}}${suffix}` : `$${name}${suffix}`;
  });
  return withoutControls(`"${text.join('')}"`, '"');
}

/** A line break could end the fence, and other controls could steer a terminal. */
function withoutControls(quoted: string, quote: string): string {
  return quoted.replace(/[\p{Cc}\u2028-\u202e\u2066-\u2069]+/gu, (controls) => {
    const bytes = [...Buffer.from(controls)].map((byte) => `\\x${byte.toString(16).padStart(2, '0')}`);
    return `${quote}$'${bytes.join('')}'${quote}`;
  });
}

export function uploadCommand(upload: Upload): string {
  const target = shellWord([upload.path], () => '');
  return upload.extension === 'txt' ? `printf sample > ${target}` : `echo ${UPLOADS.png} | base64 -d > ${target}`;
}
