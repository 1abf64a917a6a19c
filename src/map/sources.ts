import picomatch from 'picomatch';
import { cleanPath, folderOf } from '../repo/paths.js';
import type { Tree } from '../repo/tree.js';
import type { Family, Located } from './model.js';

/** A `Source:` entry: a file, a folder, the start of a path followed by `*`, or a glob. */
interface Source {
  /** Every match lies in this folder, or is `path` itself. */
  folder: string;
  path?: string;
  matches: (file: string) => boolean;
}

const MAX_WILDCARDS = 6;

function parseSource(entry: string): Source {
  // A line number or a symbol may follow a file's name.
  const path = cleanPath(entry.replace(/^\/+/, '').replace(/(?<=\.\w+)(?:::?|#)[\w.:-]+$/, ''));
  if (path === undefined) return { folder: '', matches: () => false };
  const literally = (file: string): boolean => path === '' || file === path || file.startsWith(`${path}/`);
  // Brackets and parentheses stay literal: they name the folders of file-based routers.
  const wild = path.search(/[*?{]/);
  if (wild < 0) return { folder: path, path, matches: literally };
  const start = path.slice(0, wild);
  const folder = folderOf(start);
  if (/^\*+$/.test(path.slice(wild))) return { folder, matches: (file) => file.startsWith(start) };
  // Each wildcard multiplies the time that a glob may take to fail.
  if (path.split(/\*+|\{/).length > MAX_WILDCARDS + 1) return { folder, matches: literally };
  const glob = path.replace(/[[\]()!+@]/g, '\\$&');
  const isMatch = picomatch([glob, `${glob}/**`], { dot: true });
  return { folder, matches: (file) => literally(file) || isMatch(file) };
}

/** An entry with no extension that names neither a file nor a folder is the start of a path, where any starts so. */
export function asPrefix(tree: Tree, entry: Located): Located {
  const path = /(?:[/\\]|\.\w+)$/.test(entry.text) ? undefined : sourceOf(entry).path;
  if (!path || tree.has(path) || tree.hasFolder(path)) return entry;
  const prefix = { ...entry, text: `${entry.text}*` };
  return filesOfSource(tree, prefix).length > 0 ? prefix : entry;
}

const parsed = new WeakMap<Located, Source>();

function sourceOf(entry: Located): Source {
  let source = parsed.get(entry);
  if (!source) parsed.set(entry, (source = parseSource(entry.text)));
  return source;
}

/** Whether one `Source:` entry covers a file, which need not exist. */
export function sourceMatches(entry: Located, file: string): boolean {
  return sourceOf(entry).matches(file);
}

/** Tests files against entries of the config, such as `impact.ignore`, which are written like those of `Source:`. */
export function listedIn(entries: readonly string[] = []): (file: string) => boolean {
  const sources = entries.map(parseSource);
  return (file) => sources.some(({ matches }) => matches(file));
}

/** The first of a family's `Source:` entries that covers a file. */
export function sourceCovering({ sources }: Pick<Family, 'sources'>, file: string): Located | undefined {
  return sources.find((entry) => sourceMatches(entry, file));
}

/** The files that a `Source:` entry covers. */
export function filesOfSource(tree: Tree, entry: Located): readonly string[] {
  const { folder, path, matches } = sourceOf(entry);
  return path !== undefined && tree.has(path) ? [path] : tree.list(folder).filter(matches);
}
