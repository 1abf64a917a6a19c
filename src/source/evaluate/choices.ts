import { ABSENT, Choice, isOpaque, Unknown, UNKNOWN, type Value } from './values.js';

const MAX_OPTIONS = 8;

/** A value that the environment can change, with what it is by default. */
export function setting(byDefault: Value, name?: string): Value {
  return choose([byDefault, name === undefined ? UNKNOWN : new Unknown(name)], true);
}

/** One of `values`; with `firstIsDefault`, the first under the default settings. */
export function choose(values: readonly Value[], firstIsDefault: boolean): Value {
  const options: Value[] = [];
  let vague = false;
  for (const option of values.flatMap(optionsOf)) {
    const anotherUnknown = option instanceof Unknown && option !== ABSENT && !option.lost;
    if (options.includes(option) || (anotherUnknown && vague)) continue;
    vague ||= anotherUnknown;
    options.push(option);
  }
  if (options.length <= 1) return options[0];
  if (options.length > MAX_OPTIONS) options.splice(MAX_OPTIONS - 1, Infinity, UNKNOWN);

  const candidates = firstIsDefault ? values.slice(0, 1) : values;
  const agreed = candidates.every((value) =>
    value instanceof Choice ? value.hasDefault && value.options[0] === options[0] : value === options[0],
  );
  return new Choice(options, agreed);
}

export function optionsOf(value: Value): readonly Value[] {
  return value instanceof Choice ? value.options : [value];
}

export function mapOptions(value: Value, map: (option: Value) => Value): Value {
  return value instanceof Choice ? choose(value.options.map(map), value.hasDefault) : map(value);
}

export function mayBeAbsent(value: Value): boolean {
  return value instanceof Choice && value.options.includes(ABSENT);
}

/** The value, given that it is there. */
export function whenPresent(value: Value): Value {
  return mayBeAbsent(value) ? keepOptions(value, (option) => option !== ABSENT) : value;
}

/** The value, given what a test has shown about it. */
export function keepOptions(value: Value, keep: (option: Value) => boolean): Value {
  if (!(value instanceof Choice)) return value;
  const kept = value.options.filter(keep);
  return kept.length === 0 ? UNKNOWN : choose(kept, value.hasDefault && kept[0] === value.options[0]);
}

/** Something that a call or a look-up can make use of. */
export function isConcrete(value: Value): boolean {
  return value !== undefined && value !== null && !isOpaque(value);
}
