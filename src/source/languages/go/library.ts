// The built-ins and standard packages that paths and settings are computed with.
import { posix } from 'node:path';
import { HTTP_METHODS } from '../../../routes/route.js';
import { choose, mapOptions, setting } from '../../evaluate/choices.js';
import { append, forEachItem, itemsOf, keysOf, pairsOf, valuesOf } from '../../evaluate/iteration.js';
import type { Machine, Models } from '../../evaluate/machine.js';
import { lengthOf } from '../../evaluate/members.js';
import { acrossAll, copyOf, environmentVariable, first, joinItems, onText, within } from '../../evaluate/modelling.js';
import { concatenate, contains } from '../../evaluate/operators.js';
import {
  ABSENT,
  Dictionary,
  isOpaque,
  isPrimitive,
  List,
  Native,
  record,
  Table,
  UNKNOWN,
  withMethods,
  type Behaviour,
  type Value,
} from '../../evaluate/values.js';
import { ELIDED, PAIRS, SETTING, ZERO } from './forms.js';
import { Elided } from './values.js';

const withoutError =
  (behaviour: Behaviour): Behaviour =>
  (call, machine) =>
    new List([behaviour(call, machine), null]);

function trim(text: string, characters: string, left: boolean, right: boolean): string {
  let [start, end] = [0, text.length];
  while (left && start < end && characters.includes(text.charAt(start))) start++;
  while (right && start < end && characters.includes(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}

export function cleanPath(...parts: string[]): string {
  if (parts.every((part) => part === '')) return '';
  return posix.join(...parts).replace(/(?<=.)\/$/, '');
}

const STRINGS: Models = {
  TrimPrefix: onText((text, prefix = '') => (text.startsWith(prefix) ? text.slice(prefix.length) : text)),
  TrimSuffix: onText((text, suffix = '') => (suffix && text.endsWith(suffix) ? text.slice(0, -suffix.length) : text)),
  Trim: onText((text, set = '') => trim(text, set, true, true)),
  TrimLeft: onText((text, set = '') => trim(text, set, true, false)),
  TrimRight: onText((text, set = '') => trim(text, set, false, true)),
  TrimSpace: onText((text) => text.trim()),
  ToUpper: onText((text) => text.toUpperCase()),
  ToLower: onText((text) => text.toLowerCase()),
  HasPrefix: onText((text, prefix = '') => text.startsWith(prefix)),
  HasSuffix: onText((text, suffix = '') => text.endsWith(suffix)),
  Contains: onText((text, part = '') => text.includes(part)),
  ContainsAny: onText((text, set = '') => [...set].some((character) => text.includes(character))),
  ReplaceAll: onText((text, old = '', replacement = '') => text.split(old).join(replacement)),
  Split: onText((text, separator = '') => text.split(separator)),
  Fields: onText((text) => text.split(/\s+/).filter(Boolean)),
  Cut: onText((text, separator = '') => {
    const at = text.indexOf(separator);
    return new List(at < 0 ? [text, '', false] : [text.slice(0, at), text.slice(at + separator.length), true]);
  }),
  Join: ({ args }, machine) => joinItems(machine, args[0], machine.byDefault(args[1])),
};

const sprintf: Behaviour = ({ args: [format, ...values] }, machine) =>
  machine.across(format, (text) => {
    if (typeof text !== 'string') return UNKNOWN;
    let next = 0;
    const parts = text.split(/(%(?:\[\d+\])?.)/).map((piece, index) => {
      if (index % 2 === 0) return piece;
      if (piece === '%%') return '%';
      next = Number(/\d+/.exec(piece)?.[0] ?? next + 1);
      return /[sdv]$/.test(piece) ? (values[next - 1] ?? UNKNOWN) : UNKNOWN;
    });
    return concatenate(machine, parts);
  });

const appendItems: Behaviour = ({ args: [slice, ...items], open }, machine) => {
  const result = copyOf(machine, slice);
  append(machine, result, new List(items, open));
  return result;
};

const pairs: Behaviour = ({ args }, machine) => {
  const collection = machine.byDefault(args[0]);
  if (collection instanceof Table) return pairsOf(machine, args[0]);
  const { items, open } = itemsOf(machine, args[0]);
  const paired = items.map((item, index) => mapOptions(item, (one) => (one === ABSENT ? one : new List([index, one]))));
  return new List(paired, open);
};

/** A slice has a length as its second argument, and a map mostly none. One that turns out wrong is unknown. */
const make: Behaviour = ({ args: [, length] }, machine) => {
  if (length === undefined) return new Dictionary();
  return machine.byDefault(length) === 0 ? new List() : Object.assign(new Dictionary(), { open: true });
};

function builtins(): Models {
  return {
    [SETTING]: ({ args }) => setting(args[0]),
    [ZERO]: () => ABSENT,
    [PAIRS]: pairs,
    [ELIDED]: (call) => new Elided(call),
    globalThis: new Table(),
    append: appendItems,
    make,
    new: () => UNKNOWN,
    len: ({ args }, machine) =>
      machine.across(args[0], (value) =>
        typeof value === 'string' ? value.length : lengthOf(itemsOf(machine, value)),
      ),
    string: ({ args }, machine) => machine.across(args[0], (value) => (typeof value === 'string' ? value : UNKNOWN)),
    ...Object.fromEntries(['int', 'int64', 'uint', 'any'].map((name) => [name, first])),
    ...Object.fromEntries(
      [
        'bool',
        'error',
        'byte',
        'cap',
        'copy',
        'delete',
        'close',
        'panic',
        'recover',
        'float64',
        'int32',
        'uint32',
        'uint64',
        'uint8',
        'rune',
        'println',
      ].map((name) => [name, () => UNKNOWN]),
    ),
  };
}

/** Packages that hold settings by name, each with a default. */
function settingStores(): Models {
  const flags = Object.fromEntries(
    ['String', 'Bool', 'Int', 'StringP', 'BoolP'].map((name): [string, Behaviour] => [
      name,
      ({ args }) => setting(args.at(-2)),
    ]),
  );
  const viper = (): Table => {
    const defaults = new Map<Value, Value>();
    const read =
      (zero: Value): Behaviour =>
      ({ args: [given] }, machine) => {
        const key = machine.byDefault(given);
        return typeof key === 'string' ? setting(defaults.get(key) ?? zero, key) : UNKNOWN;
      };
    return withMethods({
      SetDefault: ({ args }, machine) => void defaults.set(machine.byDefault(args[0]), args[1]),
      GetString: read(UNKNOWN),
      GetBool: read(false),
    });
  };
  return {
    ...within(['flag', 'github.com/spf13/pflag'], flags),
    ...within('github.com/spf13/viper', { ...Object.fromEntries(viper().entries), New: viper } as Models),
  };
}

export function models(machine: Machine): Models {
  const getenv: Behaviour = ({ args }) =>
    machine.across(args[0], (name) =>
      typeof name === 'string' ? mapOptions(environmentVariable(machine, name), (value) => value ?? '') : UNKNOWN,
    );
  const parseUrl = onText((url = '') =>
    Object.assign(record({ Path: url.replace(/^(?:\w+:)?\/\/[^/?#]*|[?#].*$/g, '') }), { open: true }),
  );
  const runNow: Behaviour = (call) => void machine.call(call.args[0], [], call);
  const methods = HTTP_METHODS.map((method) => [`Method${method.charAt(0)}${method.slice(1).toLowerCase()}`, method]);
  return {
    ...within('globals', builtins()),
    ...within('strings', STRINGS),
    ...within(['path', 'path/filepath'], { Join: onText(cleanPath), Clean: onText(cleanPath) }),
    ...within('net/http', Object.fromEntries(methods) as Models),
    ...within('net/url', {
      JoinPath: withoutError(onText((...parts) => posix.join(...parts))),
      Parse: withoutError(parseUrl),
    }),
    ...within('os', {
      Getenv: getenv,
      LookupEnv: (call) => {
        const value = getenv(call, machine);
        return new List([value, typeof value === 'string' || setting(false)]);
      },
    }),
    ...within('slices', {
      Clone: ({ args }) => copyOf(machine, args[0]),
      Contains: ({ args }) => acrossAll(machine, args, ([list, item]) => contains(machine, list, item)),
      Concat: ({ args }) => {
        const result = new List();
        forEachItem(machine, new List(args), (part) => void append(machine, result, itemsOf(machine, part)));
        return result;
      },
      Sorted: first,
    }),
    ...within('maps', {
      Keys: ({ args }) => keysOf(machine, args[0]),
      Values: ({ args }) => valuesOf(machine, args[0]),
    }),
    'fmt.Sprintf': sprintf,
    'strconv.Itoa': ({ args }) => concatenate(machine, args),
    'cmp.Or': ({ args }) => {
      const chosen = args.find((value) => machine.byDefault(value) !== '') ?? '';
      return isPrimitive(args[0]) || isOpaque(chosen) ? chosen : choose([chosen, UNKNOWN], true);
    },
    ...within(['sync.Once', 'sync.Once()'], { Do: runNow }),
    'sync.OnceValue': ({ args: [compute], site }) => {
      const value = machine.defer(() => machine.call(compute, [], { site }));
      return new Native(() => machine.force(value));
    },
    ...settingStores(),
  };
}
