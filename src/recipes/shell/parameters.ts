import type {
  ParameterDefaultOperation,
  ParameterExpansionPart,
  ParameterOperation,
  SimpleExpansionPart,
} from 'unbash';
import { UNKNOWN_PART } from '../../routes/match.js';
import { expandPattern, expandText } from './expand.js';
import { substitute, trim } from './patterns.js';
import type { Shell } from './shell.js';
import type { Range } from './source.js';
import { isKnown, type Field } from './values.js';

/** One item, or those of `$@` or `${array[@]}`. */
export type Expansion = readonly (Omit<Field, 'at'> & { at?: Range })[];

const UNKNOWN: Expansion = [{ text: UNKNOWN_PART }];
const UNKNOWN_LIST: Expansion = [{ text: UNKNOWN_PART, spread: true }];
const EMPTY: Expansion = [{ text: '' }];

export function expandParameter(shell: Shell, part: SimpleExpansionPart | ParameterExpansionPart): Expansion {
  const items =
    part.type === 'SimpleExpansion' ? (lookUp(shell, part.text.slice(1), part) ?? EMPTY) : expandBraced(shell, part);
  for (const { text } of items) shell.spend(text.length + 1);
  return items;
}

function expandBraced(shell: Shell, part: ParameterExpansionPart): Expansion {
  const { parameter, operation, prefix } = part;
  const index = part.index && expandText(shell, part.index);
  const optional = operation?.type === 'Default' || operation?.type === 'Names';
  const items = lookUp(shell, parameter, part, index, optional);
  if (prefix) return prefix === '!' && (index === '@' || operation?.type === 'Names') ? UNKNOWN_LIST : UNKNOWN;
  if (operation?.type === 'Default') return applyDefault(shell, parameter, items, operation);
  if (!operation) return items ?? EMPTY;
  if (operation.type === 'Slice' && (parameter === '@' || index === '@')) {
    const skipped = Number(expandText(shell, operation.offset)) - (parameter === '@' ? 1 : 0);
    const exact = skipped >= 0 && !operation.length && !items?.some(({ spread }) => spread);
    return items && exact ? items.slice(skipped) : UNKNOWN_LIST;
  }
  const change = operationOn(shell, operation);
  return (items ?? EMPTY).map(({ text, spread }) => ({ text: text === UNKNOWN_PART ? text : change(text), spread }));
}

/** Undefined when it is certainly, or as far as the recipes go, not set. */
function lookUp(shell: Shell, name: string, node: Range, index?: string, optional = false): Expansion | undefined {
  if (/^(?:[1-9]\d*|[@*])$/.test(name)) {
    if (shell.exhausted) return UNKNOWN_LIST;
    return select(shell.frame.positional.fields, /\d/.test(name) ? String(Number(name) - 1) : name);
  }
  if (!/^[A-Za-z_]\w*$/.test(name)) return UNKNOWN;
  const variable = shell.read(name, node, optional);
  if (!variable && optional) return undefined;
  if (!variable?.items) return index === '@' ? UNKNOWN_LIST : UNKNOWN;
  return select(variable.items, index ?? '0');
}

function select(items: Expansion, index: string): Expansion | undefined {
  if (index === '@') return items;
  if (index === '*') return [{ text: items.map(({ text }) => text).join(' ') }];
  const position = /^\d+$/.test(index) ? Number(index) : undefined;
  if (position === undefined || items.slice(0, position + 1).some(({ spread }) => spread)) return UNKNOWN;
  return items[position] && [items[position]];
}

function applyDefault(
  shell: Shell,
  name: string,
  items: Expansion | undefined,
  { operator, operand }: ParameterDefaultOperation,
): Expansion {
  const text = items?.map((item) => item.text).join(' ');
  const absent = text === undefined || (text === '' && operator.startsWith(':'));
  if (operator.endsWith('+')) {
    // `${NAME:+$NAME}` reads a variable only if it is set. One that the recipes do not set may come from outside.
    if (text === undefined) return UNKNOWN;
    if (absent) return EMPTY;
    const alternative = expandText(shell, operand);
    return text === UNKNOWN_PART || /["']/.test(operand.text) ? UNKNOWN : [{ text: alternative }];
  }
  if (items && !absent) return items;
  if (operator.endsWith('?')) return UNKNOWN;
  const fallback = expandText(shell, operand);
  if (operator.endsWith('=')) shell.assignText(name, fallback);
  // An empty default only guards against `set -u`: the value, if there is one, comes from outside.
  return [{ text: fallback === '' && text === undefined && !/^\d/.test(name) ? UNKNOWN_PART : fallback }];
}

function operationOn(shell: Shell, operation: ParameterOperation): (text: string) => string {
  switch (operation.type) {
    case 'Remove': {
      const pattern = expandPattern(shell, operation.operand);
      return (text) => trim(text, operation.operator, pattern);
    }
    case 'Replace': {
      const pattern = expandPattern(shell, operation.pattern);
      const replacement = expandText(shell, operation.replacement);
      return (text) => substitute(text, operation.operator, pattern, replacement);
    }
    case 'Slice': {
      const [offset = '', length] = [operation.offset, operation.length].map((word) => word && expandText(shell, word));
      const plain = /^\d+$/.test(offset + (length ?? ''));
      const end = length === undefined ? undefined : Number(offset) + Number(length);
      return (text) => (plain && isKnown(text) ? text.slice(Number(offset), end) : UNKNOWN_PART);
    }
    case 'CaseModification':
      if (operation.operand?.text || operation.operator.length === 1) return () => UNKNOWN_PART;
      return (text) => (operation.operator === '^^' ? text.toUpperCase() : text.toLowerCase());
    default:
      return () => UNKNOWN_PART;
  }
}
