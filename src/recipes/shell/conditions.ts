import type { TestExpression } from 'unbash';
import { expandPattern, expandText } from './expand.js';
import { matchesPattern } from './patterns.js';
import type { Shell } from './shell.js';
import { isKnown, type Field } from './values.js';

// Comparisons of known text are worked out, so that a pass of a loop takes only its own branch.
// Every function gives undefined where the answer is not known.

export function negate(answer: boolean | undefined): boolean | undefined {
  return answer === undefined ? undefined : !answer;
}

/** The arguments of `test` or `[`. */
export function decideTest(fields: readonly Field[]): boolean | undefined {
  if (!fields.every(({ text }) => isKnown(text))) return undefined;
  const [first = '', second = '', third = ''] = fields.map(({ text }) => text);
  if (fields.length === 2) return decideUnary(first, second);
  if (fields.length !== 3) return undefined;
  if (second === '=' || second === '==' || second === '!=') return (first === third) === (second !== '!=');
  return compareNumbers(first, second, third);
}

/** The inside of `[[ ]]`. */
export function decideExpression(shell: Shell, node: TestExpression): boolean | undefined {
  switch (node.type) {
    case 'TestGroup':
      return decideExpression(shell, node.expression);
    case 'TestNot': {
      const answer = decideExpression(shell, node.operand);
      return node.negations.length % 2 ? negate(answer) : answer;
    }
    case 'TestLogical': {
      const answers = node.operands.map((operand) => decideExpression(shell, operand));
      const decisive = node.operator === '||';
      return answers.includes(decisive) ? decisive : answers.includes(undefined) ? undefined : !decisive;
    }
    case 'TestUnary':
      return decideUnary(node.operator, expandText(shell, node.operand));
    case 'TestBinary': {
      const [left, right] = [expandText(shell, node.left), expandPattern(shell, node.right)];
      if (node.operator === '!=') return negate(matchesPattern(left, right));
      return /^==?$/.test(node.operator) ? matchesPattern(left, right) : compareNumbers(left, node.operator, right);
    }
  }
}

function decideUnary(operator: string, text: string): boolean | undefined {
  return isKnown(text) && (operator === '-z' || operator === '-n') ? (text === '') === (operator === '-z') : undefined;
}

function compareNumbers(left: string, operator: string, right: string): boolean | undefined {
  if (!/^\d+ \d+$/.test(`${left} ${right}`) || !/^-(?:eq|ne|lt|le|gt|ge)$/.test(operator)) return undefined;
  const difference = Number(left) - Number(right);
  return (difference === 0 ? '-eq -le -ge' : difference < 0 ? '-ne -lt -le' : '-ne -gt -ge').includes(operator);
}
