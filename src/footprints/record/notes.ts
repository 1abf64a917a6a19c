import type { Note, ScriptFunction } from '../../recorders/protocol.js';
import { owesReport } from '../../runtime/recording.js';
import { languageOf } from '../../source/languages/index.js';
import { groupBy } from '../../support/collections.js';
import { NoFootprint } from './no-footprint.js';
import type { LoadedSource } from './sightings.js';
import type { Sources } from './sources.js';

/** What one thread used of the repository. */
export interface Usage {
  loaded: LoadedSource[];
  /** Files, and folders with a final `/`. */
  read: string[];
}

type NoteOf<Kind extends Note['kind']> = Note & { kind: Kind };

export function usageOf(notes: readonly Note[], sources: Sources): Usage {
  const all = <Kind extends Note['kind']>(kind: Kind): NoteOf<Kind>[] =>
    notes.filter((note): note is NoteOf<Kind> => note.kind === kind);
  const [failure] = all('failed');
  if (failure) throw new NoFootprint(`the recorder failed: ${failure.message}`, 'use a Node that has its inspector');
  if (owesReport(notes)) {
    throw new NoFootprint(
      'a process was killed, or hung, before it had reported all that it ran',
      'let it end by itself, use `featuremap restart --hard`, or wait a second before SIGKILL',
    );
  }

  const reports = groupBy(all('functions'), ({ id }) => id);
  const functionsOf = (id: string): ScriptFunction[] => reports.get(id)?.flatMap(({ functions }) => functions) ?? [];
  const loaded = [
    ...all('script').flatMap(({ id, path, compiled }) => sources.ofScript(path, compiled, functionsOf(id))),
    ...calledSources(all('call'), sources),
  ];
  const files = all('read').flatMap(({ path }) => sources.fileAt(path) ?? []);
  // Tools such as compilers read source and list folders, and it is what they make of them that counts.
  if (loaded.length === 0) return { loaded, read: files.filter((file) => !languageOf(file)) };
  const folders = all('listed').flatMap(({ path }) => sources.inRepository(path) || []);
  return { loaded, read: [...files, ...folders.map((folder) => `${folder}/`)] };
}

function calledSources(calls: readonly NoteOf<'call'>[], sources: Sources): LoadedSource[] {
  return [...groupBy(calls, ({ path }) => sources.fileAt(path))].flatMap(([file, inFile]) => {
    const sightings = inFile.flatMap(({ line, name }) =>
      line === undefined ? [] : { line, lastLine: line, name, depth: Infinity, ran: true },
    );
    return file === undefined ? [] : { file, sightings, isCompiled: false };
  });
}
