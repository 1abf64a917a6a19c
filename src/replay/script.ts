import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ShellBlock } from '../map/model.js';
import { unique } from '../support/collections.js';
import { shellQuote } from '../support/text.js';
import { EPILOGUE, prelude } from './prelude.js';
import { runBash, type BashOptions, type BashResult } from './shell.js';

export interface ScriptOptions extends BashOptions {
  /** How bash's own messages should name the script: the family's file. */
  name: string;
  /** Commands whose output a bug's predicate may ask about. */
  recorded?: readonly string[];
  /** The file in which the verbs record their calls. */
  journal: string;
}

export interface ScriptResult extends BashResult {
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

interface Note {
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
    notes: join(options.folder, 'notes'),
    falseTest: join(options.folder, 'false-test'),
    lastCall: join(options.folder, 'last-call'),
    journal: options.journal,
    journalSize: join(options.folder, 'journal-size'),
  };
  for (const file of [files.falseTest, files.lastCall, files.journalSize]) rmSync(file, { force: true });
  writeFileSync(files.notes, '');
  writeFileSync(preludeFile, prelude(files, options.recorded ?? []));
  const lines = layOut(blocks);
  writeFileSync(script, [`source ${shellQuote(preludeFile)}`, ...lines.slice(1), '', EPILOGUE, ''].join('\n'));

  const result = await runBash([script], options);
  const causes = fatalNotes(readNotes(files.notes));
  const stoppedAt = syntaxErrorLines(result, script) ?? causes.flatMap((note) => note.lines);
  const [command, ...operands] = existsSync(files.falseTest)
    ? readFileSync(files.falseTest, 'utf8').split('\0').slice(0, -1)
    : [];
  return {
    ...result,
    output: result.output.replaceAll(script, options.name),
    lines: unique(stoppedAt.filter((line) => line > 1 && line <= lines.length)),
    firstStep: causes.at(-1)?.firstStep ?? 0,
    falseTest: command === undefined ? undefined : { command, operands: unique(operands) },
    lastCall: existsSync(files.lastCall) ? readFileSync(files.lastCall, 'utf8') : undefined,
    journalSize: existsSync(files.journalSize) ? Number(readFileSync(files.journalSize, 'utf8')) : undefined,
  };
}

/** The map's text at a line of these blocks. */
export function codeAt(blocks: readonly ShellBlock[], line: number): string {
  return layOut(blocks)[line - 1]?.trim() ?? '';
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

/** Where bash gave up reading the script. No trap sees that. */
function syntaxErrorLines({ exitCode, output }: BashResult, script: string): number[] | undefined {
  const messages = exitCode === 2 ? output.split(`${script}: line `).slice(1) : [];
  const error = messages.find((message) => /^\d+: (syntax error|unexpected EOF)/.test(message));
  return error === undefined ? undefined : [parseInt(error)];
}

function readNotes(file: string): Note[] {
  return readFileSync(file, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((text) => {
      const [status = 0, depth, fatal, firstStep = 0, ...lines] = text.trim().split(/ +/).map(Number);
      return { status, inSubshell: depth !== 0, fatal: fatal === 1, firstStep, lines };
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
