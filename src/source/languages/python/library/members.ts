import { posix } from 'node:path';
import { fromWorkingDirectory, glob, isFile, isFolder, namesIn } from '../../../evaluate/file-system.js';
import { copyEntries, itemsOf, keysOf, pairsOf, valuesOf } from '../../../evaluate/iteration.js';
import type { Machine } from '../../../evaluate/machine.js';
import { lookUp, setIndex } from '../../../evaluate/members.js';
import { concatenate } from '../../../evaluate/operators.js';
import {
  ABSENT,
  Class,
  Closure,
  Dictionary,
  List,
  Native,
  Table,
  UNKNOWN,
  type Behaviour,
  type Invocation,
  type Value,
} from '../../../evaluate/values.js';
import {
  acrossAll,
  addTo,
  argument,
  copyOf,
  fromHost,
  itself,
  joinItems,
  methods,
} from '../../../evaluate/modelling.js';

type Argument = string | number | undefined;

/** A method of text, computed for real when its arguments are plain. */
function text(compute: (self: string, a: Argument, b: Argument, machine: Machine) => Value | string[]): Behaviour {
  return ({ self, args }, machine) =>
    acrossAll(machine, args, (known) => {
      const plain = known.every((value) => typeof value === 'string' || typeof value === 'number');
      return plain ? fromHost(compute(self as string, known[0], known[1], machine)) : UNKNOWN;
    });
}

function strip(self: string, characters: Argument, left: boolean, right: boolean): string {
  const set = String(characters ?? ' \t\n');
  let [start, end] = [0, self.length];
  while (left && start < end && set.includes(self.charAt(start))) start++;
  while (right && start < end && set.includes(self.charAt(end - 1))) end--;
  return self.slice(start, end);
}

function split(self: string, separator: Argument, limit: Argument, fromRight: boolean): string[] {
  const parts = separator === undefined ? self.trim().split(/\s+/) : self.split(String(separator));
  if (typeof limit !== 'number' || limit < 0 || limit >= parts.length) return parts;
  const rest = fromRight ? parts.splice(0, parts.length - limit) : parts.splice(limit);
  const joined = rest.join(String(separator ?? ' '));
  return fromRight ? [joined, ...parts] : [...parts, joined];
}

const affix =
  (test: 'startsWith' | 'endsWith'): Behaviour =>
  ({ self, args }, machine) =>
    machine.across(args[0], (given) => {
      const options = given instanceof List ? given.items : [given];
      return options.every((option) => typeof option === 'string')
        ? options.some((option) => (self as string)[test](option))
        : UNKNOWN;
    });

const format: Behaviour = (call, machine) => {
  let next = 0;
  const parts = (call.self as string).split(/(\{\{|\}\}|\{[^{}]*\})/).map((piece, index) => {
    if (index % 2 === 0) return piece;
    if (piece === '{{' || piece === '}}') return piece[0];
    const [field = '', ...attributes] = piece.slice(1, -1).split('.');
    const value = argument(call, field === '' ? next++ : Number(field), field);
    return attributes.reduce((object, attribute) => machine.get(object, attribute), value);
  });
  return concatenate(machine, parts);
};

const below = (folder: string, names: string[] | undefined): Value | string[] =>
  names?.map((name) => posix.join(folder, name)) ?? UNKNOWN;

/** A `pathlib.Path` is its text here, and so is an enum's member. */
const textMember = methods({
  strip: text((self, characters) => strip(self, characters, true, true)),
  lstrip: text((self, characters) => strip(self, characters, true, false)),
  rstrip: text((self, characters) => strip(self, characters, false, true)),
  lower: text((self) => self.toLowerCase()),
  upper: text((self) => self.toUpperCase()),
  replace: text((self, old, replacement) => self.split(String(old)).join(String(replacement))),
  removeprefix: text((self, prefix) => (self.startsWith(String(prefix)) ? self.slice(String(prefix).length) : self)),
  removesuffix: text((self, suffix) =>
    suffix && self.endsWith(String(suffix)) ? self.slice(0, -String(suffix).length) : self,
  ),
  split: text((self, separator, limit) => split(self, separator, limit, false)),
  rsplit: text((self, separator, limit) => split(self, separator, limit, true)),
  startswith: affix('startsWith'),
  endswith: affix('endsWith'),
  format,
  join: ({ self, args }, machine) => joinItems(machine, args[0], self),
  resolve: itself,
  absolute: itself,
  as_posix: itself,
  joinpath: text((self, part) => posix.join(self, String(part))),
  relative_to: text((self, base, _, machine) =>
    posix.relative(fromWorkingDirectory(machine, String(base)), fromWorkingDirectory(machine, self)),
  ),
  with_suffix: text((self, suffix) => self.slice(0, self.length - posix.extname(self).length) + String(suffix)),
  iterdir: text((self, _a, _b, machine) => below(self, namesIn(machine, self))),
  glob: text((self, pattern, _, machine) => below(self, glob(machine, String(pattern), self))),
  rglob: text((self, pattern, _, machine) => below(self, glob(machine, `**/${pattern}`, self))),
  exists: text((self, _a, _b, machine) => isFile(machine, self) || isFolder(machine, self) || UNKNOWN),
  is_dir: text((self, _a, _b, machine) => isFolder(machine, self) || (isFile(machine, self) ? false : UNKNOWN)),
  is_file: text((self, _a, _b, machine) => isFile(machine, self) || (isFolder(machine, self) ? false : UNKNOWN)),
});

const TEXT_ATTRIBUTES = new Map<string, (self: string) => Value | string[]>([
  ['value', (self) => self],
  ['parent', (self) => posix.dirname(self)],
  [
    'parents',
    (self) =>
      self
        .split('/')
        .slice(1)
        .map((_, up) => posix.join(self, '../'.repeat(up + 1), '.')),
  ],
  ['parts', (self) => self.split('/')],
  // Only a path that the program found has a name; an enum's member has another.
  ['name', (self) => (self.startsWith('/@') ? posix.basename(self) : UNKNOWN)],
  ['stem', (self) => posix.parse(self).name],
  ['suffix', (self) => posix.extname(self)],
]);

const appendOne: Behaviour = ({ self, args }, machine) => addTo(machine, self, new List(args.slice(-1)));
const appendAll: Behaviour = ({ self, args }, machine) => addTo(machine, self, itemsOf(machine, args[0]));

const listMember = methods({
  append: appendOne,
  add: appendOne,
  insert: appendOne,
  extend: appendAll,
  update: appendAll,
  copy: ({ self }, machine) => copyOf(machine, self),
});

export function update(machine: Machine, target: Table, { args, keywords, open }: Invocation): Table {
  for (const source of [args[0], new Table(keywords)]) {
    const forced = machine.force(source);
    const pairs = forced instanceof List ? forced.items.map((pair) => itemsOf(machine, pair).items) : undefined;
    if (pairs) for (const [key, value] of pairs) setIndex(machine, target, key, value);
    else copyEntries(machine, target, forced);
  }
  target.open ||= open === true;
  return target;
}

export const getItem: Behaviour = (call, machine) =>
  machine.across(call.args[0], (key) => lookUp(call.self as Table, key, argument(call, 1, 'default') ?? null));

const dictionaryMember = methods({
  get: getItem,
  keys: ({ self }, machine) => keysOf(machine, self),
  values: ({ self }, machine) => valuesOf(machine, self),
  items: ({ self }, machine) => pairsOf(machine, self),
  update: (call, machine) => void update(machine, call.self as Table, call),
  copy: (call, machine) => update(machine, new Dictionary(), { ...call, args: [call.self] }),
  setdefault: (call, machine) => {
    const value = getItem(call, machine);
    setIndex(machine, call.self, call.args[0], value);
    return value;
  },
  pop: (call, machine) => {
    const value = getItem(call, machine);
    machine.branches.write(call.self as Table, machine.byDefault(call.args[0]), ABSENT);
    return value;
  },
});

export function pythonMember(_: Machine, receiver: Value, name: string): Value {
  if (receiver instanceof List && receiver.fields?.includes(name)) return receiver.items[receiver.fields.indexOf(name)];
  if (typeof receiver === 'string')
    return textMember(receiver, name) ?? fromHost(TEXT_ATTRIBUTES.get(name)?.(receiver));
  if (receiver instanceof List) return listMember(receiver, name);
  if (receiver instanceof Dictionary) return receiver.attributes?.entries.get(name) ?? dictionaryMember(receiver, name);
  if (name === '__subclasses__' && receiver instanceof Class)
    // Those in files that have not been read are not among them.
    return new Native((_, { registries }) => {
      registries.pending.push(receiver);
      return new List([...receiver.subclasses], receiver.subclasses.length === 0);
    });
  if (name === '__name__')
    return receiver instanceof Closure ? receiver.node.name : receiver instanceof Class ? receiver.name : undefined;
  return name === '__class__' && receiver instanceof Table ? receiver.type : undefined;
}
