import { posix } from 'node:path';
import { foldersAbove, nameOf } from '../../repo/paths.js';
import { getOrCreate, unique } from '../../support/collections.js';

/** Only before some name: `build/*` says nothing of the source. */
const BUILD_FOLDER = /^(dist|build|out|lib)\/(src\/)?(?=(.*\/)?\w)/;

/** A path as code or a command writes it: from a folder that we can only guess, and with `*` for any text. */
export class PathPattern {
  /** It starts at a place that only the running program knows. */
  readonly isFloating: boolean;
  /** Its last whole name, without extension. A pattern such as `*.json` has none. */
  readonly word?: string;
  /** Its last part. */
  readonly name: string;
  /** Each is the text between the wildcards. A built file's path may stand for its source. */
  private readonly spellings: string[][];

  constructor(text: string) {
    const wild = text.replace(/\{[^{}]*\}/g, '*').replace(/\*\*\//g, '*');
    const inner = posix.normalize(wild).replace(/^(\.{0,2}\/)+|^\.\.?$|\/$/g, '');
    const rest = inner.replace(/^(\*+\/)+/, '');
    this.isFloating = wild.startsWith('*');
    this.name = nameOf(rest);
    const source = rest.replace(BUILD_FOLDER, '');
    this.word = source
      .split('/')
      .map(stemOf)
      .findLast((part) => part !== '' && !part.includes('*'));
    this.spellings = unique([rest, source]).map((spelling) => spelling.split(/\*+/));
  }

  /** Whether it spells `path` from one of `bases` or, without any, from whatever folder. */
  spells(path: string, bases?: readonly string[]): boolean {
    return foldersAbove(path)
      .filter((folder) => !bases || bases.includes(folder))
      .some((folder) =>
        this.spellings.some((parts) => fits(parts, folder === '' ? path : path.slice(folder.length + 1))),
      );
  }
}

function fits(parts: readonly string[], text: string): boolean {
  const [first = '', ...others] = parts;
  const last = others.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let offset = first.length;
  for (const part of others) {
    const found = text.indexOf(part, offset);
    if (found < 0) return false;
    offset = found + part.length;
  }
  return text.slice(offset).endsWith(last);
}

/** `user` for `user.entity.ts`. */
export function stemOf(name: string): string {
  return name.replace(/(?<=.)\..*/s, '');
}

/** Files by the stem of each part of their paths, so that a pattern is tried on few. */
export function indexByWord(paths: readonly string[]): Map<string, string[]> {
  const index = new Map<string, string[]>();
  for (const path of paths) {
    for (const word of new Set(path.split('/').map(stemOf))) getOrCreate(index, word, () => []).push(path);
  }
  return index;
}
