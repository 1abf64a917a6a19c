import { parse } from 'unbash';
import { UNKNOWN_PART } from '../../routes/match.js';
import { decideTest } from './conditions.js';
import { SUCCESS, UNDECIDED, type CommandEffect } from './outcome.js';
import type { ShellFrame, Shell } from './shell.js';
import type { Range } from './source.js';
import { findSyntaxFault } from './syntax.js';
import { isKnown, type Field } from './values.js';

/** `input` is the text of a here-string. */
type Builtin = (shell: Shell, args: readonly Field[], name: Field, input?: string) => CommandEffect;

const texts = (args: readonly Field[]): string[] => args.map(({ text }) => text);

/** A builtin that is followed for its effect alone. */
const effect =
  (action: (...parameters: Parameters<Builtin>) => void): Builtin =>
  (...parameters) => {
    action(...parameters);
    return UNDECIDED;
  };

const test: Builtin = (shell, args, name) => ({
  succeeds: shell.decidesComparisons ? decideTest(name.text === '[' ? args.slice(0, -1) : args) : undefined,
  checks: [{ name: name.text, kind: 'test', at: through(name, args) }],
});

const jump = effect((shell, _args, name) => {
  shell.jump = name.text;
  shell.reactions++;
});

const fail: Builtin = (shell, _args, { at }) => {
  shell.reactions++;
  return { succeeds: false, checks: [{ name: 'false', kind: 'test', at }] };
};

const source = effect((shell, [file], name) => {
  shell.notes.assignsUnseen = true;
  shell.notes.opaque('program', `${name.text} ${file?.text ?? ''}`, name.at);
});

const readLines = effect((shell, args) => {
  const last = args.at(-1)?.text ?? '';
  shell.assign(/^[A-Za-z_]/.test(last) ? last : 'MAPFILE');
});

export const BUILTINS = new Map<string, Builtin>([
  ['true', () => SUCCESS],
  [':', () => SUCCESS],
  ['false', fail],
  ['test', test],
  ['[', test],
  ['break', jump],
  ['continue', jump],
  ['return', jump],
  ['exit', jump],
  ['source', source],
  ['.', source],
  ['mapfile', readLines],
  ['readarray', readLines],
  ['read', effect(read)],
  ['set', effect(set)],
  ['trap', effect(trap)],
  ['wait', effect(wait)],
  ['shift', effect(shift)],
  ['eval', evaluate],
  ['unset', effect((shell, args) => args.forEach(({ text }) => shell.variables.set(text, undefined)))],
  ['let', effect((shell, args) => args.forEach(({ text }) => shell.assignText(/^\w*/.exec(text)![0])))],
  ['getopts', effect((shell, [, name]) => name && shell.assignText(name.text))],
  ['printf', effect((shell, [option, name]) => option?.text === '-v' && name && shell.assignText(name.text))],
  ['shopt', effect((shell, args) => (shell.inheritsErrexit ||= texts(args).includes('inherit_errexit')))],
]);

/** From a command's name to its last argument, as far as they stand together. */
export function through(name: Field, args: readonly Field[]): Range {
  return { pos: name.at.pos, end: Math.max(name.at.end, args.at(-1)?.at.end ?? 0) };
}

/** Follows shell code that is given as text. */
export function runText(shell: Shell, { text, at }: Field, frame: Partial<ShellFrame> = {}): CommandEffect {
  if (text.startsWith(UNKNOWN_PART) || !shell.canDescend) {
    shell.notes.opaque('program', 'eval', at);
    return UNDECIDED;
  }
  shell.spend(text.length);
  // Text that stands in the script as it is keeps exact places.
  const start = shell.text.slice(at.pos, at.end).indexOf(text);
  const place = ({ pos, end }: Range): Range =>
    start < 0 ? at : { pos: at.pos + start + pos, end: at.pos + start + end };
  const script = parse(text);
  const error = findSyntaxFault(script, text);
  if (!error)
    return shell.within({ ...frame, place, sharedText: undefined, depth: shell.frame.depth + 1 }, () =>
      shell.hooks.runScript(shell, script),
    );
  if (isKnown(text)) shell.notes.mistake('syntaxErrors', error, place(error.at));
  return UNDECIDED;
}

function evaluate(shell: Shell, args: readonly Field[], name: Field): CommandEffect {
  const text = texts(args).join(' ');
  if (!isKnown(text)) shell.notes.assignsUnseen = true;
  return runText(shell, { text, at: through(name, args) });
}

function trap(shell: Shell, args: readonly Field[]): void {
  const [action, ...signals] = args[0]?.text === '--' ? args.slice(1) : args;
  if (!action) return;
  // The string is followed when the trap is replaced or the script ends: by then its variables are set.
  for (const signal of texts(signals)) {
    const replaced = shell.traps.get(signal);
    shell.traps.delete(signal);
    replaced?.();
    if (action.text.startsWith('-')) continue;
    shell.traps.set(signal, () => shell.subshell({ errexit: 'off' }, () => runText(shell, action)));
  }
}

function wait(shell: Shell, args: readonly Field[]): void {
  if (args.length === 0) {
    for (const check of shell.background) {
      if (check.kind !== 'request' || !check.outputKept) shell.lose(check, 'background', check.outputKept);
    }
  }
  shell.background = [];
}

function set(shell: Shell, args: readonly Field[]): void {
  for (const [index, { text }] of args.entries()) {
    const option = args[index - 1]?.text ?? '';
    if (/^[-+]\w*o$/.test(option)) {
      if (text === 'errexit') shell.frame.errexit = option.startsWith('-') ? 'on' : 'off';
    } else if (text === '--' || !/^[-+]/.test(text)) {
      shell.frame.positional.fields = args.slice(text === '--' ? index + 1 : index);
      return;
    } else if (text.includes('e')) shell.frame.errexit = text.startsWith('-') ? 'on' : 'off';
  }
}

function shift({ frame: { positional } }: Shell, [amount]: readonly Field[], { at }: Field): void {
  const count = Number(amount?.text ?? 1);
  const exact = count >= 0 && !positional.fields.slice(0, count).some(({ spread }) => spread);
  positional.fields = exact ? positional.fields.slice(count) : [{ text: UNKNOWN_PART, at, spread: true }];
}

function read(shell: Shell, args: readonly Field[], _name: Field, input?: string): void {
  const words = texts(args);
  const names = words.filter((word, index) => !word.startsWith('-') && !/^-\w*[dinNptu]$/.test(words[index - 1] ?? ''));
  const plain = words.every((word) => word === '-r' || !word.startsWith('-'));
  const separators = shell.variables.get('IFS');
  const separator = separators ? separators.items?.[0]?.text : ' ';
  if (input === undefined || !plain || separator?.length !== 1 || !isKnown(separator) || input.includes('\n')) {
    for (const name of names) shell.assign(name);
    return;
  }
  const pieces = separator === ' ' ? input.trim().split(/[ \t]+/) : input.split(separator);
  for (const [index, name] of names.entries()) {
    const text = index === names.length - 1 ? pieces.slice(index).join(separator) : (pieces[index] ?? '');
    // An unknown piece may hold several, so those after it cannot be counted.
    const counted = pieces.length >= names.length || pieces.slice(0, index + 1).every(isKnown);
    shell.assignText(name, counted ? text : UNKNOWN_PART);
  }
}
