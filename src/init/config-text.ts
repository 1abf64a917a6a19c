import { stringify } from 'yaml';
import { printable } from '../support/text.js';
import type { ServerDraft } from './server.js';

const POSTGRES = 'PostgreSQL';
const RECORDING = ['run:', '  record: true # keeps what each family really runs, so that later changes select fewer'];

/** What `init` could not work out. Each is marked TODO in the config. */
export function openPoints({ start, takesPort, database }: ServerDraft): string[] {
  if (start === undefined) return ['set `server.start`; nothing says how the server is started'];
  return [
    ...(takesPort
      ? []
      : ['the server seems to ignore $PORT; make it listen there, or pass the port in `server.start`']),
    ...(database ? [`the server seems to use ${database.kind}; say under \`services\` how to start one`] : []),
  ];
}

/** A first `featuremap.yaml`. */
export function configText(map: string, entry: string | undefined, server: ServerDraft): string {
  const head = stringify({ version: 1, map, entry, openapi: server.openapi?.file }, { lineWidth: 0 }).trimEnd();
  const sections = [[head], rules(server), services(server), serverBlock(server), identities(server), RECORDING];
  return `${sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')}\n`;
}

function rules({ openapi }: ServerDraft): string[] {
  const heading = '# A rule can be error, warn or off. `featuremap explain` lists them.';
  if (openapi?.agrees ?? true) return [heading, '# rules:', '#   route/undriven: warn'];
  return [
    heading,
    'rules: # TODO: the OpenAPI document and the routes differ; drop these two once they agree',
    '  contract/undocumented-route: warn',
    '  contract/unserved-operation: warn',
  ];
}

function services({ database }: ServerDraft): string[] {
  if (!database) return [];
  const user = database.user ?? 'postgres';
  const postgres = [
    `#     start: initdb -A trust -U ${user} -D "$FEATUREMAP_STATE" && exec postgres -D "$FEATUREMAP_STATE" -p "$PORT" -k ''`,
    '#     ready: pg_isready -h 127.0.0.1 -p "$PORT"',
  ];
  return [
    `# TODO: the server seems to use ${database.kind}. Start one for each run, and make a database for each server in \`before\`.`,
    '# services:',
    '#   db: # its port is $FEATUREMAP_PORT_DB',
    ...(database.kind === POSTGRES
      ? postgres
      : ['#     start: scripts/database.sh # must listen on $PORT and stay in the foreground']),
  ];
}

function serverBlock({
  start,
  build,
  ready,
  env = new Map(),
  example,
  takesPort,
  keyHeader,
  database,
}: ServerDraft): string[] {
  const createdb = `createdb -h 127.0.0.1 -p "$FEATUREMAP_PORT_DB" -U ${database?.user ?? 'postgres'} "$FEATUREMAP_NAME"`;
  const portRemark =
    takesPort || start === undefined
      ? 'must listen on $PORT and stay in the foreground'
      : 'TODO: it seems to ignore $PORT, and must listen there';
  const settings = [...env].map(([name, { value, remark }]) => line(4, name, value, remark));
  const lines = [
    'server:',
    ...(build === undefined ? [] : [line(2, 'build', build)]),
    ...(database?.kind === POSTGRES ? [`  # before: ${createdb} # TODO: and migrate it`] : []),
    line(2, 'start', start ?? 'npm start', portRemark),
    ready === undefined
      ? '  # ready: /health # a path that answers with a success; without one, any answer from / will do'
      : line(2, 'ready', ready),
    ...(keyHeader === undefined ? [] : ['  auth:', line(4, 'header', keyHeader, '`api` and `ws` send the key in it')]),
    `  ${settings.length > 0 ? '' : '# '}env: # the server gets only these, PORT, PATH and a private HOME${example ? `; from ${oneLine(example)}` : ''}`,
    ...(settings.length > 0
      ? settings
      : ['  #   DATA_DIR: ${FEATUREMAP_STATE} # an empty folder that survives a restart']),
  ];
  if (start !== undefined)
    return ['# `featuremap run` and `draft --try` start a fresh server for each family.', ...lines];
  return [
    '# TODO: say how the server starts. `featuremap run` starts a fresh one for each family.',
    ...lines.map((text) => `# ${text}`),
  ];
}

function identities({ login }: ServerDraft): string[] {
  if (login === undefined) return [];
  const name = login.nameField === 'email' ? 'admin@example.com' : 'admin';
  const call = `featuremap api POST ${login.path} --json '{"${login.nameField}": "${name}", "password": "secret"}'`;
  return [
    '# TODO: say who can log in on a fresh server. Recipes then call with `--as admin`.',
    '# identities:',
    '#   admin:',
    ...(login.usesCookies
      ? ['#     cookies: true # keeps the cookies that the login receives', '#     login: |', `#       ${call}`]
      : [
          '#     login: | # prints the credential, which is sent as a bearer token unless `header` names another',
          `#       ${call} --field token`,
        ]),
  ];
}

function line(indent: number, key: string, value: string, remark?: string): string {
  const text = stringify({ [key]: value }, { lineWidth: 0, blockQuote: false, doubleQuotedAsJSON: true }).trimEnd();
  return `${' '.repeat(indent)}${text}${remark === undefined ? '' : ` # ${oneLine(remark)}`}`;
}

function oneLine(text: string): string {
  return printable(text).replace(/\s/g, ' ');
}
