import type { Assignment, Command, CommandArgument, Redirection } from 'unbash';
import { UNKNOWN_PART } from '../../routes/match.js';
import { BUILTINS } from './builtins.js';
import { expandText, expandWord } from './expand.js';
import { enclosed, isFilter, UNDECIDED, type ShellCheck, type CommandEffect } from './outcome.js';
import type { Shell } from './shell.js';
import type { Field } from './values.js';
import type { Variable } from './variables.js';

const PLAIN_WORD = /^[\w./:=,-]+$/;
const DECLARATIONS = new Set(['export', 'local', 'declare', 'typeset', 'readonly']);

export function runCommand(shell: Shell, node: Command): CommandEffect {
  const assignments = node.prefix.filter((item) => item.type === 'Assignment');
  if (!node.name) {
    const { checks } = collecting(shell, () => {
      for (const assignment of assignments) assign(shell, assignment);
      followRedirects(shell, node.redirects);
    });
    return { checks };
  }
  if (DECLARATIONS.has(node.name.text)) return declare(shell, node);

  const { name } = node;
  const { value, checks } = collecting(shell, () => ({
    words: expandArguments(shell, [name, ...node.args]),
    settings:
      assignments.length > 0 ? new Map(assignments.map((item) => [item.name, valueOf(shell, item)])) : undefined,
    redirects: followRedirects(shell, node.redirects),
  }));
  const { words, settings, redirects } = value;
  const port = settings?.get('PORT')?.[0];
  if (port) shell.notes.port({ text: port.text, at: shell.frame.place(node) });
  const run = (): CommandEffect => runWords(shell, words, redirects.input);
  const outcome = settings ? withSettings(shell, settings, run) : run();
  // A failed `--capture` prints a command that fails in its turn.
  if (name.text === 'eval' && checks.some(({ assigns }) => assigns?.length)) return { checks };
  loseArguments(
    shell,
    checks,
    outcome.checks.some(({ kind }) => kind === 'test'),
  );
  return redirects.writes ? keepOutput(outcome) : outcome;
}

function expandArguments(shell: Shell, words: readonly CommandArgument[]): Field[] {
  const fields: Field[] = [];
  for (const word of words) {
    // Most words are plain, and the parser splits a word into parts only when asked.
    if (word.type !== 'Word' || PLAIN_WORD.test(word.text))
      fields.push({ text: word.text, at: shell.frame.place(word) });
    else for (const field of expandWord(shell, word)) fields.push(field);
  }
  return fields;
}

/** `NAME=value command`: the values hold for this command only. */
function withSettings(
  shell: Shell,
  settings: Map<string, Variable['items']>,
  action: () => CommandEffect,
): CommandEffect {
  const before = [...settings.keys()].map((name) => [name, shell.variables.get(name)] as const);
  for (const [name, items] of settings) shell.assign(name, items);
  const outcome = action();
  for (const [name, variable] of before) shell.variables.set(name, variable);
  return outcome;
}

function runWords(shell: Shell, words: readonly Field[], input: string | undefined): CommandEffect {
  const first = words[0];
  if (!first) return UNDECIDED;
  const rest = words.slice(1);
  const defined = shell.functions.get(first.text);
  if (!defined) return BUILTINS.get(first.text)?.(shell, rest, first, input) ?? shell.hooks.runProgram(shell, words);
  if (!shell.canDescend) {
    shell.notes.opaque('program', first.text, first.at);
    return UNDECIDED;
  }
  const { body, place = () => first.at, sharedText } = defined;
  const hidden = new Map<string, Variable | undefined>();
  shell.spend(body.end - body.pos);
  const frame = { place, sharedText, hidden, positional: { fields: rest }, depth: shell.frame.depth + 1 };
  const outcome = shell.within(frame, () => shell.hooks.runBody(shell, body));
  for (const [name, variable] of hidden) shell.variables.set(name, variable);
  if (shell.jump !== 'exit') shell.jump = undefined;
  // An early `return` in a branch that may have been taken leaves the status open.
  return { checks: enclosed(outcome).checks };
}

function valueOf(shell: Shell, { name, value, append, index, ...node }: Assignment): Variable['items'] {
  const items =
    value.type === 'Word'
      ? [{ text: expandText(shell, value) }]
      : value.elements.flatMap((word) => expandWord(shell, word)).map(({ text, spread }) => ({ text, spread }));
  if (index) expandText(shell, index);
  const old = append || index ? shell.read(name, node, true) : undefined;
  if (index || (value.type === 'ArrayValue' && value.elements.some(({ text }) => text.startsWith('['))))
    return undefined;
  if (!old) return items;
  if (value.type === 'ArrayValue') return old.items && [...old.items, ...items];
  return [{ text: (old.items?.length === 1 ? old.items[0]!.text : UNKNOWN_PART) + items[0]!.text }];
}

function assign(shell: Shell, assignment: Assignment): void {
  shell.assign(assignment.name, valueOf(shell, assignment));
}

function declare(shell: Shell, { name: command, args }: Command): CommandEffect {
  const options = args.flatMap(({ type, text }) => (type === 'Word' && text.startsWith('-') ? [text] : [])).join('');
  if (/[fFp]/.test(options)) return UNDECIDED;
  const exports = command?.text === 'export' || options.includes('x');
  const isLocal = command?.text !== 'export' && command?.text !== 'readonly' && !options.includes('g');
  const hidden = isLocal ? shell.frame.hidden : undefined;
  const { checks } = collecting(shell, () => {
    for (const argument of args) {
      const text = argument.type === 'Word' ? expandText(shell, argument) : `${argument.name}=`;
      const [, name, equals] = /^([A-Za-z_]\w*)(=|$)/.exec(text) ?? [];
      if (text.startsWith(UNKNOWN_PART)) shell.notes.assignsUnseen = true;
      if (!name) continue;
      if (hidden && !hidden.has(name)) hidden.set(name, shell.variables.get(name));
      if (argument.type === 'Assignment') assign(shell, argument);
      else if (equals || hidden || !shell.read(name, argument, true)) shell.assign(name);
      // Integers, references and changes of case: the value is not the text that was written.
      if (/[inlu]/.test(options)) shell.assign(name);
      if (exports) shell.variables.set(name, { ...shell.variables.get(name)!, exported: true });
    }
  });
  for (const check of checks) if (!isFilter(check)) shell.lose(check, 'declaration');
  return UNDECIDED;
}

/** Notes what the redirections read and write. `input` is a here-string's text. */
export function followRedirects(shell: Shell, redirects: readonly Redirection[]): { writes: boolean; input?: string } {
  let writes = false;
  let input: string | undefined;
  for (const redirect of redirects) {
    const { descriptor } = redirect;
    if (descriptor?.type === 'FileDescriptorVariable') shell.assignText(descriptor.name);
    if (redirect.type === 'HereDoc') expandText(shell, { parts: redirect.body.parts, value: '' });
    else if (redirect.target) {
      const text = expandText(shell, redirect.target);
      if (redirect.type === 'HereString') input = text;
      else if (/^&?>[>|]?$/.test(redirect.operator) && text !== '/dev/null') {
        writes = true;
        shell.notes.written({ text, at: shell.frame.place(redirect.target) });
      }
    }
  }
  return { writes, input };
}

export function keepOutput(outcome: CommandEffect): CommandEffect {
  return { ...outcome, checks: outcome.checks.map((check) => ({ ...check, outputKept: true })) };
}

/** Expands words whose substitutions' statuses nobody sees. `judged` when a check looks at the text that they give. */
export function consuming<T>(shell: Shell, expand: () => T, judged = false): T {
  const { value, checks } = collecting(shell, expand);
  loseArguments(shell, checks, judged);
  return value;
}

function collecting<T>(shell: Shell, expand: () => T): { value: T; checks: readonly ShellCheck[] } {
  shell.substituted = [];
  const value = expand();
  return { value, checks: shell.substituted };
}

function loseArguments(shell: Shell, checks: readonly ShellCheck[], judged: boolean): void {
  for (const check of checks) {
    // `test "$(ctl api ... --field name)" = rex` does fail with the call.
    if (check.kind === 'assertion' && !(judged && check.printsValue)) {
      shell.lose(check, 'argument', judged && check.outputKept);
    }
  }
}
