// The environment that a server needs in a replay, from what its source reads and what its example file sets.
import { foldersAbove, inFolder, nameOf } from '../repo/paths.js';
import { readSource, type Tree } from '../repo/tree.js';
import type { Language } from '../source/languages/language.js';
import { unique } from '../support/collections.js';

export interface Setting {
  value: string;
  remark?: string;
}

export interface ServerSettings {
  env: Map<string, Setting>;
  /** The file that most of them come from. */
  example?: string;
  takesPort: boolean;
  /** The header that carries the key, where a setting holds one. */
  keyHeader?: string;
  database?: { kind: string; user?: string };
}

const MAX_FILES = 3000;
const NOT_THE_SERVER =
  /(^|\/)(_*tests?_*|e2e|examples?|scripts?|docs?|vendor|dist|build|client|frontend|ui|\.\w[^/]*)\/|[._](test|spec)\.|(^|\/)test_/;
const READ =
  /\b(?:env|environ|getenv|Getenv|LookupEnv|config(?:Service)?)(?:\.|\[['"]|(?:\.get\w*(?:<\w+>)?)?\(\s*['"])([A-Z][A-Z\d_]+)\b/g;
const KEY_HEADER = /['"](x-[a-z-]*(?:key|token))['"]/gi;
const EXAMPLE_FILE = /^\.?env[.-](example|sample|template|dist|defaults)|^(example|sample)\.env$/;
const ASSIGNMENT = /^(?:export +)?([A-Za-z_]\w*) *= *(?:"(.*?)"|'(.*?)'|(.*?))[ \t]*(?: #.*)?$/gm;

const OWN_PORT = /^((APP|SERVER|HTTP|API|WEB|LISTEN|BACKEND)_)?PORT$/;
/** A server that shares its port's setting with its front end has the bundler's prefix on it. */
const PORT_FOR_FRONT_END = /^(VITE|REACT_APP|VUE_APP|((NEXT|NUXT|EXPO)_)?PUBLIC)_(SERVER|API|BACKEND)_PORT$/;
const OTHER_PORT = /DB|DATABASE|PG|POSTGRES|MYSQL|MONGO|REDIS|MAIL|SMTP|METRICS|DEBUG|GRPC|HTTPS|SSL|PROXY|CLIENT/;
const DATA_PLACE = /(^|_)(DATA|STATE|STORAGE|PERSISTENCE|UPLOADS?|WORKSPACE|METADATA)_(DIR|PATH|ROOT|FOLDER)$/;
const DATABASE_PART =
  /^(?:DB|DATABASE|PG|POSTGRES(?:QL)?|MYSQL|MONGO(?:DB)?)_?(HOST|SERVER|PORT|NAME|DB|DATABASE|USER|USERNAME)$/;
const DATABASE_URL = /^((?:postgres|mysql|mariadb|mongodb)[\w+]*:\/\/)(?:([^:@/]*)(:[^@]*)?@)?[^/?]*(?:\/[^?]*)?(.*)$/;
const DATABASES = {
  PostgreSQL: /postgres|^PG[A-Z]|"pg"|psycopg|asyncpg/im,
  MySQL: /mysql|mariadb/i,
  MongoDB: /mongo/i,
};
/** An example leaves these empty, and any text will do that is long enough. */
const SIGNING_SECRET = /(^|_)(COOKIE|SESSION|JWT)_SECRET$|^SECRET_KEY$/;
const SAMPLE_SECRET = 'only-for-replays-0123456789abcdef';
/** A name that never resolves. */
const NOWHERE = 'unset.invalid';
const LOOPBACK = /^(localhost|127\.0\.0\.1|0\.0\.0\.0|::1?)$/;

export function serverSettings(tree: Tree, language: Language, folder: string, entry: string): ServerSettings {
  const files = tree
    .list(folder)
    .filter((file) => language.isSource(file) && !NOT_THE_SERVER.test(file.slice(folder.length)));
  const texts = [entry, ...files.slice(0, MAX_FILES)].map((file) => readSource(tree, file) ?? '');
  const namesIn = (pattern: RegExp, text: string): string[] => [...text.matchAll(pattern)].map(([, name = '']) => name);
  const read = unique(texts.flatMap((text) => namesIn(READ, text)));
  const folders = [folder, ...foldersAbove(folder)];
  const example = exampleFile(tree, folders);
  const given = assignmentsIn(tree, example)
    .map(([name, value]): [string, string] => [name, value || (SIGNING_SECRET.test(name) ? SAMPLE_SECRET : '')])
    .filter(([, value]) => value !== '');
  // The server loads this one itself, and it may hold real secrets. Only what leads to a database is replaced.
  const own = assignmentsIn(
    tree,
    folders.map((above) => inFolder(above, '.env')).find((file) => tree.has(file)),
  );
  const manifests = language.projectFiles.map((name) => readSource(tree, inFolder(folder, name)) ?? '').join('\n');

  const env = new Map(given.map(([name, value]) => [name, isolated(name, value)]));
  const names = unique([...env.keys(), ...read]);
  const ports = portNames(names, namesIn(READ, texts[0] ?? ''));
  for (const name of ports) env.set(name, { value: '${PORT}' });
  env.delete('PORT');
  for (const name of shortest(read.filter((one) => DATA_PLACE.test(one) && !env.has(one))))
    env.set(name, dataPlace(name));
  const key = keyOf(names, unique(texts.flatMap((text) => namesIn(KEY_HEADER, text))));
  if (key) env.set(key.name, { value: '${FEATUREMAP_KEY}', remark: 'a new key for each run' });

  const database = databaseOf([...given, ...own], manifests);
  if (database) for (const [name, value] of databaseSettings([...given, ...own])) env.set(name, { value });
  // Also by destructuring, a schema of settings or a file of the `config` package.
  const configs = tree.list(inFolder(folder, 'config')).map((file) => readSource(tree, file) ?? '');
  const namesPort = [...texts, ...configs].some((text) => /\bPORT\b(?! *= *\d)/.test(text));
  return { env, example, takesPort: ports.length > 0 || namesPort, keyHeader: key?.header, database };
}

/** Of several, the one that the project's own instructions name. */
function exampleFile(tree: Tree, folders: readonly string[]): string | undefined {
  const all = folders.flatMap((folder) => tree.list(folder).filter((file) => file === inFolder(folder, nameOf(file))));
  const examples = all.filter((file) => EXAMPLE_FILE.test(nameOf(file)));
  const instructions = all
    .filter((file) => /^(Dockerfile|README\.md)$/.test(nameOf(file)))
    .map((file) => readSource(tree, file));
  return examples.find((file) => instructions.some((text) => text?.includes(nameOf(file)))) ?? examples[0];
}

function assignmentsIn(tree: Tree, file: string | undefined): [name: string, value: string][] {
  const text = file === undefined ? '' : (readSource(tree, file) ?? '');
  return [...text.matchAll(ASSIGNMENT)].map(([, name = '', ...values]) => [
    name,
    values.find((value) => value !== undefined) ?? '',
  ]);
}

/** An example's value, changed where it would lead a replay to another host or to a file that outlives it. */
function isolated(name: string, value: string): Setting {
  const [, scheme, file] = /^(file:|sqlite[\w+]*:\/\/\/)(?:.*\/)?([^/]+)$/.exec(value) ?? [];
  if (scheme)
    return {
      value: `${scheme}\${FEATUREMAP_STATE}/${file}`,
      remark: 'TODO: make its tables in `before`, unless the server does',
    };
  if (DATA_PLACE.test(name)) return dataPlace(name);
  const host = URL.canParse(value) ? new URL(value).hostname : /_HOST$/.test(name) ? value : '';
  // `${NAME}` would stand for a variable of the user's.
  const literal = value.replaceAll('${', '$$${');
  if (host === '' || LOOPBACK.test(host)) return { value: literal };
  return {
    value: literal === host ? NOWHERE : literal.replace(/(:\/\/(?:[^/]*@)?)[^/:?#]+/, `$1${NOWHERE}`),
    remark: `TODO: the example has ${host}`,
  };
}

function dataPlace(name: string): Setting {
  if (name.includes('WORKSPACE')) return { value: '${FEATUREMAP_TMP}' };
  // A path may be that of a file.
  return { value: name.endsWith('PATH') ? `\${FEATUREMAP_STATE}/${name.toLowerCase()}` : '${FEATUREMAP_STATE}' };
}

function portNames(all: readonly string[], inEntry: readonly string[]): string[] {
  const isPort = (name: string): boolean => /(^|_)PORT$/.test(name) && !OTHER_PORT.test(name);
  const usual = all.filter((name) => OWN_PORT.test(name) || PORT_FOR_FRONT_END.test(name));
  const others = inEntry.some(isPort) ? inEntry.filter(isPort) : all.filter(isPort);
  return usual.length > 0 ? usual : unique(others).length === 1 ? unique(others) : [];
}

/** Of `APP_DATA_DIR` and `DATA_DIR`, the second will do. */
function shortest(names: readonly string[]): string[] {
  return names.filter((name) => !names.some((other) => name.endsWith(`_${other}`)));
}

/** A header such as `X-API-Key`, and the setting that is named after it. */
function keyOf(names: readonly string[], headers: readonly string[]): { name: string; header: string } | undefined {
  const pairs = headers.map((header) => ({ header, name: header.slice(2).toUpperCase().replaceAll('-', '_') }));
  return pairs.find(({ name }) => names.includes(name));
}

function databaseOf(settings: readonly [string, string][], manifests: string): ServerSettings['database'] {
  const relevant = settings.filter(
    ([name, value]) => DATABASE_PART.test(name) || /^(DB|DATABASE)_/.test(name) || DATABASE_URL.test(value),
  );
  const kindIn = (text: string): string | undefined =>
    Object.entries(DATABASES).find(([, words]) => words.test(text))?.[0];
  const kind = kindIn(relevant.flat().join('\n')) ?? kindIn(manifests);
  const users = relevant.map(([name, value]) =>
    DATABASE_PART.exec(name)?.[1]?.startsWith('USER') ? value : DATABASE_URL.exec(value)?.[2],
  );
  return kind === undefined ? undefined : { kind, user: users.find((user) => /^\w+$/.test(user ?? '')) };
}

/** They lead to the service `db`, so that no replay can reach the database that someone develops with. */
function databaseSettings(settings: readonly [string, string][]): [string, string][] {
  const [host, port, database] = ['127.0.0.1', '${FEATUREMAP_PORT_DB}', '${FEATUREMAP_NAME}'];
  const byPart: Record<string, string> = {
    HOST: host,
    SERVER: host,
    PORT: port,
    NAME: database,
    DB: database,
    DATABASE: database,
  };
  return settings.flatMap(([name, value]): [string, string][] => {
    const [, scheme, user, , options] = DATABASE_URL.exec(value) ?? [];
    if (scheme) return [[name, `${scheme}${user ? `${user}@` : ''}${host}:${port}/${database}${options}`]];
    const part = byPart[DATABASE_PART.exec(name)?.[1] ?? ''];
    return part === undefined ? [] : [[name, part]];
  });
}
