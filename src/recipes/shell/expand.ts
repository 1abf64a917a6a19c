import type { ArithmeticExpression, ParsedScript, Word, WordPart } from 'unbash';
import { UNKNOWN_PART } from '../../routes/match.js';
import { type ShellCheck, enclosed } from './outcome.js';
import { expandParameter, type Expansion } from './parameters.js';
import { quotePattern } from './patterns.js';
import type { Shell } from './shell.js';
import type { Range } from './source.js';
import type { Field } from './values.js';

const MAX_BRACE_WORDS = 64;
const ASSIGNS = /^(?:[-+*/%&|^]?=|<<=|>>=|\+\+|--)$/;

/** A word where bash does not split: an assignment's value, a redirection's target. */
export function expandText(shell: Shell, { parts, value }: Pick<Word, 'parts' | 'value'>): string {
  return parts ? parts.map((part) => partText(shell, part)).join('') : value;
}

/** A word as a pattern, in which quoted text stands for itself. */
export function expandPattern(shell: Shell, { parts, text }: Word): string {
  const piece = (part: WordPart): string => {
    if (part.type === 'Literal') return part.text;
    return part.type.endsWith('Quoted') ? quotePattern(partText(shell, part)) : partText(shell, part);
  };
  return parts ? parts.map(piece).join('') : text;
}

/** The arguments that a word becomes. */
export function expandWord(shell: Shell, word: Word): Field[] {
  const at = shell.frame.place(word);
  if (!word.parts) return [{ text: word.value, at }];
  const fields = new FieldBuilder(at);
  for (const parts of expandBraces(word.parts)) {
    for (const part of parts) addPart(shell, fields, part, false);
    fields.close();
  }
  return fields.closed;
}

function expandBraces(parts: readonly WordPart[]): (readonly WordPart[])[] {
  const index = parts.findIndex(
    ({ type, text }) => type === 'BraceExpansion' && /^\{[^{}$'"\\`]*,[^{}$'"\\`]*\}$/.test(text),
  );
  if (index < 0) return [parts];
  const brace = parts[index]!;
  const choices = brace.text.slice(1, -1).split(',');
  if (choices.length > MAX_BRACE_WORDS) return [parts];
  const { pos, end } = brace;
  return choices.map((text) =>
    parts.map((part) => (part === brace ? { type: 'Literal', pos, end, text, value: text } : part)),
  );
}

function addPart(shell: Shell, fields: FieldBuilder, part: WordPart, quoted: boolean): void {
  if (part.type === 'DoubleQuoted' || part.type === 'LocaleString') {
    for (const child of part.parts) addPart(shell, fields, child, true);
  } else if (part.type === 'SimpleExpansion' || part.type === 'ParameterExpansion') {
    const expansion = expandParameter(shell, part);
    const splitsOddly = !quoted && shell.variables.get('IFS') !== undefined;
    fields.addExpansion(splitsOddly ? [{ text: UNKNOWN_PART }] : expansion, quoted);
  } else if (part.type === 'CommandExpansion') {
    fields.addExpansion([{ text: partText(shell, part) }], quoted);
  } else {
    fields.append(partText(shell, part));
  }
}

function partText(shell: Shell, part: WordPart): string {
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return part.value;
    case 'DoubleQuoted':
    case 'LocaleString':
      return expandText(shell, { parts: part.parts, value: '' });
    case 'SimpleExpansion':
    case 'ParameterExpansion':
      return expandParameter(shell, part)
        .map(({ text }) => text)
        .join(' ');
    case 'Glob':
      return part.parts?.some(({ type }) => type !== 'Literal') ? unknownAfter(shell, part.parts) : part.text;
    case 'ExtendedGlob':
      return part.text;
    case 'BraceExpansion':
      return unknownAfter(shell, part.parts);
    case 'ArithmeticExpansion':
      followArithmetic(shell, part.expression);
      return UNKNOWN_PART;
    case 'CommandExpansion': {
      const assigned = followSubstitution(shell, part.script, part).flatMap(({ assigns }) => assigns ?? []);
      // To `eval`, the output of `--capture` is a command that gives those variables unknown values.
      return assigned.length > 0 ? `read ${assigned.join(' ')}` : UNKNOWN_PART;
    }
    case 'ProcessSubstitution':
      followSubstitution(shell, part.script, part);
      return UNKNOWN_PART;
  }
}

function unknownAfter(shell: Shell, parts: readonly WordPart[] | undefined): string {
  expandText(shell, { parts, value: '' });
  return UNKNOWN_PART;
}

function followSubstitution(shell: Shell, script: ParsedScript | undefined, node: Range): readonly ShellCheck[] {
  if (!script) return [];
  const { errexit, place } = shell.frame;
  const { substituted } = shell;
  const changes = {
    errexit: errexit === 'on' && !shell.inheritsErrexit ? 'lost' : errexit,
    // Backticks with escapes are parsed from a decoded copy.
    place: script.source === undefined ? place : (): Range => place(node),
  } as const;
  const { checks } = enclosed(shell.subshell(changes, () => shell.hooks.runScript(shell, script)));
  shell.substituted = [...substituted, ...checks];
  return checks;
}

/** Notes what the expression reads and sets. Its value stays unknown. A bare name that is unset counts as 0. */
export function followArithmetic(shell: Shell, expression: ArithmeticExpression | undefined): void {
  const pending = expression ? [expression] : [];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.type === 'ArithmeticWord') {
      const [, dollar, name] = /^(\$?)([A-Za-z_]\w*)$/.exec(node.value) ?? [];
      if (name) shell.read(name, node, !dollar);
      else unknownAfter(shell, node.parts);
    } else if (node.type === 'ArithmeticCommandExpansion') followSubstitution(shell, node.script, node);
    else if (node.type === 'ArithmeticGroup') pending.push(node.expression);
    else if (node.type === 'ArithmeticTernary') pending.push(node.alternate, node.consequent, node.test);
    else {
      const target = node.type === 'ArithmeticUnary' ? node.operand : node.left;
      if (node.type === 'ArithmeticBinary') pending.push(node.right);
      if (target.type !== 'ArithmeticWord' || !ASSIGNS.test(node.operator)) pending.push(target);
      else {
        if (node.operator !== '=') shell.read(target.value, target, true);
        shell.assignText(target.value);
      }
    }
  }
}

/** Joins a word's parts, and splits where bash would. */
class FieldBuilder {
  readonly closed: Field[] = [];
  private open?: Field;

  constructor(private readonly at: Range) {}

  append(text: string): void {
    this.open = { text: (this.open?.text ?? '') + text, at: this.at };
  }

  addExpansion(items: Expansion, quoted: boolean): void {
    for (const [index, { text, spread, at = this.at }] of items.entries()) {
      if (index > 0) this.close();
      for (const [position, piece] of (quoted ? [text] : text.split(/[ \t\n]+/)).entries()) {
        if (position > 0) this.close();
        if (piece === '' && !quoted) continue;
        // An argument that is handed on whole keeps the place where it was written.
        if (this.open) this.append(piece);
        else this.open = { text: piece, at, spread: spread || (!quoted && piece === UNKNOWN_PART) };
      }
    }
  }

  close(): void {
    if (this.open) this.closed.push(this.open);
    this.open = undefined;
  }
}
