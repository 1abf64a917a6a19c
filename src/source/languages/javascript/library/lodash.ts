import { forEachItem, itemsOf, keysOf, pairsOf, valuesOf } from '../../../evaluate/iteration.js';
import type { Machine, Models } from '../../../evaluate/machine.js';
import { getIndex } from '../../../evaluate/members.js';
import { List, type Behaviour, type Value } from '../../../evaluate/values.js';
import { filterItems, first, onText, within } from '../../../evaluate/modelling.js';
import { flatten } from './members.js';
import { defaults, merge, readPath } from './settings-packages.js';

/** Lists and objects alike, as value and key. */
const map: Behaviour = (call, machine) =>
  forEachItem(machine, pairsOf(machine, call.args[0]), (pair) =>
    machine.force(machine.call(call.args[1], [getIndex(machine, pair, 1), getIndex(machine, pair, 0)], call)),
  );

const words = (text: string): string[] =>
  text.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g)?.map((word) => word.toLowerCase()) ?? [];
const listOf = (machine: Machine, value: Value): Value =>
  machine.across(value, (item) => (item instanceof List ? item : new List([item])));

const FUNCTIONS: Record<string, Behaviour> = {
  merge,
  assign: merge,
  extend: merge,
  defaults,
  defaultsDeep: defaults,
  map,
  each: map,
  forEach: map,
  forOwn: map,
  clone: first,
  cloneDeep: first,
  uniq: first,
  sortBy: first,
  once: first,
  memoize: first,
  keys: ({ args }, machine) => keysOf(machine, args[0]),
  values: ({ args }, machine) => valuesOf(machine, args[0]),
  flatten: ({ args }, machine) => flatten(machine, args[0]),
  compact: ({ args }, machine) => filterItems(machine, itemsOf(machine, args[0]), (item) => item),
  castArray: ({ args }, machine) => listOf(machine, args[0]),
  get: ({ args }, machine) =>
    machine.across(readPath(machine, args[0], args[1]), (value) => (value === undefined ? args[2] : value)),
  kebabCase: onText((text) => words(text).join('-')),
  snakeCase: onText((text) => words(text).join('_')),
};

/** The helpers that servers loop over their routers and merge their settings with, however they are imported. */
export function lodash(): Models {
  const single = Object.entries(FUNCTIONS).flatMap(([name, model]) =>
    [`lodash/${name}`, `lodash/${name}.js`, `lodash.${name.toLowerCase()}`].map((module) => [module, model] as const),
  );
  return {
    ...Object.fromEntries(single),
    ...within(['lodash', 'lodash-es', 'underscore', 'es-toolkit', 'es-toolkit/compat'], FUNCTIONS),
  };
}
