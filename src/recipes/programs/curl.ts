import { readCurlRequests, type CurlCommand } from '../../grammar/curl.js';
import { UNKNOWN_PART } from '../../routes/match.js';
import { through } from '../shell/builtins.js';
import type { CommandEffect } from '../shell/outcome.js';
import type { Shell } from '../shell/shell.js';
import { baseName, SERVER_URL, type Field } from '../shell/values.js';
import { expandGlobs, withoutDotSegments } from './curl-urls.js';
import { splitTarget } from './target.js';

const FAILS = /^(?:-f|--fail(?:-with-body)?)$/;
const ADDS_QUERY = /^(?:-G|--get|--url-query)$/;
const SHOWS_STATUS = /^(?:-[wiIDv]|--write-out|--include|--head|--dump-header|--verbose)$/;
const LOOPBACK = /^(?:https?:\/\/)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])(?::([^/?#]*))?(?=[/?#]|$)/;
const UNKNOWN_ORIGIN = new RegExp(`^(?:https?://)?${UNKNOWN_PART}[^/?#]*(?=/)`);

/** How far after a call its answer is taken to be judged. */
const NEARBY_CHARACTERS = 160;

export function runCurl(shell: Shell, name: Field, args: readonly Field[]): CommandEffect {
  const requests = readCurlRequests(args);
  const at = through(name, args);
  const nearby = shell.text.slice(name.at.pos, at.end + NEARBY_CHARACTERS);
  for (const request of requests) noteRequest(shell, request, nearby);
  return { checks: requests.some(({ find }) => find(FAILS)) ? [{ name: 'curl', kind: 'request', at }] : [] };
}

function noteRequest(shell: Shell, request: CurlCommand<Field>, nearby: string): void {
  const { find, method } = request;
  const fails = find(FAILS) !== undefined;
  const output = find(/^(?:-o|--output)$/)?.value;
  if (output) shell.notes.written(output);

  // Without -f, curl succeeds on any status, which the recipe may then judge by itself.
  const judged = fails
    ? shell.frame.probing
    : find(SHOWS_STATUS) !== undefined || /\b40[45]\b|not.?found/i.test(nearby);
  for (const { url, upload } of urlsOf(request)) {
    const address = locate(shell, url);
    const target = address && targetOf(request, address.target, upload);
    if (!address || !target) continue;
    const { path, query } = target;
    const span = shell.notes.span(url.at);
    shell.notes.call({
      method,
      path,
      span,
      expects: fails && !judged ? [] : undefined,
      query: [...query, ...(find(ADDS_QUERY) ? [UNKNOWN_PART] : [])].map((parameter) => ({ name: parameter, span })),
      fields: [],
      ...(shell.frame.login && { login: shell.frame.login }),
      ...((judged || !address.certain) && { mayMiss: true }),
    });
  }
}

function urlsOf({ urls, uploads, find }: CurlCommand<Field>): { url: Field; upload?: string }[] {
  const spell = ({ text }: Field): string[] => (find(/^(?:-g|--globoff)$/) ? [text] : expandGlobs(text));
  return urls.flatMap((url, index) => {
    const files = uploads[index] ? spell(uploads[index]) : [undefined];
    return spell(url).flatMap((text) => files.map((upload) => ({ url: { ...url, text }, upload })));
  });
}

/** What stands in the request line. Undefined where that is no path, as in `OPTIONS *`. */
function targetOf(
  { find }: CurlCommand<Field>,
  typed: string,
  upload?: string,
): ReturnType<typeof splitTarget> | undefined {
  const given = find(/^--request-target$/)?.value?.text;
  if (given !== undefined) return given.startsWith('/') ? splitTarget(given) : undefined;
  const target = splitTarget(typed);
  const path = find(/^--path-as-is$/) ? target.path || '/' : withoutDotSegments(target.path);
  const takesName = upload !== undefined && upload !== '-' && upload !== '.' && path.endsWith('/');
  return { ...target, path: takesName ? path + baseName(upload) : path };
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
