import { readCurl } from '../../grammar/curl.js';
import { UNKNOWN_PART } from '../../routes/match.js';
import { through } from '../shell/builtins.js';
import type { CommandEffect } from '../shell/outcome.js';
import type { Shell } from '../shell/shell.js';
import { SERVER_URL, type Field } from '../shell/values.js';
import { splitTarget } from './target.js';

const ADDS_QUERY = /^(?:-G|--get|--url-query)$/;
const SHOWS_STATUS = /^(?:-[wiIDv]|--write-out|--include|--head|--dump-header|--verbose)$/;
const LOOPBACK = /^(?:https?:\/\/)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])(?::([^/?#]*))?(?=[/?#]|$)/;
const UNKNOWN_ORIGIN = new RegExp(`^(?:https?://)?${UNKNOWN_PART}[^/?#]*(?=/)`);

/** How far after a call its answer is taken to be judged. */
const NEARBY_CHARACTERS = 160;

export function runCurl(shell: Shell, name: Field, args: readonly Field[]): CommandEffect {
  const { find, urls, method } = readCurl(args);
  const fails = find(/^(?:-f|--fail(?:-with-body)?)$/) !== undefined;
  const output = find(/^(?:-o|--output)$/)?.value;
  if (output) shell.notes.written(output);

  // Without -f, curl succeeds on any status, which the recipe may then judge by itself.
  const nearby = shell.text.slice(name.at.pos, through(name, args).end + NEARBY_CHARACTERS);
  const judged = fails
    ? shell.frame.probing
    : find(SHOWS_STATUS) !== undefined || /\b40[45]\b|not.?found/i.test(nearby);
  for (const url of urls) {
    const address = locate(shell, url);
    if (!address) continue;
    const { path, query } = splitTarget(address.target);
    const span = shell.notes.span(url.at);
    shell.notes.call({
      method,
      path: path || '/',
      span,
      expects: fails && !judged ? [] : undefined,
      query: [...query, ...(find(ADDS_QUERY) ? [UNKNOWN_PART] : [])].map((parameter) => ({ name: parameter, span })),
      fields: [],
      ...(shell.frame.login && { login: shell.frame.login }),
      ...((judged || !address.certain) && { mayMiss: true }),
    });
  }
  return { checks: fails ? [{ name: 'curl', kind: 'request', at: through(name, args) }] : [] };
}

/** The part after the origin, unless the address is surely another server's. `certain` when it is surely ours. */
function locate(shell: Shell, { text, at }: Field): { target: string; certain: boolean } | undefined {
  if (text.startsWith(SERVER_URL)) {
    const target = text.slice(SERVER_URL.length);
    if (!target.startsWith(UNKNOWN_PART)) return { target, certain: true };
  } else {
    const [origin, port] = LOOPBACK.exec(text) ?? UNKNOWN_ORIGIN.exec(text) ?? [];
    if (port) shell.notes.port({ text: port, at });
    if (origin) return { target: text.slice(origin.length), certain: false };
    if (!text.startsWith(UNKNOWN_PART)) return undefined;
  }
  shell.notes.opaque('program', 'curl', at);
  return undefined;
}
