// What a recorded process and the runner share. python/sitecustomize.py writes the same notes.
import { delimiter, join } from 'node:path';

/** Names the folder in which each thread keeps its log: one note a line, in `PID-THREAD.jsonl`. */
export const FOLDER_VARIABLE = 'FEATUREMAP_RECORDING';
export const LOG_SUFFIX = '.jsonl';
/** The runner puts a new token in this file to ask every thread for a report. */
export const REQUEST_FILE = 'request';

/** A function of a script, by its offsets. */
export type ScriptFunction = [start: number, end: number, name: string, ran: boolean];

/** The text that V8 ran, where a loader made it differ from the file. */
export type CompiledText = { text: string } | { lineLengths: number[]; map: object };

export type Note =
  /** The first note of a thread that reports from time to time. Python writes each note at once. */
  | { kind: 'started' }
  /** It may have acted on the outside with code that it has not reported yet. */
  | { kind: 'owing' }
  | { kind: 'reported'; request: string }
  | { kind: 'ended' }
  | { kind: 'script'; id: string; path: string; compiled?: CompiledText }
  | { kind: 'functions'; id: string; functions: ScriptFunction[] }
  /** Python's: the first call of a function, or with no `line` the top level of a module. */
  | { kind: 'call'; path: string; line?: number; name: string }
  | { kind: 'read' | 'listed'; path: string }
  | { kind: 'failed'; message: string };

/** The variables that make Node and Python load the recorders in `recorders`, laid over those of `env`. */
export function recorderVariables(env: NodeJS.ProcessEnv, recorders: string, folder: string): NodeJS.ProcessEnv {
  const prepend = (own: string, separator: string, given = ''): string =>
    given.includes(own) ? given : [own, given].filter(Boolean).join(separator);
  return {
    [FOLDER_VARIABLE]: folder,
    NODE_OPTIONS: prepend(`--require ${JSON.stringify(join(recorders, 'node.cjs'))}`, ' ', env.NODE_OPTIONS),
    PYTHONPATH: prepend(join(recorders, 'python'), delimiter, env.PYTHONPATH),
  };
}
