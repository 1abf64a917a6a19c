import { mapOptions, setting } from './choices.js';
import { LIMITS } from './effort.js';
import { isFile, isFolder } from './file-system.js';
import { append, forEachItem, itemsOf } from './iteration.js';
import { type Machine, type Models } from './machine.js';
import {
  ABSENT,
  Bound,
  isOpaque,
  List,
  Native,
  UNKNOWN,
  unknownFrom,
  type Behaviour,
  type Invocation,
  type Regex,
  type Table,
  type Value,
} from './values.js';

export const first: Behaviour = ({ args }) => args[0];
export const itself: Behaviour = ({ self }) => self;

/** An argument that may be given by position or, in Python, by name. */
export function argument(call: Invocation, index: number, name: string): Value {
  return call.keywords?.has(name) ? call.keywords.get(name) : call.args[index];
}

/** The same models under a module's name, or several. */
export function within(modules: string | string[], members: Models): Models {
  return Object.fromEntries(
    [modules].flat().flatMap((module) => Object.entries(members).map(([name, model]) => [`${module}.${name}`, model])),
  );
}

/** Finds methods by name, and binds them to their receiver. */
export function methods(behaviours: Record<string, Behaviour>): (receiver: Value, name: string) => Value {
  const natives = new Map(Object.entries(behaviours).map(([name, behaviour]) => [name, new Native(behaviour)]));
  return (receiver, name) => (natives.has(name) ? new Bound(natives.get(name), receiver) : undefined);
}

/** Applies `use` to each combination of what the values may be. */
export function acrossAll(
  machine: Machine,
  values: readonly Value[],
  use: (options: Value[]) => Value,
  known: Value[] = [],
): Value {
  machine.spend();
  if (known.length === values.length) return known.some(isOpaque) ? unknownFrom(...known) : use(known);
  return machine.across(values[known.length], (option) => acrossAll(machine, values, use, [...known, option]));
}

/** A function of text, computed for real when all of its arguments are text. */
export function onText(compute: (...texts: string[]) => Value | string[]): Behaviour {
  return ({ args, open }, machine) =>
    open
      ? UNKNOWN
      : acrossAll(machine, args, (texts) =>
          texts.every((text) => typeof text === 'string') ? fromHost(compute(...texts)) : UNKNOWN,
        );
}

export function fromHost(result: Value | string[]): Value {
  if (typeof result === 'string' && result.length > LIMITS.textLength) return UNKNOWN;
  return Array.isArray(result) ? new List([...result]) : result;
}

/** A user's pattern is run only where its backtracking on `subject` is bounded, and is paid for from the budget. */
export function safeRegExp(machine: Machine, { source, flags }: Regex, subject: string): RegExp | undefined {
  const bare = source.replace(/\\[^1-9k]/g, 'x').replace(/\[[^\]]*\]/g, 'x');
  if (/\)[*+{]|\\/.test(bare)) return undefined;
  const cost = (subject.length + 1) ** bare.split(/[*+{]/).length * 2 ** (bare.split(/[?|]/).length - 1);
  if (cost > 1e8) return undefined;
  machine.spend(Math.min(cost / 1e4, 1e4));
  try {
    return new RegExp(source, flags);
  } catch {
    return undefined;
  }
}

/** An environment variable: unset by default, unless the config supplies it. */
export function environmentVariable(machine: Machine, name: string): Value {
  const supplied = machine.environment.settings.get(name);
  return supplied === undefined ? setting(undefined, name) : String(supplied);
}

export function environmentIn<T extends Table>(table: T, machine: Machine): T {
  table.missing = (name) => environmentVariable(machine, name);
  return table;
}

export function copyOf(machine: Machine, value: Value): List {
  const { items, open } = itemsOf(machine, value);
  return new List([...items], open);
}

export function addTo(machine: Machine, list: Value, items: List): undefined {
  machine.registries.noteAddition(list);
  if (list instanceof List) append(machine, list, items);
}

export function filterItems(machine: Machine, collection: Value, test: (item: Value, index: number) => Value): List {
  return forEachItem(machine, collection, (item, index) =>
    machine.branches.either(
      machine.test(test(item, index)),
      () => item,
      () => ABSENT,
    ),
  );
}

/** The first of the items that is there. */
export function firstPresent([head, ...rest]: readonly Value[]): Value {
  return mapOptions(head, (option) => (option === ABSENT ? firstPresent(rest.slice(0, 8)) : option));
}

/** Joins the items as the default settings have them. */
export function joinItems(machine: Machine, collection: Value, given: Value): Value {
  const separator = machine.byDefault(given);
  const { items, open } = itemsOf(machine, collection);
  const texts = items.map((item) => machine.byDefault(item)).filter((item) => item !== ABSENT);
  const known =
    !open &&
    typeof separator === 'string' &&
    texts.every((text) => typeof text === 'string' || typeof text === 'number');
  return known ? fromHost(texts.join(separator)) : unknownFrom(...texts);
}

export const exists: Behaviour = ({ args }, machine) =>
  machine.across(
    args[0],
    (path) => (typeof path === 'string' && (isFile(machine, path) || isFolder(machine, path))) || UNKNOWN,
  );
