import { UsageError } from '../support/errors.js';
import { isOperator, OPERATOR_NAMES, takesValue, type Check } from './operators.js';

/** Picks events: each clause is a kind or a check on the event, and all must hold. */
export type Selector = (string | Check)[];

/** `job.finished`, or `tool_call && tool eq read && path contains STANDARDS`. */
export function parseSelector(text: string): Selector {
  return text.split('&&').map((clause) => parseClause(clause.trim()));
}

/** Selectors joined by `||`, or plain kinds joined by commas. */
export function parseAlternatives(text: string): Selector[] {
  return text.split(/\|\||&&|[^\s,]\s+[^\s,]/.test(text) ? '||' : ',').map(parseSelector);
}

function parseClause(clause: string): string | Check {
  const [, field, operator, value] = /^(\S+)(?:\s+(\S+)(?:\s+(.*))?)?$/s.exec(clause) ?? [];
  if (field !== undefined && operator === undefined) return field;
  if (field === undefined || !operator || !isOperator(operator) || takesValue(operator) !== (value !== undefined)) {
    throw new UsageError(
      `"${clause}" is neither a kind nor FIELD OP [VALUE]`,
      `the operators are ${OPERATOR_NAMES.join(', ')}`,
    );
  }
  return { field, operator, value: value?.replace(/^(["'])(.*)\1$/s, '$2') };
}
