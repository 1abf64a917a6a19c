import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ShellBlock } from '../map/model.js';
import { unique } from '../support/collections.js';
import { shellQuote } from '../support/text.js';
import { EPILOGUE, prelude, type NoteKind, type PreludeOptions } from './prelude.js';
import { runBash, type BashOptions, type BashResult } from './shell.js';

export interface ScriptOptions extends BashOptions, PreludeOptions {
  /** How bash's own messages should name the script: the family's file. */
  name: string;
  /** The file in which the verbs record their calls. */
  journal: string;
}

export interface ScriptResult extends BashResult {
  /** Why an exit code of 0 proves nothing: the script never came to its end, or bash gave up one of its commands. */
  unfinished?: string;
  /** Where it stopped, as lines of the family's file: the failing command first, then the calls that led to it. */
  lines: number[];
  /** The step at which the failing command began. A verb call of an earlier step did not end the script. */
  firstStep: number;
  /** The `test` that ended it, with the recipes' variables in it as `NAME=VALUE`. */
  falseTest?: { command: string; operands: string[] };
  /** What the last recorded command printed. */
  lastCall?: string;
  /** The journal's size when it failed. What follows came from clean-up traps. */
  journalSize?: number;
}

/** Errors in an expansion after which bash, even with `-e`, drops the whole command and goes on with the next. */
const DROPPED_COMMAND = /^(?!\(\(: |let: |\[\[: ).*(\(error token is .*\)|substring expression < 0)$/;

interface Note {
  kind: NoteKind;
  status: number;
  inSubshell: boolean;
  /** It ended its shell. */
  fatal: boolean;
  firstStep: number;
  lines: number[];
}

/** Runs the blocks in a new bash. Scripts that share `options.folder` hand their variables on. */
export async function runScript(blocks: readonly ShellBlock[], options: ScriptOptions): Promise<ScriptResult> {
  const [script, preludeFile] = [join(options.folder, 'recipe.sh'), join(options.folder, 'prelude.sh')];
  const files = {
    variables: join(options.folder, 'variables.sh'),
    functions: join(options.folder, 'functions.sh'),
    notes: join(options.folder, 'notes'),
    falseTest: join(options.folder, 'false-test'),
    lastCall: join(options.folder, 'last-call'),
    journal: options.journal,
    journalSize: join(options.folder, 'journal-size'),
  };
  for (const file of [files.falseTest, files.lastCall, files.journalSize]) rmSync(file, { force: true });
  writeFileSync(files.notes, '');
  writeFileSync(preludeFile, prelude(files, options));
  const lines = layOut(blocks);
  writeFileSync(script, `source ${shellQuote(preludeFile)}; ${[...lines, '', EPILOGUE, ''].join('\n')}`);

  const result = await runBash([script], options);
  const notes = readNotes(files.notes);
  const causes = fatalNotes(notes);
  const doubt = result.exitCode === 0 ? await doubtAbout(notes, blocks, messagesOf(result, script)) : undefined;
  // A trap may turn a failure into 0.
  const exitCode = result.exitCode === 0 ? (causes.at(-1)?.status ?? 0) : result.exitCode;
  const stoppedAt = syntaxErrorLines(result, script) ?? doubt?.lines ?? causes.flatMap((note) => note.lines);
  const [command, ...operands] = existsSync(files.falseTest)
    ? readFileSync(files.falseTest, 'utf8').split('\0').slice(0, -1)
    : [];
  return {
    exitCode,
    unfinished: exitCode === 0 ? doubt?.why : undefined,
    output: result.output.replaceAll(script, options.name),
    lines: unique(stoppedAt.filter((line) => line > 1 && line <= lines.length)),
    firstStep: causes.at(-1)?.firstStep ?? 0,
    falseTest: command === undefined ? undefined : { command, operands: unique(operands) },
    lastCall: existsSync(files.lastCall) ? readFileSync(files.lastCall, 'utf8') : undefined,
    journalSize: existsSync(files.journalSize) ? Number(readFileSync(files.journalSize, 'utf8')) : undefined,
  };
}

/** The map's text from one line of these blocks to another, less the indent that those lines share. */
export function codeAt(blocks: readonly ShellBlock[], first: number, last = first): string {
  const lines = layOut(blocks).slice(first - 1, last);
  const indent = /^\s*/.exec(lines[0] ?? '')?.[0] ?? '';
  return lines
    .map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line))
    .join('\n')
    .trimEnd();
}

/** What speaks against a script that exited with 0. `exit` is an end that its author chose, and so is a last `exec`. */
async function doubtAbout(
  notes: readonly Note[],
  blocks: readonly ShellBlock[],
  messages: readonly BashMessage[],
): Promise<{ why: string; lines: number[] } | undefined> {
  const last = notes.findLast(({ inSubshell, fatal, kind }) => !inSubshell && (fatal || kind === 'exec'));
  if (last && last.status !== 0) return undefined;
  const dropped = messages.find(({ text }) => DROPPED_COMMAND.test(text));
  if (dropped)
    return { why: `bash could not work out a value, and left its command out: ${dropped.text}`, lines: [dropped.line] };
  if (last?.kind === 'end' || last?.kind === 'exit') return undefined;
  const lines = last?.lines ?? [];
  if (last?.kind === 'trapped') return { why: 'a trap ended the script before its last line', lines };
  if (last?.kind === 'unsure')
    return { why: 'bash 3 does not show whether a trap ran this `exit`: use bash 4.1 or later', lines };
  if (last?.kind !== 'exec') {
    const said = messages.at(-1);
    const why = `the script ended before its last line${said ? `: ${said.text}` : ''}`;
    return { why, lines: said ? [said.line, ...lines] : lines };
  }
  const { isLastCommand } = await import('../recipes/statements.js');
  return isLastCommand(blocks, lines[0] ?? 0)
    ? undefined
    : { why: '`exec` ended the script before its last line', lines };
}

/** Each line of code at its line in the family's file, so that bash's line numbers are the map's. */
function layOut(blocks: readonly ShellBlock[]): string[] {
  const lines: string[] = [];
  for (const block of blocks) {
    while (lines.length < block.line - 1) lines.push('');
    for (const line of block.code.split('\n')) lines.push(line);
  }
  return lines;
}

interface BashMessage {
  line: number;
  text: string;
}

/** What bash itself said about the script. */
function messagesOf({ output }: BashResult, script: string): BashMessage[] {
  return output
    .split(`${script}: line `)
    .slice(1)
    .map((message) => ({ line: parseInt(message), text: /^\d+: (.*)/.exec(message)?.[1] ?? '' }));
}

/** Where bash gave up reading the script. No trap sees that, and bash 3.2 may exit with 0. */
function syntaxErrorLines(result: BashResult, script: string): number[] | undefined {
  const messages = result.exitCode === 2 || result.exitCode === 0 ? messagesOf(result, script) : [];
  const error = messages.find(({ text }) => /^(syntax error|unexpected EOF)/.test(text));
  return error && [error.line];
}

function readNotes(file: string): Note[] {
  return readFileSync(file, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((text) => {
      const [kind, ...numbers] = text.trim().split(/ +/);
      const [status = 0, depth, fatal, firstStep = 0, ...lines] = numbers.map(Number);
      return {
        kind: kind as NoteKind,
        status: status & 255,
        inSubshell: depth !== 0,
        fatal: fatal === 1,
        firstStep,
        lines,
      };
    });
}

/** The main shell's last note, after those of the subshells whose failure it took over. */
function fatalNotes(notes: readonly Note[]): Note[] {
  const last = notes.findLastIndex((note) => note.fatal && !note.inSubshell);
  const main = notes[last];
  if (!main || main.status === 0) return [];
  const isCause = (note: Note): boolean =>
    note.inSubshell &&
    note.status === main.status &&
    (note.fatal || note.lines.some((line) => line > 1 && main.lines.includes(line)));
  const first = notes.slice(0, last).findLastIndex((note) => !isCause(note)) + 1;
  return notes.slice(first, last + 1);
}
