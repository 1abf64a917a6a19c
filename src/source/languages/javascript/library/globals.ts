import { mapOptions, setting } from '../../../evaluate/choices.js';
import { lineage } from '../../../evaluate/classes.js';
import { copyEntries, forEachItem, keysOf, pairsOf, valuesOf } from '../../../evaluate/iteration.js';
import type { Machine, Models } from '../../../evaluate/machine.js';
import { getIndex, setIndex } from '../../../evaluate/members.js';
import { copyOf, environmentIn, first, itself, onText, within } from '../../../evaluate/modelling.js';
import { concatenate, contains, truthValue } from '../../../evaluate/operators.js';
import {
  Class,
  Dictionary,
  isOpaque,
  List,
  Native,
  record,
  Regex,
  Table,
  UNKNOWN,
  type Behaviour,
  type Value,
} from '../../../evaluate/values.js';
import { containers } from './containers.js';
import { folderLoaders } from './folder-loaders.js';
import { lodash } from './lodash.js';
import { nodeModules } from './node-modules.js';
import { settingsPackages } from './settings-packages.js';

function fromPairs(machine: Machine, target: Table, pairs: Value): Table {
  forEachItem(
    machine,
    pairs,
    (pair) => void setIndex(machine, target, getIndex(machine, pair, 0), getIndex(machine, pair, 1)),
  );
  return target;
}

const assign: Behaviour = ({ args: [target, ...sources] }, machine) =>
  machine.across(target, (object) => {
    if (object instanceof Table) for (const source of sources) copyEntries(machine, object, source);
    return object;
  });

const defineProperty: Behaviour = ({ args: [target, key, descriptor] }, machine) => {
  const getter = machine.get(descriptor, 'get');
  const value =
    getter === undefined
      ? machine.get(descriptor, 'value')
      : machine.defer(() => machine.call(getter, [], { site: machine.place }, target));
  setIndex(machine, target, key, value);
  return target;
};

const OBJECT: Models = {
  assign,
  defineProperty,
  freeze: first,
  seal: first,
  keys: ({ args }, machine) => keysOf(machine, args[0]),
  getOwnPropertyNames: ({ args }, machine) => keysOf(machine, args[0]),
  values: ({ args }, machine) => valuesOf(machine, args[0]),
  entries: ({ args }, machine) => pairsOf(machine, args[0]),
  fromEntries: ({ args }, machine) => fromPairs(machine, new Table(), args[0]),
  hasOwn: ({ args }, machine) =>
    machine.across(args[0], (object) => contains(machine, object, machine.byDefault(args[1]))),
  create: ({ args }, machine) => {
    const [object, prototype] = [new Table(), machine.byDefault(args[0])];
    if (prototype instanceof Table) object.prototype = prototype;
    return object;
  },
  getPrototypeOf: ({ args }, machine) =>
    machine.across(args[0], (object) =>
      object instanceof Table ? (object.type?.members ?? object.prototype ?? UNKNOWN) : UNKNOWN,
    ),
};

/** A promise is the value that it settles with. Its executor runs at once. */
const promise: Behaviour = (call, machine) => {
  const state = new Table();
  const resolve = new Native(({ args }) => void (state.entries.has('value') || state.entries.set('value', args[0])));
  machine.call(call.args[0], [resolve, UNKNOWN], call);
  return state.entries.has('value') ? state.entries.get('value') : UNKNOWN;
};

export const promiseMethods = new Map<string, Behaviour>([
  ['then', (call, machine) => (call.args[0] ? machine.call(call.args[0], [call.self], call) : call.self)],
  [
    'finally',
    (call, machine) => {
      machine.call(call.args[0], [], call);
      return call.self;
    },
  ],
  ['catch', itself],
]);

/** reflect-metadata, on which home-made route decorators keep their notes. */
function metadata(): Models {
  const notes = new Map<Value, Table>();
  const slot = (machine: Machine, key: Value, property: Value): Value => {
    const name = machine.byDefault(key);
    return typeof name === 'string' ? `${typeof property === 'string' ? property : ''} ${name}` : name;
  };
  const read: Behaviour = ({ args: [key, target, property] }, machine) =>
    machine.across(target, (object) => {
      if (!(object instanceof Table)) return UNKNOWN;
      const ancestors =
        object instanceof Class
          ? lineage(machine, object)
          : object.type
            ? lineage(machine, object.type).map((type) => (type instanceof Class ? type.members : type))
            : [];
      const name = slot(machine, key, property);
      return [object, ...ancestors]
        .map((holder) => notes.get(holder)?.entries.get(name))
        .find((note) => note !== undefined);
    });
  return {
    defineMetadata: ({ args: [key, value, target, property] }, machine) => {
      const holder = machine.byDefault(target);
      notes
        .set(holder, notes.get(holder) ?? new Table())
        .get(holder)
        ?.entries.set(slot(machine, key, property), value);
      return undefined;
    },
    getMetadata: read,
    getOwnMetadata: read,
    hasMetadata: (call, machine) =>
      mapOptions(read(call, machine), (note) => (isOpaque(note) ? note : note !== undefined)),
  };
}

function globals(machine: Machine, environment: Table): Models {
  const globalObject = new Table();
  globalObject.missing = (name) => machine.external(`globals.${name}`);
  const collection: Behaviour = ({ args }) => fromPairs(machine, new Dictionary(), args[0]);
  return {
    globalThis: globalObject,
    global: globalObject,
    Map: collection,
    WeakMap: collection,
    process: record({ env: environment, argv: setting(new List(['node', 'server']), 'process.argv') }),
    Object: first,
    Array: () => UNKNOWN,
    Reflect: new Table(),
    Promise: promise,
    Symbol: () => new Table(),
    'Symbol.for': onText((key) => `Symbol(${key})`),
    ...within('Object', OBJECT),
    ...within('Reflect', metadata()),
    ...within('Promise', { resolve: first, all: first }),
    Set: ({ args }) => copyOf(machine, args[0]),
    'Array.from': (call) =>
      call.args[1]
        ? forEachItem(machine, call.args[0], (item, index) => machine.call(call.args[1], [item, index], call))
        : copyOf(machine, call.args[0]),
    'Array.isArray': ({ args }) => truthValue(machine.decide(args[0], (value) => value instanceof List)),
    Boolean: ({ args }) => truthValue(machine.test(args[0])),
    String: ({ args }) => concatenate(machine, args),
    Number: ({ args }) =>
      machine.across(args[0], (value) =>
        typeof value === 'string' || typeof value === 'number' ? Number(value) : UNKNOWN,
      ),
    parseInt: onText((text) => parseInt(text)),
    RegExp: onText((source, flags = '') => new Regex(source, flags)),
    structuredClone: first,
  };
}

export function models(machine: Machine): Models {
  const environment = environmentIn(new Table(), machine);
  return {
    environment,
    ...within('globals', globals(machine, environment)),
    ...nodeModules(environment),
    ...settingsPackages(machine),
    ...containers(machine),
    ...folderLoaders(machine),
    ...lodash(),
  };
}
