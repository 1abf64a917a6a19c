import { setting } from '../../../evaluate/choices.js';
import { forEachItem, itemsOf, pairsOf } from '../../../evaluate/iteration.js';
import type { Machine, Models } from '../../../evaluate/machine.js';
import { getIndex } from '../../../evaluate/members.js';
import {
  Closure,
  External,
  isOpaque,
  List,
  Native,
  Table,
  Unknown,
  UNKNOWN,
  type Behaviour,
  type Value,
} from '../../../evaluate/values.js';
import { environmentVariable } from '../../../evaluate/modelling.js';

// The packages that servers read and merge their settings with, as far as a path's default passes through them.

function mergeInto(machine: Machine, target: Table, source: Value, depth = 0): void {
  target.open ||= pairsOf(machine, source).open;
  forEachItem(machine, new List(pairsOf(machine, source).items), (pair) => {
    const [key, value] = [getIndex(machine, pair, 0), machine.peek(getIndex(machine, pair, 1))];
    const isPlain = (object: Value): object is Table =>
      object instanceof Table && object.constructor === Table && !object.type;
    const old = target.entries.get(key);
    if (!isPlain(value) || !isPlain(old) || depth > 8) return void machine.branches.write(target, key, value);
    const merged = new Table(old.entries);
    mergeInto(machine, merged, value, depth + 1);
    return void machine.branches.write(target, key, merged);
  });
}

function mergeAll(machine: Machine, sources: Value, target = new Table()): Table {
  forEachItem(machine, sources, (source) => void mergeInto(machine, target, source));
  return target;
}

export const merge: Behaviour = ({ args: [target, ...sources] }, machine) => {
  const forced = machine.force(target);
  return forced instanceof Table ? mergeAll(machine, new List(sources), forced) : UNKNOWN;
};
const mergeCopy: Behaviour = ({ args }, machine) => mergeAll(machine, new List(args));
export const defaults: Behaviour = ({ args }, machine) => mergeAll(machine, new List(args.toReversed()));

/** The `config` package: its defaults are in the file `config/default`. */
function configFile(machine: Machine): Value {
  const { workingDirectory, tree } = machine.environment;
  const file = ['json', 'js', 'ts', 'cjs']
    .map((type) => `${workingDirectory}/config/default.${type}`.replace(/^\//, ''))
    .find((path) => tree.has(path));
  return file === undefined ? UNKNOWN : machine.get(machine.loader.file(file), 'default');
}

/** Follows `a.b.c` into an object. */
export function readPath(machine: Machine, object: Value, path: Value): Value {
  return machine.across(path, (text) =>
    typeof text === 'string' ? text.split('.').reduce((value, key) => machine.get(value, key), object) : UNKNOWN,
  );
}

export function settingsPackages(machine: Machine): Models {
  const config = new Table();
  config.missing = (name) => {
    if (name === 'default') return config;
    const isMethod = ['get', 'has', 'util'].includes(name);
    return isMethod ? machine.external(`config.${name}`) : machine.get(configFile(machine), name);
  };
  return {
    deepmerge: mergeCopy,
    'defu.defu': defaults,
    config,
    'deepmerge.all': ({ args }) => mergeAll(machine, itemsOf(machine, args[0])),
    'config.get': ({ args }) =>
      machine.across(readPath(machine, configFile(machine), args[0]), (value) =>
        value instanceof Table ? value : setting(value),
      ),
  };
}

/**
 * A key of what a validator returns, where its schema declares a default: `z.object({BASE: z.string().default('/api')})
 * .parse(process.env).BASE`, and the same with Joi, envalid and convict. Undefined when there is no such declaration.
 */
export function declaredDefault(machine: Machine, result: External, name: string): Value {
  if (result.from?.name === 'convict' && name === 'get') {
    return new Native(
      ({ args }) => defaultOf(machine, readPath(machine, result.call?.args[0], args[0]), name) ?? UNKNOWN,
    );
  }
  if (result.from?.name === 'convict' && name === 'getProperties')
    return new Native(() => declaredSection(machine, result.call?.args[0]));
  if (name.startsWith('as') && result.name.startsWith('env-var.')) {
    const variable = callsOf(result).at(-1)?.call?.args[0];
    if (typeof variable !== 'string') return undefined;
    return new Native(() => defaultOf(machine, result, variable) ?? environmentVariable(machine, variable));
  }
  return VALIDATORS.test(result.name)
    ? (machine.environment.settings.get(name) ?? defaultIn(machine, result, name))
    : undefined;
}

/** The settings that one object of a schema declares, by their defaults. */
function declaredSection(machine: Machine, schema: Value): Table {
  const section = new Table();
  section.open = true;
  section.missing = (name) => defaultIn(machine, schema, name) ?? new Unknown(name);
  return section;
}

/** The calls in a chain such as `z.object(...).strict()`, last first. */
function callsOf(value: Value): External[] {
  const calls: External[] = [];
  for (let step = value; step instanceof External; step = step.from) if (step.call) calls.push(step);
  return calls;
}

/** A key's default in a JSON schema, or in a schema that a package built from an object. */
export function defaultIn(machine: Machine, schema: Value, name: string, depth = 0): Value {
  const forced = machine.byDefault(schema);
  if (depth > 4 || (forced instanceof Table && forced.missing)) return undefined;
  const own = forced instanceof Table ? defaultOf(machine, forced.entries.get(name), name) : undefined;
  if (own !== undefined) return own;
  const parts =
    forced instanceof Table
      ? ['schema', 'properties', 'server'].map((key) => forced.entries.get(key))
      : callsOf(forced).flatMap(({ call }) => call?.args ?? []);
  for (const part of parts) {
    const found = part === undefined ? undefined : defaultIn(machine, part, name, depth + 1);
    if (found !== undefined) return found;
  }
  return undefined;
}

const VALIDATORS =
  /^env-schema(\.envSchema)?\(\)$|^(zod|joi|@hapi\/joi|yup|envalid|@t3-oss\/env-\w+)\b.*\.(parse|safeParse\(\)\.data|validate\(\)\.value|validateSync|cleanEnv|createEnv)(\(\))?$/;

function defaultOf(machine: Machine, declaration: Value, name: string): Value {
  let value: Value;
  for (let step = declaration; step instanceof External && value === undefined; step = step.from) {
    const [given] = step.call?.args ?? [];
    value = step.name.endsWith('.default()')
      ? given
      : given instanceof Table
        ? given.entries.get('default')
        : undefined;
  }
  if (declaration instanceof Table) value = declaration.entries.get('default');
  if (declaration === undefined) return undefined;
  const isSection =
    declaration instanceof Table
      ? !declaration.entries.has('default') && [...declaration.entries.values()].every((part) => part instanceof Table)
      : callsOf(declaration).some((step) => step.name.endsWith('.object()'));
  if (isSection) return declaredSection(machine, declaration);
  return (
    machine.environment.settings.get(name) ??
    (value === undefined || value instanceof Closure || isOpaque(value) ? undefined : setting(value, name))
  );
}
