import type { ServerFile } from './files.js';
import { movedNames } from './surface.js';
import type { FileSymbols, Sym } from './symbols.js';
import { SYMBOL_LISTS, type Uses } from './uses.js';

/** `Uses` as plain JSON, with symbols by their ids. */
type StoredUses = [guesses: string[], isOpen: 0 | 1, ...lists: number[][]];

/** A version of the server as it is cached, for later versions to be patched from. */
export interface Snapshot {
  files: ServerFile[];
  /** What each unit's code uses, by its id. Absent until some change has needed it. */
  links?: StoredUses[];
}

export function storedUses(uses: Uses): StoredUses {
  return [uses.guesses, uses.isOpen ? 1 : 0, ...SYMBOL_LISTS.map((list) => uses[list].map(({ id }) => id))];
}

/** What the symbols of `files` use, by id, for all those where the snapshot's answer still holds. */
export function reusableLinks(
  { files: old, links }: Snapshot,
  files: ReadonlyMap<string, FileSymbols>,
): (Uses | undefined)[] | undefined {
  const moved =
    links &&
    movedNames(
      old,
      [...files.values()].map(({ source }) => source),
    );
  if (!moved) return undefined;

  const successors = old.flatMap((source) => successorsIn(files.get(source.path) as FileSymbols, source));
  const current = (ids: number[]): (Sym | undefined)[] => ids.map((id) => successors[id]);
  const unedited = new Set(old);
  const reused: (Uses | undefined)[] = [];
  links.forEach(([guesses, isOpen, ...ids], id) => {
    const symbol = successors[id];
    if (!symbol || !unedited.has(symbol.file.source)) return;
    if (!moved.isEmpty && (isOpen || moved.mentionedIn(symbol.unit.refs))) return;
    const lists = ids.map(current);
    if (lists.some((list) => list.includes(undefined))) return;
    const [symbols = [], called = [], made = [], loose = []] = lists as Sym[][];
    reused[symbol.id] = { symbols, called, made, loose, guesses, isOpen: isOpen === 1 };
  });
  return reused;
}

/** For each unit that the file had, the symbol of that name now. */
function successorsIn({ source, symbols }: FileSymbols, old: ServerFile): (Sym | undefined)[] {
  if (source === old) return symbols;
  const left = [...symbols];
  return old.outline.units.map(({ name }) => {
    const index = left.findIndex(({ unit }) => unit.name === name);
    return index < 0 ? undefined : left.splice(index, 1)[0];
  });
}
