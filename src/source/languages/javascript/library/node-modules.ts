import { posix } from 'node:path';
import {
  absolutePath,
  filesBelow,
  fromWorkingDirectory,
  glob,
  globMatcher,
  isFile,
  isFolder,
  namesIn,
  spellUrl,
  treePath,
} from '../../../evaluate/file-system.js';
import { itemsOf } from '../../../evaluate/iteration.js';
import type { Machine, Models } from '../../../evaluate/machine.js';
import { exists, first, itself, onText, within } from '../../../evaluate/modelling.js';
import {
  isFunction,
  List,
  record,
  Table,
  Unknown,
  UNKNOWN,
  withMethods,
  type Behaviour,
  type Value,
} from '../../../evaluate/values.js';

const JSON_FILE = '#file';

const PATH: Models = {
  sep: '/',
  join: onText((...parts) => posix.join(...parts)),
  normalize: onText((path) => posix.normalize(path)),
  dirname: onText((path) => posix.dirname(path)),
  basename: onText((path, extension) => posix.basename(path, extension)),
  extname: onText((path) => posix.extname(path)),
  isAbsolute: onText((path) => posix.isAbsolute(path)),
  parse: onText((path) => record({ ...posix.parse(path) })),
  resolve: (call, machine) => onText((...parts) => fromWorkingDirectory(machine, ...parts))(call, machine),
  relative: (call, machine) =>
    onText((from, to = '') => posix.relative(fromWorkingDirectory(machine, from), fromWorkingDirectory(machine, to)))(
      call,
      machine,
    ),
};

function fileInformation(machine: Machine, path: string, fields: Record<string, Value> = {}): Table {
  return withMethods(
    { isDirectory: () => isFolder(machine, path), isFile: () => isFile(machine, path) },
    record(fields),
  );
}

const readFolder: Behaviour = ({ args: [path, options] }, machine) =>
  machine.across(spellUrl(machine, path), (folder) => {
    const flag = (name: string): boolean => options instanceof Table && machine.get(options, name) === true;
    const names = typeof folder === 'string' ? (flag('recursive') ? filesBelow : namesIn)(machine, folder) : undefined;
    if (!names) return new Unknown('the listing of a folder that is not in the repository');
    const describe = (name: string): Value => {
      const whole = posix.join(folder as string, name);
      return fileInformation(machine, whole, {
        name: posix.basename(name),
        parentPath: posix.dirname(whole),
        path: posix.dirname(whole),
      });
    };
    return new List(flag('withFileTypes') ? names.map(describe) : names);
  });

const stat: Behaviour = ({ args }, machine) =>
  machine.across(args[0], (path) => (typeof path === 'string' ? fileInformation(machine, path) : UNKNOWN));

/** What the repository lacks may still be built or mounted. */

/** Node's older form, whose last argument takes an error and the result. */
const orWithCallback =
  (behaviour: Behaviour): Behaviour =>
  (call, machine) => {
    const [result, callback] = [behaviour(call, machine), machine.peek(call.args.at(-1))];
    return isFunction(callback) ? machine.call(callback, [null, result], call) : result;
  };

const FILES: Models = {
  readdirSync: readFolder,
  readdir: orWithCallback(readFolder),
  statSync: stat,
  lstatSync: stat,
  stat,
  lstat: stat,
  existsSync: exists,
};

const findFiles: Behaviour = ({ args: [patterns, options] }, machine) => {
  const option = (name: string): Value =>
    options instanceof Table ? machine.byDefault(machine.get(options, name)) : undefined;
  const [given, cwd] = [machine.byDefault(patterns), option('cwd') ?? '.'];
  const found = (given instanceof List ? itemsOf(machine, given).items : [given]).map((pattern) =>
    typeof pattern === 'string' && typeof cwd === 'string' ? glob(machine, pattern, cwd) : undefined,
  );
  if (found.includes(undefined)) return new Unknown('a search for files');
  const ignored = [option('ignore')]
    .flatMap((value) => (value instanceof List ? value.items : [value]))
    .flatMap((pattern) => (typeof pattern === 'string' ? (globMatcher(pattern) ?? []) : []));
  return new List(
    (found.flat() as string[])
      .filter((file) => !ignored.some((matches) => matches(file.replace(/^\.\//, ''))))
      .map((file) => (option('absolute') === true ? fromWorkingDirectory(machine, cwd as string, file) : file)),
  );
};

/** Only the file URLs that programs build to find their own folders. */
const url: Behaviour = (call, machine) => {
  const resolve = onText((path, base = '') => {
    if (!base.startsWith('file://') && !path.startsWith('file://')) return UNKNOWN;
    const folder = base.slice('file://'.length, base.lastIndexOf('/'));
    const pathname = posix.resolve(folder, path.replace('file://', '')) + (path.endsWith('/') ? '/' : '');
    return record({ pathname, href: `file://${pathname}` });
  });
  return resolve({ ...call, args: call.args.map((value) => spellUrl(machine, value)) }, machine);
};

/** A JSON file is read only when it is parsed. */
const readFile: Behaviour = ({ args }, machine) => {
  const path = machine.byDefault(spellUrl(machine, args[0]));
  const file = typeof path === 'string' && path.endsWith('.json') ? treePath(machine, path) : undefined;
  if (file === undefined || !machine.environment.tree.has(file)) return UNKNOWN;
  return Object.assign(withMethods({ toString: itself }, record({ [JSON_FILE]: file })), { open: true });
};

const parseJson: Behaviour = ({ args }, machine) => {
  const text = machine.peek(args[0]);
  const file = text instanceof Table ? text.entries.get(JSON_FILE) : undefined;
  if (typeof file !== 'string') return UNKNOWN;
  machine.loader.loadedByName.add(file);
  return machine.defer(() => machine.get(machine.loader.file(file), 'default'));
};

const inherit: Behaviour = ({ args }, machine) => {
  const [child, parent] = args.map((type) => machine.byDefault(machine.get(type, 'prototype')));
  if (child instanceof Table && parent instanceof Table) child.prototype = parent;
  return undefined;
};

/** A path from a module's URL. */
const besideModule: Behaviour = onText((base, ...parts) =>
  posix.join(posix.dirname(base.replace('file://', '')), ...parts),
);

export function nodeModules(environment: Table): Models {
  const workingDirectory: Behaviour = (_, machine) => absolutePath(machine.environment.workingDirectory);
  return {
    ...within(['path', 'path.posix', 'path/posix', 'upath'], PATH),
    ...within(['fs', 'fs.promises', 'fs/promises', 'fs-extra'], FILES),
    ...within(['glob', 'glob.glob', 'fast-glob', 'globby', 'fs'], {
      sync: findFiles,
      glob: orWithCallback(findFiles),
      globSync: findFiles,
    }),
    glob: orWithCallback(findFiles),
    'fast-glob': findFiles,
    'globby.globby': findFiles,
    'globby.globbySync': findFiles,
    'globals.URL': url,
    'url.URL': url,
    'process.env': environment,
    ...within('desm', { join: besideModule, dirname: besideModule }),
    desm: besideModule,
    ...within(['process', 'globals.process'], { cwd: workingDirectory }),
    'url.fileURLToPath': ({ args }, machine) =>
      machine.across(args[0], (value) =>
        typeof value === 'string' ? value.replace('file://', '') : machine.get(value, 'pathname'),
      ),
    'url.pathToFileURL': onText((path) =>
      withMethods({ toString: () => path }, record({ href: path, pathname: path })),
    ),
    'util.promisify': first,
    'util.inherits': inherit,
    'fs.readFileSync': readFile,
    'globals.JSON': new Table(),
    'globals.JSON.parse': parseJson,
    'url-join': onText((...parts) => (parts[0]?.includes('//') ? UNKNOWN : posix.join(...parts))),
    'module.createRequire': (_, machine) => machine.loader.file(machine.place.file).scope.entries.get('require'),
  };
}
