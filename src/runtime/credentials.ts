// Finds credentials by where they stand and what they look like, so that no config has to name them.
import { isNumber } from '../grammar/numbers.js';
import { isRecord } from '../support/collections.js';

export const REDACTED = '[redacted]';

/** How the name of a field, parameter, header or variable that holds a credential ends. */
const NAME = String.raw`(?:token|jwt|pass(?:word|wd|phrase)(?:[_-]?(?:confirm(?:ation)?|hash|\d))?|secret|credentials?|(?:api|access|secret|private|session)[_-]?key)`;
const SECRET_NAME = new RegExp(`${NAME}$`, 'i');
const HEADER_NAME = /^(?:(?:proxy-)?authorization|(?:set-)?cookie)$/i;

/** Each captures what stands before a credential, then the credential. Each starts at a fixed word, so long logs take linear time. */
const IN_TEXT = [
  /(?<![\w-])()(eyJ[\w-]{8,}\.[\w-]+\.[\w.-]*[\w-]?)/g,
  /(\bBearer )((?=[\w.~+/-]{0,40}\d)[\w.~+/-]{8,}=*)/g,
  /(:\/\/[^\s/:@]{0,200}:)([^\s/@]{1,200})(?=@)/g,
  /(\s(?:-u|--user) ['"]?[^\s:'"]{1,200}:)([^\s'"]+)/g,
  // JSON, the same inside a string, and what Python and Node print.
  new RegExp(String.raw`(${NAME}["']? ?[:=] ?")((?:[^"\\\n]|\\.){1,8000})(?=")`, 'gi'),
  new RegExp(String.raw`(${NAME}\\{1,7}" ?: ?\\{1,7}")([^"\\\n]+)`, 'gi'),
  new RegExp(String.raw`(${NAME}["']? ?[:=] ?')([^'\n]+)(?=')`, 'gi'),
  // A quoted word of a command, then a query, a form or a variable, then a header.
  new RegExp(String.raw`( '[\w.-]{0,40}${NAME}=)([^'\n]+)(?=')`, 'gi'),
  new RegExp(String.raw`(${NAME}=)([^\s&"'\\;]+)`, 'gi'),
  new RegExp(String.raw`(\bx-[\w-]{0,40}${NAME}: ?)([^\s"'\\]+)`, 'gi'),
];
const HEADER_IN_TEXT =
  /\b(authorization|set-cookie|cookie)((?:\\*["'])?: ?(?:\[ ?)?(?:\\*["'])?|(?<=--cookie)[ =]["']?)([^\n"'\\]+)/gi;

/** One of these stands in all text that the patterns match, and in little other. */
const HINT = /eyJ|bearer |:\/\/|\s--?u|authorization|cookie|token|jwt|pass|secret|credential|key/i;

/** Gets each credential, and gives what stands in its place. */
type Replace = (credential: string) => string;

const hide: Replace = () => REDACTED;

export function isCredentialName(name: string): boolean {
  return SECRET_NAME.test(name) || HEADER_NAME.test(name);
}

export function maskText(text: string, replace = hide): string {
  if (!HINT.test(text)) return text;
  const put = unlessPlaceholder(replace);
  return IN_TEXT.reduce(
    (sofar, pattern) => sofar.replace(pattern, (_, before: string, credential: string) => before + put(credential)),
    text.replace(
      HEADER_IN_TEXT,
      (_, name: string, between: string, value: string) => name + between + maskHeader(name, value, put),
    ),
  );
}

/** A copy. `name` is that of the field which holds the value. */
export function maskJson(value: unknown, replace = hide, name = ''): unknown {
  const isSecret = SECRET_NAME.test(name);
  if (Array.isArray(value)) return value.map((item) => maskJson(item, replace, name.replace(/s$/i, '')));
  if (isNumber(value)) return isSecret ? replace(String(value)) : value;
  if (isRecord(value)) {
    const nameOf = (key: string): string => (isSecret && key === 'value' ? name : key);
    return Object.fromEntries(
      Object.entries(value).map(([key, inner]) => [key, maskJson(inner, replace, nameOf(key))]),
    );
  }
  if (typeof value !== 'string' || value === '') return value;
  if (HEADER_NAME.test(name)) return maskHeader(name, value, unlessPlaceholder(replace));
  return isSecret ? replace(value) : maskText(value, replace);
}

/**
 * The credentials in a value that can be told from other text wherever they turn up again, as in a log. A password
 * such as `admin` cannot, and is hidden only where it stands as one.
 */
export function credentialsIn(value: unknown): string[] {
  const found = new Set<string>();
  maskJson(value, (credential) => {
    found.add(credential);
    return REDACTED;
  });
  const isOrdinary = /^(?:.{0,5}|\d{0,7}|[A-Za-z][a-z]{0,11})$/s;
  return [...found].filter((credential) => !isOrdinary.test(credential));
}

/** A scheme, the names of cookies and their attributes stay, since they explain failures. */
function maskHeader(name: string, value: string, put: Replace): string {
  if (/authorization/i.test(name))
    return value.replace(/^([A-Za-z]+ )?(\S+)/, (_, scheme: string = '', rest: string) => scheme + put(rest));
  const cookies = /^set-/i.test(name) ? /((?:^|, )[^\s=;,]+=)([^\s;]+)/g : /((?:^|; ?)[^\s=;]+=)([^\s;]+)/g;
  return value.replace(cookies, (_, before: string, cookie: string) => before + put(cookie));
}

/** `$PASSWORD` in a recipe's command is no credential, where the `$2b$` of a hash is. */
function unlessPlaceholder(replace: Replace): Replace {
  return (text) => (/^(?:\$\(|\$\{?[A-Za-z_]\w*\}?$|\[redacted\])/.test(text) ? text : replace(text));
}
