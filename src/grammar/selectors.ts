import { UsageError } from '../support/errors.js';
import { splitClauses, type Clause } from './clauses.js';
import { assertReadable } from './fields.js';
import { assertOperand, isOperator, OPERATOR_NAMES, takesValue, type Check } from './operators.js';

/** Picks events: each clause is a kind or a check on the event, and all must hold. */
export type Selector = (string | Check)[];

/** `job.finished`, or `tool_call && tool eq read && path contains STANDARDS`. */
export function parseSelector(text: string): Selector {
  return splitClauses(text).map(parseClause);
}

/** Selectors joined by `||`, or plain kinds joined by commas. */
export function parseAlternatives(text: string): Selector[] {
  return text.split(/\|\||&&|[^\s,]\s+[^\s,]/.test(text) ? '||' : ',').map(parseSelector);
}

function parseClause({ field, operator, value }: Clause): string | Check {
  if (field !== undefined && operator === undefined) return field;
  if (field === undefined || !operator || !isOperator(operator) || takesValue(operator) !== (value !== undefined)) {
    const clause = [field, operator, value].join(' ').trim();
    throw new UsageError(
      `"${clause}" is neither a kind nor FIELD OP [VALUE]`,
      `the operators are ${OPERATOR_NAMES.join(', ')}`,
    );
  }
  const check = { field: unquote(field), operator, value: value && unquote(value) };
  assertReadable(check.field);
  assertOperand(operator, check.value ?? '');
  return check;
}

function unquote(word: string): string {
  return word.replace(/^(["'])(.*)\1$/s, '$2');
}
