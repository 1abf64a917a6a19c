import { posix } from 'node:path';
import {
  absolutePath,
  filesBelow,
  fromWorkingDirectory,
  glob,
  isFile,
  isFolder,
  namesIn,
} from '../../../evaluate/file-system.js';
import type { Machine, Models } from '../../../evaluate/machine.js';
import { itself } from '../../../evaluate/modelling.js';
import {
  Native,
  Table,
  Unknown,
  withMethods,
  type Behaviour,
  type Invocation,
  type Value,
} from '../../../evaluate/values.js';
import { required } from '../modules.js';

// Packages that require all the modules of a folder.

const SCRIPT = /(?<!\.d)\.[cm]?[jt]s$/;

/** The exports of a module that the program names by its absolute path. */
export function requirePath(machine: Machine, path: string, { site }: Pick<Invocation, 'site'>): Value {
  const { loader } = machine;
  return machine.force(required(machine, loader.importDynamically(loader.file(site.file), path)));
}

/** The exports of a folder's modules by file name, leaving out the module that asks. */
function requireFolder(machine: Machine, call: Invocation, given: Value, deep: boolean, visit?: Value): Value {
  const [caller, name] = [absolutePath(call.site.file), machine.byDefault(given) ?? '.'];
  const folder = typeof name === 'string' ? posix.resolve(posix.dirname(caller), name) : undefined;
  const names = folder === undefined ? undefined : namesIn(machine, folder);
  if (folder === undefined || !names) {
    machine.report(call.site, 'the folder whose modules are loaded is not known');
    return new Unknown('the modules of a folder that is not known');
  }
  const modules = new Table();
  for (const entry of names) {
    const path = posix.join(folder, entry);
    if (isFolder(machine, path)) {
      if (deep) modules.entries.set(entry, requireFolder(machine, call, path, deep, visit));
    } else if (SCRIPT.test(entry) && path !== caller) {
      const exports = machine.defer(() => requirePath(machine, path, call));
      modules.entries.set(entry.replace(SCRIPT, ''), exports);
      if (visit !== undefined) machine.call(visit, [machine.force(exports), path, entry], call);
    }
  }
  return modules;
}

/** consign and express-load call each module of the listed folders with the app. */
function consign(machine: Machine, folders: Value[], cwd: Value): Table {
  const include: Behaviour = ({ self, args }) => {
    folders.push(args[0]);
    return self;
  };
  const into: Behaviour = (call) => {
    for (const given of folders) {
      const [base, name] = [machine.byDefault(cwd) ?? '.', machine.byDefault(given)];
      if (typeof base !== 'string' || typeof name !== 'string') {
        machine.report(call.site, 'the folder whose modules are loaded is not known');
        continue;
      }
      const path = fromWorkingDirectory(machine, base, name);
      const below = filesBelow(machine, path)?.filter((file) => SCRIPT.test(file));
      const single = [path, `${path}.js`].filter((file) => isFile(machine, file));
      for (const file of below?.map((inner) => posix.join(path, inner)) ?? single)
        machine.call(requirePath(machine, file, call), call.args, call);
    }
    return call.self;
  };
  return withMethods({ include, then: include, exclude: itself, into });
}

/** Vite's `import.meta.glob`: modules by path, or functions that import them. */
const importGlob: Behaviour = (call, machine) => {
  const [pattern, options] = call.args.map((value) => machine.byDefault(value));
  const folder = posix.dirname(absolutePath(call.site.file));
  const files = typeof pattern === 'string' ? glob(machine, pattern, folder) : undefined;
  if (!files) return new Unknown('a search for files', true);
  const [isEager, name] = ['eager', 'import'].map((key) => options && machine.get(options, key));
  const modules = files.map((file): [string, Value] => {
    const load = (): Value => {
      const module = requirePath(machine, posix.join(folder, file), call);
      return typeof name === 'string' ? machine.get(module, name) : module;
    };
    return [file, isEager === true ? machine.defer(load) : new Native(load)];
  });
  return new Table(modules);
};

export function folderLoaders(machine: Machine): Models {
  const option = (options: Value, name: string): Value =>
    options instanceof Table ? machine.byDefault(machine.get(options, name)) : undefined;
  return {
    'require-dir': (call) => requireFolder(machine, call, call.args[0], option(call.args[1], 'recurse') === true),
    'require-all': (call) => requireFolder(machine, call, option(call.args[0], 'dirname') ?? call.args[0], true),
    'require-directory': (call) => {
      const [path, options] = call.args[1] instanceof Table ? [undefined, call.args[1]] : call.args.slice(1);
      return requireFolder(machine, call, path, option(options, 'recurse') !== false, option(options, 'visit'));
    },
    'import.meta.glob': importGlob,
    consign: ({ args }) => consign(machine, [], option(args[0], 'cwd')),
    'express-load': ({ args }) => consign(machine, [args[0]], option(args[1], 'cwd')),
  };
}
