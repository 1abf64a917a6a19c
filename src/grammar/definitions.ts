import {
  AS,
  ASSIGN,
  CHECK,
  ENV,
  FIELD,
  flag,
  HEADER,
  LOG_FLAGS,
  QUANTIFIED,
  QUERY,
  RUN,
  SAVE,
  shared,
  SHOW,
  timeline,
  UNREDACTED,
  valuesFrom,
  WAIT,
  type FlagDefinition,
  type ValueDefinition,
} from './flags.js';

/** The one description of a verb: the parser, `--help` and the recipe linter all read it. */
export interface VerbDefinition {
  /** One word, or two: `ws listen`. */
  name: string;
  summary: string;
  example: string;
  /** `comparison` is an optional ACTUAL OP [EXPECTED]. */
  positionals: readonly ValueDefinition[] | 'comparison';
  /** It ends in `-- COMMAND`. */
  command?: boolean;
  flags: readonly FlagDefinition[];
  /** Groups of flags of which at most one may be given. */
  exclusive?: readonly (readonly string[])[];
  /** Outside harnesses have it too. */
  shared?: boolean;
}

type Details = Pick<VerbDefinition, 'command' | 'exclusive' | 'shared'>;

/** Every verb takes the common flags, unless it describes them itself. */
function verb(usage: string, summary: string, example: string, own: FlagDefinition[], details?: Details) {
  const [, name = '', words = ''] = /^([a-z]+(?: [a-z]+)?)(.*)$/.exec(usage) ?? [];
  const common = [CHECK, ...QUANTIFIED, FIELD, ASSIGN, SAVE, UNREDACTED, ...shared(RUN)];
  const flags = [...own, ...common.filter((each) => !own.some((other) => other.name === each.name))];
  return {
    name,
    summary,
    example: `featuremap ${name} ${example}`.trim(),
    positionals: valuesFrom(words),
    flags,
    ...details,
    exclusive: [...(details?.exclusive ?? []), ['field', 'print-header', 'capture']],
  };
}

const JSON_INPUT = [
  flag('json', 'JSON', 'the JSON, as typed'),
  flag('json-file', 'FILE', 'read the JSON from a file'),
  flag('stdin', '', 'read the JSON from standard input'),
];

const API = [
  AS,
  {
    ...flag(
      'part*',
      'NAME=CONTENT:pair',
      "add a multipart part, as curl's -F: TEXT, @FILE or <FILE, then ;type= or ;filename=",
    ),
    short: 'F',
  },
  ...shared(
    ...JSON_INPUT,
    QUERY,
    flag('form*', 'K=V:pair', 'add a form field (URL-encoded, or multipart with --file or --part)'),
    flag('file*', 'FIELD=PATH:pair', 'upload a file, perhaps with ;type=TYPE and ;filename=NAME'),
    HEADER,
    flag('cookie', 'TEXT', 'send this Cookie header'),
    flag('jar', 'NAME:name', 'send and store cookies in a jar of the run'),
    flag('auth', 'header|none|bad|previous|bearer|bearer-bad', 'how to send the key (default header)'),
    flag('sse', '', 'read server-sent events; the body becomes {frames: [...]}'),
    flag('timeout', 'SECONDS:seconds', 'fail when the response takes longer (default 60)'),
    flag('expect', 'STATUS:statuses', 'the status: 200, 2xx or 200,422 (default: below 400)'),
    flag('check*', 'check', 'assert on a field of the body'),
    flag('check-header*', 'check', 'assert on a response header'),
    flag('expect-max-ms', 'MS:seconds', 'fail when the call takes longer'),
    flag('until-ok', 'SECONDS:seconds', 'repeat the request until the assertions hold'),
    flag('field', 'FIELD:field', 'print only this field of the body'),
    flag('print-header', 'NAME', 'print only this response header'),
    flag('raw-out', 'FILE', "write the body's bytes to a file"),
    flag('max-chars', 'N:count', 'cut the printed body (default 6000)'),
    flag('all-headers', '', 'print every response header'),
    flag('quiet', '', 'print no bodies'),
    SAVE,
    UNREDACTED,
  ),
];

const stopReading = (duration: string): FlagDefinition[] => [
  flag('until-kind', 'EVENT:event', 'stop at this event, which must arrive'),
  flag('until*', 'FIELD=VALUE:condition', 'stop at an event with these values, which must arrive'),
  flag('count', 'N:count', 'stop after N events, which must arrive'),
  flag('duration', 'SECONDS:seconds', `stop after this long (default ${duration})`),
];

const CONNECT = [
  AS,
  ...shared(
    flag('auth', 'header|none|bad|previous|bearer|bearer-bad|first-frame|query', 'how to send the key'),
    flag('key', 'KEY', "send this key instead of the run's"),
    QUERY,
    HEADER,
    flag('send*', 'TEXT', 'send a frame once connected'),
  ),
];

const SOCKET_STATE = shared(
  flag('expect-close', 'CODE:count', 'the server must close the socket with this code'),
  flag('expect-open', '', 'the socket must still be open'),
);

const CAPTURE = [
  ...timeline('kinds', 'contains', 'expect-kind', 'expect-min', 'expect-none'),
  ...SOCKET_STATE,
  ...shared(WAIT, SHOW, SAVE),
];

const REPLIES = [
  flag('reply*', 'REPLY:reply', 'the next reply: STATUS, STATUS:BODY, hang, reset or a JSON object; the last repeats'),
  flag('replies', 'FILE', 'read a JSON list of replies from a file'),
];

const NEW = flag('new', '', 'add a further server to the current run, as a recipe always does');
const SOCKET: Details = { shared: true, exclusive: [['expect-close', 'expect-open', 'expect-reject']] };
const SCRIPT: Details = { exclusive: [['reply', 'replies']] };

export const VERBS: readonly VerbDefinition[] = [
  verb('launch', 'start the server on a free port, with private state and a random key', '--env JOB_LIMIT=2', [
    ENV,
    flag('no-auth', '', 'start it without a key'),
    NEW,
    flag('config', 'FILE', 'use this config instead of featuremap.yaml'),
  ]),
  verb('attach', 'use a server that is already running', '--url http://127.0.0.1:8000 --key-env API_KEY', [
    flag('url!', 'URL:url', "the server's address"),
    flag('key-env', 'NAME', 'the environment variable that holds its key'),
    NEW,
    flag('config', 'FILE', 'use this config instead of featuremap.yaml'),
  ]),
  verb('doctor', "check the run's server and list its processes", '', []),
  verb('restart', 'restart the server on the same port and state', '--hard', [
    flag('hard', '', 'kill it, as in a crash'),
    flag('rotate-key', '', 'give it a new key; --auth previous sends the old one'),
    ENV,
  ]),
  verb('stop', "end the run's processes and delete its private state", '', []),
  verb('port', 'find a spare port, for a helper or a client that listens', '--field port', []),
  verb('logs', "read the server's log", "--grep 'ERROR|Traceback' --expect-none", [...LOG_FLAGS, WAIT]),
  verb(
    'api METHOD:method PATH:path',
    'send a request and assert on the response',
    `POST /queues --json '{"name": "mail"}' --expect 201 --check paused eq false --field name`,
    [...API, ...[...stopReading('--timeout'), ...timeline()].map((definition) => ({ ...definition, needs: 'sse' }))],
    {
      shared: true,
      exclusive: [
        ['json', 'json-file', 'stdin', 'form'],
        ['json', 'json-file', 'stdin', 'file'],
        ['json', 'json-file', 'stdin', 'part'],
      ],
    },
  ),
  verb(
    'ws listen PATH:path',
    'open a socket, read frames until a condition holds, and assert on them',
    '/events/socket --until-kind hello --expect-no-kind error',
    [
      ...CONNECT,
      ...shared(...stopReading('10')),
      ...timeline('expect-kind', 'expect-no-kind', 'expect-frames'),
      ...SOCKET_STATE,
      ...shared(flag('expect-reject', 'STATUS:statuses', 'the handshake must be refused with this status'), SHOW, SAVE),
    ],
    SOCKET,
  ),
  verb(
    'ws start PATH:path',
    'capture a socket in the background',
    '/events/socket --name live',
    [
      ...shared(flag('name!', 'NAME:name', 'what to call the capture')),
      ...CONNECT,
      ...shared(flag('duration', 'SECONDS:seconds', 'close it after this long (default: when the run ends)')),
    ],
    SOCKET,
  ),
  verb('ws read NAME:name', 'assert on a capture so far', 'live --expect-kind job.finished --wait 5', CAPTURE, SOCKET),
  verb('ws send NAME:name TEXT', "send a frame on a capture's socket", `live '{"kind": "ping"}'`, []),
  verb('ws stop NAME:name', 'assert on a capture, and close it', 'live --expect-no-kind job.failed', CAPTURE, SOCKET),
  {
    ...verb(
      'assert',
      'assert on a value, on JSON, or on a list of events',
      '"$COUNT" ge 2',
      [...JSON_INPUT, flag('check*', 'check', 'assert on a field of the JSON'), ...timeline()],
      { exclusive: [['json', 'json-file', 'stdin']] },
    ),
    positionals: 'comparison',
  },
  verb(
    'exec',
    'run a client program with FEATUREMAP_URL and FEATUREMAP_KEY set',
    '--check stdout contains done -- node client.mjs',
    [
      ENV,
      flag('expect-exit', 'N:count', 'its exit code (default 0)'),
      flag('timeout', 'SECONDS:seconds', 'end it and fail after this long (default 300)'),
    ],
    { command: true },
  ),
  verb(
    'helper start NAME:name',
    'start a background process that outlives the recipe',
    'worker --ready listening -- node worker.mjs',
    [
      ENV,
      flag('ready', 'PATTERN:pattern', 'wait until its output matches'),
      flag('timeout', 'SECONDS:seconds', 'how long to wait for that (default 30)'),
    ],
    { command: true },
  ),
  verb('helper read NAME:name', "assert on a helper's output", 'worker --grep done --expect-min 1', [
    ...LOG_FLAGS,
    WAIT,
  ]),
  verb('helper stop NAME:name', "assert on a helper's output, and end it", 'worker', [...LOG_FLAGS, WAIT]),
  verb(
    'stub start NAME:name',
    'start a loopback HTTP server that records requests and plays replies',
    `sink --reply 503 --reply '200:{"ok": true}' --field url`,
    REPLIES,
    SCRIPT,
  ),
  verb('stub script NAME:name', "replace a stub's replies", 'sink --reply hang', REPLIES, SCRIPT),
  verb('stub read NAME:name', "assert on a stub's requests", 'sink --expect-min 2 --wait 5', [
    ...timeline(),
    WAIT,
    SHOW,
  ]),
  verb('stub stop NAME:name', "assert on a stub's requests, and end it", 'sink', [...timeline(), WAIT, SHOW]),
];
