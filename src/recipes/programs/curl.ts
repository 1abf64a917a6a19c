import { UNKNOWN_PART } from '../../routes/match.js';
import { through } from '../shell/builtins.js';
import type { Outcome } from '../shell/outcome.js';
import type { Shell } from '../shell/shell.js';
import { SERVER_URL, type Field } from '../shell/values.js';
import { splitTarget } from './target.js';

const SHORT_WITH_VALUE = 'AbcCdDeEFHKmoPQrtTuUwxXyYz';
const LONG_WITH_VALUE =
  /^--(?:request(?:-target)?|url(?:-query)?|(?:proxy-)?header|data(?:-\w+)?|json|form(?:-string)?|upload-file|output(?:-dir)?|dump-header|write-out|user(?:-agent)?|cookie(?:-jar)?|referer|range|config|(?:no)?proxy|max-\w+|connect-(?:timeout|to)|retry(?:-delay|-max-time)?|resolve|ca(?:cert|path)|cert|key|oauth2-bearer|unix-socket|limit-rate|interface|stderr|trace(?:-ascii)?)$/;
const SENDS_BODY = /^(?:-[dF]|--data.*|--json|--form.*)$/;
const ADDS_QUERY = /^(?:-G|--get|--url-query)$/;
const SHOWS_STATUS = /^(?:-[wiIDv]|--write-out|--include|--head|--dump-header|--verbose)$/;
const LOOPBACK = /^(?:https?:\/\/)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])(?::([^/?#]*))?(?=[/?#]|$)/;
const UNKNOWN_ORIGIN = new RegExp(`^(?:https?://)?${UNKNOWN_PART}[^/?#]*(?=/)`);

/** How far after a call its answer is taken to be judged. */
const NEARBY_CHARACTERS = 160;

interface Option {
  name: string;
  value?: Field;
}

export function runCurl(shell: Shell, name: Field, args: readonly Field[]): Outcome {
  const { options, urls } = readOptions(args);
  const find = (pattern: RegExp): Option | undefined => options.findLast((option) => pattern.test(option.name));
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
      method: methodOf(find),
      path: path || '/',
      span,
      expects: fails && !judged ? [] : undefined,
      query: [...query, ...(find(ADDS_QUERY) ? [UNKNOWN_PART] : [])].map((parameter) => ({ name: parameter, span })),
      fields: [],
      ...((judged || !address.certain) && { mayMiss: true }),
    });
  }
  return { checks: fails ? [{ name: 'curl', kind: 'request', at: through(name, args) }] : [] };
}

function methodOf(find: (pattern: RegExp) => Option | undefined): string {
  const named = find(/^(?:-X|--request)$/)?.value;
  if (named) return named.text.toUpperCase();
  if (find(/^(?:-I|--head)$/)) return 'HEAD';
  if (find(/^(?:-T|--upload-file)$/)) return 'PUT';
  return find(SENDS_BODY) && !find(/^(?:-G|--get)$/) ? 'POST' : 'GET';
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

function readOptions(args: readonly Field[]): { options: Option[]; urls: Field[] } {
  const options: Option[] = [];
  const urls: Field[] = [];
  for (let index = 0; index < args.length; index++) {
    const { text, at } = args[index]!;
    if (!text.startsWith('-')) urls.push({ text, at });
    else if (text === '--url') continue;
    else if (text.startsWith('--'))
      options.push({ name: text, value: LONG_WITH_VALUE.test(text) ? args[++index] : undefined });
    else {
      // Short options run together, and the first that takes a value ends them: `-sSXPOST`.
      for (const [position, letter] of [...text.slice(1)].entries()) {
        const attached = text.slice(position + 2);
        const takesValue = SHORT_WITH_VALUE.includes(letter);
        options.push({
          name: `-${letter}`,
          value: takesValue ? (attached ? { text: attached, at } : args[++index]) : undefined,
        });
        if (takesValue) break;
      }
    }
  }
  return { options, urls };
}
