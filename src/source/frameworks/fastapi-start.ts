import { foldersAbove, inFolder } from '../../repo/paths.js';
import type { Tree } from '../../repo/tree.js';
import { shellQuote } from '../../support/text.js';

export function uvicornCommand(tree: Tree, entry: string): string {
  const root = foldersAbove(entry).find((folder) => !tree.has(inFolder(folder, '__init__.py'))) ?? '';
  const module = entry
    .slice(root ? root.length + 1 : 0)
    .replace(/(\/__init__)?\.py$/, '')
    .replaceAll('/', '.');
  return `uvicorn ${root && `--app-dir ${shellQuote(root)} `}${shellQuote(`${module}:app`)} --port $PORT`;
}
