import { posix } from 'node:path';
import { optionsOf, setting } from '../evaluate/choices.js';
import { lineage } from '../evaluate/classes.js';
import { absolutePath, treePath } from '../evaluate/file-system.js';
import { importObject } from '../languages/python/library/modules.js';
import { update } from '../languages/python/library/members.js';
import type { Machine } from '../evaluate/machine.js';
import { Module } from '../evaluate/scope.js';
import {
  Class,
  Dictionary,
  Table,
  Unknown,
  UNKNOWN,
  withMethods,
  type Behaviour,
  type Value,
} from '../evaluate/values.js';

/** `app.config`: what the program loads into it are defaults. `home` is the file that makes the app. */
export function configuration(machine: Machine, home: string): Dictionary {
  const { settings, tree } = machine.environment;
  const config = new Dictionary();
  config.missing = (name) => settings.get(name) ?? setting(undefined, name);

  const namesIn = (source: Value): Value[] => {
    if (source instanceof Module) return machine.loader.namesOf(source);
    if (!(source instanceof Table)) return [];
    const type = source instanceof Class ? source : source.type;
    const holders = [source, ...(type ? lineage(machine, type) : [])];
    return holders.flatMap((holder) => (holder instanceof Table ? [...holder.entries.keys()] : []));
  };

  /** Of several objects that the program may load, only the values that they agree on are known. */
  const load = (sources: readonly Value[]): undefined => {
    for (const name of new Set(sources.flatMap(namesIn))) {
      if (typeof name !== 'string' || name !== name.toUpperCase()) continue;
      const [value, ...others] = sources.map((source) => machine.get(source, name));
      const isAgreed = others.every((other) => machine.byDefault(other) === machine.byDefault(value));
      machine.branches.write(config, name, settings.get(name) ?? setting(isAgreed ? value : UNKNOWN, name));
    }
  };

  const fromObject: Behaviour = (call) => {
    const open = (given: Value): Value =>
      machine.byDefault(typeof given === 'string' ? importObject(machine, given, call) : given);
    const isReadable = (source: Value): boolean => source instanceof Table || source instanceof Module;
    const byDefault = open(machine.byDefault(call.args[0]));
    if (isReadable(byDefault)) return load([byDefault]);
    const candidates = optionsOf(machine.force(call.args[0])).flatMap((option) =>
      option instanceof Unknown ? option.candidates : [option],
    );
    return load(candidates.map(open).filter(isReadable));
  };

  const fromFile: Behaviour = ({ args }) => {
    const name = machine.byDefault(args[0]);
    if (typeof name !== 'string' || !name.endsWith('.py')) return undefined;
    const file = treePath(machine, posix.resolve(absolutePath(posix.dirname(home)), name));
    if (file === undefined || !tree.has(file)) return undefined;
    machine.loader.loadedByName.add(file);
    return load([machine.loader.file(file)]);
  };

  config.attributes = withMethods({
    from_object: fromObject,
    from_pyfile: fromFile,
    from_mapping: (call) => void update(machine, config, call),
  });
  return config;
}
