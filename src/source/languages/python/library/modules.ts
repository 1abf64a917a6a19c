import { posix } from 'node:path';
import { foldersAbove } from '../../../../repo/paths.js';
import { HTTP_METHODS } from '../../../../routes/route.js';
import { unique } from '../../../../support/collections.js';
import { construct } from '../../../evaluate/classes.js';
import {
  absolutePath,
  filesBelow,
  fromWorkingDirectory,
  glob,
  isFile,
  isFolder,
  namesIn,
  treePath,
} from '../../../evaluate/file-system.js';
import { forEachItem, itemsOf, pairsOf } from '../../../evaluate/iteration.js';
import type { Machine, Models } from '../../../evaluate/machine.js';
import { argument, exists, filterItems, first, onText, within } from '../../../evaluate/modelling.js';
import { Module } from '../../../evaluate/scope.js';
import {
  Bound,
  Class,
  Closure,
  Dictionary,
  List,
  Native,
  record,
  Table,
  Unknown,
  UNKNOWN,
  withMethods,
  type Behaviour,
  type Invocation,
  type Value,
} from '../../../evaluate/values.js';
import { fieldsOf, fillFields } from '../classes.js';
import { getItem } from './members.js';

const withMachine =
  (compute: (machine: Machine, ...texts: string[]) => Value | string[]): Behaviour =>
  (call, machine) =>
    onText((...texts) => compute(machine, ...texts))(call, machine);

const OS_PATH: Models = {
  join: onText((first = '.', ...parts) =>
    parts.reduce((path, part) => (part.startsWith('/') ? part : posix.join(path, part)), first),
  ),
  dirname: onText((path) => posix.dirname(path)),
  basename: onText((path) => posix.basename(path)),
  splitext: onText((path) => [path.slice(0, path.length - posix.extname(path).length), posix.extname(path)]),
  normpath: onText((path) => posix.normalize(path)),
  relpath: withMachine(
    (machine, path, start = '.') =>
      posix.relative(fromWorkingDirectory(machine, start), fromWorkingDirectory(machine, path)) || '.',
  ),
  abspath: withMachine(fromWorkingDirectory),
  realpath: withMachine(fromWorkingDirectory),
  isdir: withMachine((machine, path) => isFolder(machine, path) || (isFile(machine, path) ? false : UNKNOWN)),
  isfile: withMachine((machine, path) => isFile(machine, path) || (isFolder(machine, path) ? false : UNKNOWN)),
  exists,
};

const importModule: Behaviour = (call, machine) => {
  const [name, base] = [machine.byDefault(argument(call, 0, 'name')), machine.byDefault(argument(call, 1, 'package'))];
  const dots =
    typeof name === 'string' && typeof base === 'string' ? (/^\.*/.exec(name) as RegExpExecArray)[0].length : 0;
  const absolute =
    dots === 0
      ? name
      : [...(base as string).split('.').slice(0, 1 - dots || undefined), (name as string).slice(dots)].join('.');
  const module = machine.loader.importDynamically(machine.loader.file(call.site.file), absolute);
  return module instanceof Module ? machine.loader.run(module) : module;
};

/** `spec_from_file_location`. The spec holds the module that it names. */
const specFromFile: Behaviour = (call, machine) =>
  machine.across(argument(call, 1, 'location'), (path) => {
    const file = typeof path === 'string' ? treePath(machine, path) : undefined;
    if (file === undefined || !machine.environment.tree.has(file))
      return new Unknown('a module loaded by its path', true);
    machine.loader.loadedByName.add(file);
    const module = machine.loader.file(file);
    return record({ module, loader: withMethods({ exec_module: () => void machine.loader.run(module) }) });
  });

/** `pkg.mod:name`, as servers and their runners spell an object. */
export function importObject(machine: Machine, text: string, call: Pick<Invocation, 'site'>): Value {
  const colon = text.includes(':') ? text.indexOf(':') : text.lastIndexOf('.');
  if (colon < 0) return importModule({ ...call, args: [text] }, machine);
  return machine.get(importModule({ ...call, args: [text.slice(0, colon)] }, machine), text.slice(colon + 1));
}

/** `pkgutil`'s records are named tuples: unpacked, or read by field. */
function listModules(deep: boolean): Behaviour {
  return (call, machine) => {
    const [given, prefix] = [
      machine.byDefault(argument(call, 0, 'path')),
      machine.byDefault(argument(call, 1, 'prefix')) ?? '',
    ];
    const folder = given instanceof List ? machine.byDefault(given.items[0]) : given;
    const files = typeof folder === 'string' && typeof prefix === 'string' ? filesBelow(machine, folder) : undefined;
    if (!files) return new Unknown('the modules of a folder that is not in the repository');
    const modules = files.flatMap((file) => {
      const [, name, init] = /^(.+?)(\/__init__)?\.py$/.exec(file) ?? [];
      if (name === undefined || name === '__init__' || (!deep && name.includes('/'))) return [];
      const fields = {
        module_finder: UNKNOWN,
        name: `${prefix as string}${name.replaceAll('/', '.')}`,
        ispkg: init !== undefined,
      };
      return Object.assign(new List(Object.values(fields)), { fields: Object.keys(fields) });
    });
    return new List(modules);
  };
}

/** `os.walk`: each folder with the names of its folders and of its files. */
function walk(machine: Machine, top: string): Value {
  const files = filesBelow(machine, top);
  if (!files) return new Unknown('the listing of a folder that is not in the repository');
  const folders = unique(['', ...files.flatMap(foldersAbove)]).sort();
  return new List(
    folders.map((folder) => {
      const path = folder === '' ? top : posix.join(top, folder);
      const names = namesIn(machine, path) ?? [];
      const inner = names.filter((name) => isFolder(machine, posix.join(path, name)));
      return new List([path, new List(inner), new List(names.filter((name) => !inner.includes(name)))]);
    }),
  );
}

/** Werkzeug's `find_modules`: the names of a package's modules. */
const findModules: Behaviour = (call, machine) => {
  const name = machine.byDefault(argument(call, 0, 'import_path'));
  if (typeof name !== 'string') return UNKNOWN;
  const folder = machine.get(importModule({ site: call.site, args: [name] }, machine), '__path__');
  const isSet = (index: number, flag: string): boolean => machine.byDefault(argument(call, index, flag)) === true;
  const records = listModules(isSet(2, 'recursive'))({ site: call.site, args: [folder, `${name}.`] }, machine);
  if (!(records instanceof List)) return records;
  const found = records.items.map((entry) => itemsOf(machine, entry).items);
  return new List(
    found.filter(([, , isPackage]) => !isPackage || isSet(1, 'include_packages')).map(([, module]) => module),
  );
};

/** Pydantic's `model_dump`: an object's fields by name. */
const dump: Behaviour = ({ self }, machine) => {
  if (!(self instanceof Table) || !self.type) return UNKNOWN;
  return new Dictionary(fieldsOf(machine, self.type).map((name) => [name, machine.get(self, name)]));
};

/** `Field('/api')`, `Field(default='/api')` and `field(default_factory=...)` stand for their default. */
const field: Behaviour = (call, machine) => {
  const factory = call.keywords?.get('default_factory');
  if (factory) return machine.defer(() => machine.call(factory, [], call));
  const value = argument(call, 0, 'default');
  return value === undefined ? UNKNOWN : value;
};

/** Of a URL's parts, only the path can become part of a route. */
const splitUrl = onText((url = '') =>
  Object.assign(record({ path: url.replace(/^(?:\w+:)?\/\/[^/?#]*|[?#].*$/g, '') }), { open: true }),
);

function wrapping(wrapper: Value, inner: Value): Value {
  if (wrapper instanceof Closure && wrapper !== inner) wrapper.wraps = inner;
  return wrapper;
}

function settingsClass(name: string): Class {
  const type = new Class(name);
  type.holdsSettings = true;
  type.initialise = (self, call, machine) => fillFields(machine, self, call);
  const load: Behaviour = ({ self, site }, machine) =>
    construct(machine, self instanceof Class ? self : ((self as Table).type as Class), { args: [], site });
  withMethods(
    {
      model_validate: load,
      model_validate_json: load,
      parse_obj: load,
      model_copy: ({ self }) => self,
      model_dump: dump,
      dict: dump,
    },
    type.members,
  );
  return type;
}

export function pythonModules(environment: Dictionary): Models {
  const getenv: Behaviour = (call, machine) => getItem({ ...call, self: environment }, machine);
  const [model, settings] = [settingsClass('BaseModel'), settingsClass('BaseSettings')];
  const reader = (): Table => withMethods({ str: getenv, bool: getenv, int: getenv }, new Native(getenv));
  return {
    ...within('os', {
      environ: environment,
      getenv,
      sep: '/',
      getcwd: (_, machine) => absolutePath(machine.environment.workingDirectory),
    }),
    ...within('importlib.util', {
      spec_from_file_location: specFromFile,
      module_from_spec: ({ args }, machine) => machine.get(args[0], 'module'),
    }),
    'urllib.parse.urljoin': onText((base, path = '') =>
      path.startsWith('/') ? path : base.slice(0, base.lastIndexOf('/') + 1) + path,
    ),
    ...within('urllib.parse', { urlparse: splitUrl, urlsplit: splitUrl }),
    'os.walk': withMachine(walk),
    'os.listdir': withMachine((machine, path) => namesIn(machine, path) ?? UNKNOWN),
    ...within(['os.path', 'posixpath'], OS_PATH),
    'glob.glob': withMachine((machine, pattern) => glob(machine, pattern) ?? UNKNOWN),
    'pathlib.Path': OS_PATH.join as Behaviour,
    'importlib.import_module': importModule,
    'globals.__import__': importModule,
    ...within('http.HTTPMethod', Object.fromEntries(HTTP_METHODS.map((method) => [method, method]))),
    ...within(['werkzeug.utils', 'werkzeug'], {
      find_modules: findModules,
      import_string: (call, machine) => onText((text) => importObject(machine, text, call))(call, machine),
    }),
    ...within('pkgutil', { iter_modules: listModules(false), walk_packages: listModules(true) }),
    'inspect.getmembers': (call, machine) =>
      machine.across(call.args[0], (module) => {
        if (!(module instanceof Module)) return UNKNOWN;
        const test = call.args[1];
        return filterItems(
          machine,
          pairsOf(machine, module),
          (pair) => !test || machine.call(test, itemsOf(machine, pair).items.slice(1), call),
        );
      }),
    'inspect.isclass': ({ args }, machine) => machine.across(args[0], (value) => value instanceof Class),
    'itertools.chain': ({ args }, machine) =>
      new List(
        forEachItem(machine, new List(args), (part) => itemsOf(machine, part)).items.flatMap(
          (part) => (part as List).items,
        ),
      ),
    'functools.partial': ({ args: [target, ...args], keywords }) => new Bound(target, undefined, args, keywords),
    'functools.wraps': ({ args: [inner] }) => new Native(({ args: [wrapper] }) => wrapping(wrapper, inner)),
    'functools.update_wrapper': ({ args: [wrapper, inner] }) => wrapping(wrapper, inner),
    'types.SimpleNamespace': ({ keywords }) => new Table(keywords),
    ...within(['typing', 'typing_extensions'], {
      TYPE_CHECKING: false,
      cast: ({ args }) => args[1],
      Generic: new Class('Generic'),
      Protocol: new Class('Protocol'),
    }),
    ...within('copy', { copy: first, deepcopy: first }),
    ...within(['pydantic', 'pydantic.v1', 'pydantic_settings'], {
      Field: field,
      BaseModel: model,
      BaseSettings: settings,
    }),
    'dataclasses.field': field,
    'abc.ABC': new Class('ABC'),
    'decouple.config': getenv,
    'starlette.config.Config': reader,
    'environs.Env': reader,
    'environs.env': reader(),
  };
}
