import type { CodeRange, ServedRoute } from '../../routes/table.js';
import { argumentsOf } from '../evaluate/call-sites.js';
import { isConcrete, optionsOf } from '../evaluate/choices.js';
import type { Machine } from '../evaluate/machine.js';
import { Bound, Class, Closure, External, isFunction, List, Table, type Value } from '../evaluate/values.js';

const MAX_WRAPPERS = 8;

/** A handler and what it wraps, outermost first. */
export function unwrap(machine: Machine, handler: Value): Value[] {
  const layers: Value[] = [];
  for (let value = handler; value !== undefined && layers.length < MAX_WRAPPERS; value = inner(machine, value)) {
    value = machine.force(value);
    value = optionsOf(value).find(isConcrete) ?? value;
    layers.push(value);
  }
  return layers;
}

function inner(machine: Machine, value: Value): Value {
  if (value instanceof Bound) return value.target;
  if (value instanceof Closure) return value.wraps;
  if (value instanceof List) return value.items.at(-1);
  return value instanceof External ? value.call?.args.findLast((arg) => isFunction(machine.force(arg))) : undefined;
}

export function locate(layers: readonly Value[]): ServedRoute['handler'] {
  const found = layers.findLast((value) => value instanceof Closure || value instanceof Class);
  const source = found instanceof Closure ? found : found?.source;
  if (!source) return undefined;
  const { line, endLine, name } = source.node;
  return {
    file: source.scope.module.file,
    line,
    endLine,
    ...(name === undefined || name === 'default' ? {} : { name }),
  };
}

/**
 * The calls that handed a handler down to the framework, outermost first. With a helper such as
 * `this.route({path, handler})`, the route belongs to the helper's caller.
 */
export function registeringCalls(machine: Machine, site: CodeRange, layers: readonly Value[]): CodeRange[] {
  const isHandler = (value: Value): boolean => isFunction(machine.peek(value)) && layers.includes(machine.peek(value));
  const carries = (value: Value): boolean =>
    isHandler(value) ||
    (value instanceof List && value.items.some(isHandler)) ||
    (value instanceof Table && !value.type && [...value.entries.values()].some(isHandler));
  const sites = [site];
  for (const { call } of machine.stack.toReversed()) {
    if (!argumentsOf(call).some(carries)) break;
    sites.unshift(call.site);
  }
  return sites;
}
