import { through } from '../shell/builtins.js';
import { UNDECIDED, type CommandEffect } from '../shell/outcome.js';
import type { Shell } from '../shell/shell.js';
import { baseName, type Field } from '../shell/values.js';

// Everyday programs: which of them judge, and what they take for themselves.

/** By program, the option with which its status is its only answer. */
const VERDICT_OPTIONS = new Map([
  ['grep', /^(?:-[A-Za-z]*q|--quiet$|--silent$)/],
  ['rg', /^(?:-[A-Za-z]*q|--quiet$)/],
  ['jq', /^(?:-[A-Za-z]*e|--exit-status$)/],
  ['cmp', /^/],
  ['diff', /^(?:-[A-Za-z]*q|--brief$)/],
]);

export function runUtility(shell: Shell, name: Field, args: readonly Field[]): CommandEffect {
  const program = baseName(name.text);
  noteResources(shell, program, [name, ...args]);
  const option = VERDICT_OPTIONS.get(program);
  const onlyJudges = args.some(({ text }) => option?.test(text));
  if (!option || (program === 'jq' && !onlyJudges)) return UNDECIDED;
  return { checks: [{ name: program, kind: 'test', at: through(name, args), printsValue: !onlyJudges }] };
}

function noteResources(shell: Shell, program: string, words: readonly Field[]): void {
  const operands = words.slice(1).filter(({ text }) => !text.startsWith('-'));
  const written = /^(?:mkdir|touch|tee|mkfifo|rm)$/.test(program)
    ? operands
    : /^(?:cp|mv|ln)$/.test(program)
      ? operands.slice(-1)
      : [];
  for (const path of written) shell.notes.written(path);

  const listens = /^(?:nc|ncat|netcat)$/.test(program) && words.some(({ text }) => /^-\w*l/.test(text));
  let follows = false;
  for (const { text, at } of words) {
    if (listens || follows || text.startsWith('--port=')) shell.notes.port({ text: text.replace('--port=', ''), at });
    follows = text === '--port' || text === 'http.server';
  }
}
