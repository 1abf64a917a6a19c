// ES modules and CommonJS.
import { posix } from 'node:path';
import { folderOf } from '../../../repo/paths.js';
import { whenPresent } from '../../evaluate/choices.js';
import { absolutePath } from '../../evaluate/file-system.js';
import { Machine } from '../../evaluate/machine.js';
import { Module } from '../../evaluate/scope.js';
import type { ModuleSemantics } from '../../evaluate/semantics.js';
import { ABSENT, External, Native, record, Table, UNKNOWN, withMethods, type Value } from '../../evaluate/values.js';
import { globalObject } from '../../evaluate/variables.js';
import { nameIn } from '../../syntax/walk.js';

export const modules: ModuleSemantics = {
  hoistsImports: true,
  variables,
  freeVariable(machine, _, name) {
    const { entries } = globalObject(machine);
    return entries.has(name) ? whenPresent(entries.get(name)) : ABSENT;
  },
  exportOf(machine, module, name) {
    if (isEsModule(module)) {
      const found = machine.loader.lookUp(module, name);
      if (found === ABSENT && module.hides) return machine.get(machine.external(module.hides), name);
      return found !== ABSENT ? found : module.finished ? undefined : UNKNOWN;
    }
    const exports = required(machine, module);
    if (name !== 'default') return machine.get(exports, name);
    return exports instanceof Table && exports.entries.has('default') ? exports.entries.get('default') : exports;
  },
  ownNames(machine, module) {
    const exports = required(machine, module);
    return exports instanceof Table ? ['default', ...exports.entries.keys()] : [...module.exports.keys()];
  },
};

/** The value that `require` gives. */
export function required(machine: Machine, module: Value): Value {
  if (!(module instanceof Module)) return module;
  const read = (): Value =>
    isEsModule(machine.loader.run(module)) ? module : whenPresent(module.handle.entries.get('exports'));
  return module.started ? read() : machine.deferReading(module, read);
}

function isEsModule({ exports, stars }: Module): boolean {
  return exports.size > 0 || stars.length > 0;
}

function variables(machine: Machine, module: Module): Record<string, Value> {
  const [file, folder] = [absolutePath(module.file), absolutePath(folderOf(module.file))];
  const require = new Native(({ args, node }) => {
    const isSpeltOut = node !== undefined && nameIn(node.callee) === 'require' && node.args[0]?.kind === 'literal';
    const loaded = machine.loader.importDynamically(module, args[0], isSpeltOut);
    return machine.across(loaded, (found) => required(machine, found));
  });
  require.missing = (name) => new External(`require.${name}`);
  withMethods(
    {
      resolve: ({ args }) =>
        machine.across(args[0], (name) =>
          typeof name === 'string' && name.startsWith('.') ? posix.join(folder, name) : name,
        ),
    },
    require,
  );
  const meta = record({
    url: `file://${file}`,
    dirname: folder,
    filename: file,
    env: machine.external('environment'),
    glob: machine.external('import.meta.glob'),
  });
  meta.open = module.handle.open = true;
  return {
    require,
    module: module.handle,
    exports: module.handle.entries.get('exports'),
    __dirname: folder,
    __filename: file,
    'import.meta': meta,
  };
}
