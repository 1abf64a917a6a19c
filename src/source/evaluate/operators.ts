import type { Expression } from '../syntax/summary.js';
import type { Truth } from './branches.js';
import { choose, keepOptions, mayBeAbsent, setting } from './choices.js';
import { inherits } from './classes.js';
import { LIMITS } from './effort.js';
import { evaluate } from './expressions.js';
import { itemsOf } from './iteration.js';
import type { Machine } from './machine.js';
import { setIndex } from './members.js';
import type { Scope } from './scope.js';
import {
  ABSENT,
  Class,
  Deferred,
  External,
  isFunction,
  isNullish,
  isOpaque,
  isPrimitive,
  List,
  Table,
  Unknown,
  UNKNOWN,
  unknownFrom,
  type Primitive,
  type Value,
} from './values.js';

interface Operands {
  operator: string;
  left: Expression;
  right: Expression;
}

export function evaluateBinary(machine: Machine, operands: Operands, scope: Scope): Value {
  const { operator } = operands;
  const left = evaluate(machine, operands.left, scope);
  const right = (): Value => evaluate(machine, operands.right, scope);
  if (operator === ',') return right();
  if (operator !== '&&' && operator !== '||' && operator !== '??') return applyBinary(machine, operator, left, right());

  const endsHere = (option: Value): boolean | undefined => {
    if (operator === '??') return isOpaque(option) || option instanceof Deferred ? undefined : !isNullish(option);
    const truthy = machine.isTruthy(option);
    return truthy === undefined ? undefined : truthy === (operator === '||');
  };
  const forced = machine.effort.isGlancing ? machine.peek(left) : machine.force(left);
  // `options.base || '/api'`, where a package read the options: the fallback is the setting's default.
  const isOption = operator !== '&&' && forced instanceof External && operands.left.kind !== 'unary';
  const outcome = isOption ? { byDefault: false } : machine.decide(forced, endsHere);
  const kept = (): Value =>
    operator === '&&' && isOpaque(forced) ? false : keepOptions(forced, (option) => endsHere(option) !== false);
  return machine.branches.either(outcome, kept, right);
}

export function applyBinary(machine: Machine, operator: string, left: Value, right: Value): Value {
  const compute = (): Value =>
    machine.across(left, (a) => machine.across(right, (b) => operate(machine, operator, a, b)));
  return machine.peek(left) instanceof Deferred || machine.peek(right) instanceof Deferred
    ? machine.defer(compute)
    : compute();
}

/** Joins values into text, as a template does. */
export function concatenate(machine: Machine, parts: readonly Value[]): Value {
  return parts.reduce((text, part) => applyBinary(machine, 'text', text, part), '');
}

const ARITHMETIC: Record<string, (a: number, b: number) => Primitive> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
};
const NEGATIONS: Record<string, string> = { '!=': '==', '!==': '===', 'is not': 'is', 'not in': 'in' };

function operate(machine: Machine, operator: string, a: Value, b: Value): Value {
  const positive = NEGATIONS[operator];
  if (positive) return negate(machine, operate(machine, positive, a, b));
  if (operator === '==' || operator === '===' || operator === 'is') return equals(machine, a, b, operator === '==');
  if (operator === 'in') return contains(machine, b, a);
  if (operator === 'instanceof') return isInstance(machine, a, b);
  if (isOpaque(a) || isOpaque(b)) return unknownFrom(a, b);
  if (typeof a === 'number' && typeof b === 'number') return ARITHMETIC[operator]?.(a, b) ?? UNKNOWN;
  if (operator === 'text' || (operator === '+' && (typeof a === 'string' || typeof b === 'string')))
    return joinText(a, b);
  return machine.semantics.operate?.(machine, operator, a, b) ?? UNKNOWN;
}

/** Text with `undefined` in it comes from a setting that has no default: it is not known. */
export function joinText(a: Value, b: Value): Value {
  if (!isPrimitive(a) || !isPrimitive(b) || isNullish(a) || isNullish(b)) return UNKNOWN;
  const text = `${a}${b}`;
  return text.length > LIMITS.textLength ? UNKNOWN : text;
}

export function equals(machine: Machine, a: Value, b: Value, loosely = false): Value {
  if (isOpaque(a) || isOpaque(b)) return unknownFrom(a, b);
  return a === b || machine.semantics.equals(a, b, loosely);
}

export function contains(machine: Machine, collection: Value, item: Value): Value {
  if (typeof collection === 'string') return typeof item === 'string' ? collection.includes(item) : UNKNOWN;
  if (collection instanceof List) {
    const matches = collection.items.map((other) =>
      machine.across(other, (option) => (option === ABSENT ? false : equals(machine, option, item))),
    );
    if (matches.includes(true)) return true;
    return matches.find((match) => match !== false) ?? (collection.open ? UNKNOWN : false);
  }
  if (!(collection instanceof Table)) return UNKNOWN;
  if (collection.entries.has(item)) return mayBeAbsent(collection.entries.get(item)) ? UNKNOWN : true;
  if (collection.missing) return setting(false);
  if (collection.open || collection.type || collection.prototype) return UNKNOWN;
  return collection.entries.size === 0 || isPrimitive(item) || item instanceof Table ? false : UNKNOWN;
}

export function isInstance(machine: Machine, value: Value, type: Value): Value {
  if (isNullish(value)) return false;
  if (isOpaque(value) || !(type instanceof Class)) return UNKNOWN;
  return value instanceof Table && value.type !== undefined && inherits(machine, value.type, type);
}

/** An outcome as a value. */
export function truthValue(outcome: Truth): Value {
  if (typeof outcome === 'boolean') return outcome;
  return outcome.byDefault === undefined ? UNKNOWN : choose([outcome.byDefault, !outcome.byDefault], true);
}

export function negate(machine: Machine, value: Value): Value {
  const outcome = machine.test(value);
  return truthValue(
    typeof outcome === 'boolean'
      ? !outcome
      : { byDefault: outcome.byDefault === undefined ? undefined : !outcome.byDefault },
  );
}

export function evaluateUnary(
  machine: Machine,
  { operator, value: operand }: Expression & { kind: 'unary' },
  scope: Scope,
): Value {
  if (operator === 'delete' && (operand.kind === 'member' || operand.kind === 'index')) {
    const key = operand.kind === 'member' ? operand.name : evaluate(machine, operand.index, scope);
    setIndex(machine, evaluate(machine, operand.object, scope), key, ABSENT);
    return true;
  }
  const value = evaluate(machine, operand, scope);
  switch (operator) {
    case 'await':
      return value;
    case 'void':
      machine.force(value);
      return undefined;
    case 'yield':
      scope.home.activation?.yields?.push(machine.branches.conditionalItem(value, scope.home.born));
      return UNKNOWN;
    case 'yield*': {
      const { items } = itemsOf(machine, value);
      scope.home.activation?.yields?.push(
        ...items.map((item) => machine.branches.conditionalItem(item, scope.home.born)),
      );
      return UNKNOWN;
    }
    case '!':
      return negate(machine, value);
    case '-':
      return applyBinary(machine, '-', 0, value);
    case 'typeof':
      return machine.across(value, typeName);
    default:
      return new Unknown();
  }
}

function typeName(value: Value): Value {
  if (isOpaque(value)) return UNKNOWN;
  if (isPrimitive(value)) return typeof value;
  // Express's routers are functions, and the other frameworks' are not.
  if (value instanceof Table && value.host) return choose(['function', 'object'], false);
  return isFunction(value) || value instanceof Class ? 'function' : 'object';
}
