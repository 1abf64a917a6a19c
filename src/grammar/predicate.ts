import { nearest } from '../support/suggest.js';
import { splitClauses } from './clauses.js';
import { isOperator, OPERATOR_NAMES, takesValue, type Check } from './operators.js';
import { operandFault, valueFault } from './values.js';

interface Malformed {
  kind: 'malformed';
  message: string;
  help?: string;
}

/** What follows `# bug:`: how the marked command fails while the bug is there. */
export type Predicate = { kind: 'exit'; code: number } | { kind: 'checks'; checks: Check[] } | Malformed;

const FORMS = 'write `exit N`, or `PATH OP [VALUE]` clauses joined by &&, such as `status eq 500`';
const MAX_LENGTH = 2000;

/** Never throws. `outside` allows for the regular expressions and comparisons of an outside harness. */
export function parsePredicate(text: string, outside = false): Predicate {
  if (text.length > MAX_LENGTH) return malformed(`it is longer than ${MAX_LENGTH} characters`);
  const clauses = splitClauses(text);
  const [, code] = /^\s*exit\s+(\S+)\s*$/.exec(text) ?? [];
  if (code !== undefined && !isOperator(code)) {
    const valid = /^\d+$/.test(code) && Number(code) >= 1 && Number(code) <= 255;
    return valid ? { kind: 'exit', code: Number(code) } : malformed(`exit takes a code from 1 to 255, not "${code}"`);
  }
  const checks: Check[] = [];
  for (const { field, operator, value, isOneWord } of clauses) {
    if (field === undefined) return malformed(clauses.length > 1 ? 'a clause is empty' : 'it is empty');
    const check = readClause(unquote(field), operator, value, isOneWord, outside);
    if ('kind' in check) return check;
    checks.push(check);
  }
  return { kind: 'checks', checks };
}

function readClause(
  field: string,
  operator: string | undefined,
  written: string | undefined,
  isOneWord: boolean,
  outside: boolean,
): Check | Malformed {
  if (operator === undefined) return malformed(`"${field}" has no operator`);
  if (!isOperator(operator)) {
    const meant = nearest(operator, OPERATOR_NAMES, operator.length > 3 ? 2 : 1);
    return malformed(`there is no operator "${operator}"`, meant && `did you mean ${meant}?`);
  }
  if (takesValue(operator) !== (written !== undefined)) {
    return malformed(`${operator} ${takesValue(operator) ? 'needs a' : 'takes no'} value`);
  }
  const unreadable = valueFault('its path', { label: '', type: 'field' }, field, outside);
  if (unreadable) return malformed(unreadable.message, unreadable.help);
  if (written === undefined) return { field, operator };
  if (/^["']/.test(written) && !written.includes(written.charAt(0), 1)) return malformed('a quote is not closed');
  const value = isOneWord ? unquote(written) : written;
  const fault = operandFault(operator, value, outside);
  return fault ? malformed(fault.message, fault.help) : { field, operator, value };
}

function unquote(word: string): string {
  const [, quote, inner = word] = /^(["'])(.*)\1$/s.exec(word) ?? [];
  return quote === '"' ? inner.replace(/\\(["\\])/g, '$1') : inner;
}

function malformed(message: string, help = FORMS): Malformed {
  return { kind: 'malformed', message, help };
}
