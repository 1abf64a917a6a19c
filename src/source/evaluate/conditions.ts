import type { Expression } from '../syntax/summary.js';
import { guardsSince, isNonDefault, type Truth } from './branches.js';
import { evaluate } from './expressions.js';
import type { Machine } from './machine.js';
import type { Scope } from './scope.js';
import { Choice, Unknown, type Value } from './values.js';

/** The outcome of an `if`, with the settings that it is about. */
export function evaluateCondition(machine: Machine, test: Expression, scope: Scope): Truth {
  const outcome = machine.test(evaluate(machine, test, scope));
  if (typeof outcome === 'boolean' || outcome.byDefault === undefined) return outcome;
  return { ...outcome, rulesOut: settingsAgainst(machine, test, !outcome.byDefault, scope) };
}

/** Whether execution is in a branch that is taken only where this value is not its default. */
export function isRuledOut(machine: Machine, value: Value): boolean {
  const settings = settingsIn(value);
  return (
    settings.length > 0 &&
    guardsSince(machine.branches.guard, 0).some(
      (guard) => isNonDefault(guard) && guard.fork.rulesOut?.some((name) => settings.includes(name)),
    )
  );
}

/** The settings whose defaults alone keep a test from coming out as `side`. */
function settingsAgainst(machine: Machine, test: Expression, side: boolean, scope: Scope): string[] {
  if (test.kind === 'unary' && test.operator === '!') return settingsAgainst(machine, test.value, !side, scope);
  if (test.kind === 'binary' && test.operator === (side ? '&&' : '||'))
    return [test.left, test.right].flatMap((part) => settingsAgainst(machine, part, side, scope));
  const operands = test.kind === 'binary' ? [test.left, test.right].filter(({ kind }) => kind !== 'literal') : [test];
  const [subject] = operands;
  if (!subject || operands.length > 1 || !isPlain(subject)) return [];
  const settings = settingsIn(machine.peek(evaluate(machine, subject, scope)));
  const outcome = settings.length > 0 && machine.test(evaluate(machine, test, scope));
  return typeof outcome === 'object' && outcome.byDefault === !side ? settings : [];
}

/** A variable or a field, which can be read a second time. */
function isPlain(expression: Expression): boolean {
  return expression.kind === 'name' || (expression.kind === 'member' && isPlain(expression.object));
}

function settingsIn(value: Value): string[] {
  if (!(value instanceof Choice) || !value.hasDefault || typeof value.options[0] !== 'string') return [];
  return value.options.flatMap((option) => (option instanceof Unknown ? (option.cause ?? []) : []));
}
