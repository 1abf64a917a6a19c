import { foldersAbove, inFolder } from '../../repo/paths.js';
import { readSource, type Tree } from '../../repo/tree.js';
import { shellQuote } from '../../support/text.js';

export function uvicornCommand(tree: Tree, entry: string): string {
  const root = foldersAbove(entry).find((folder) => !tree.has(inFolder(folder, '__init__.py'))) ?? '';
  const module = entry
    .slice(root ? root.length + 1 : 0)
    .replace(/(\/__init__)?\.py$/, '')
    .replaceAll('/', '.');
  const text = readSource(tree, entry) ?? '';
  const variable = (/^(app|application)\b[^=\n]*=/m.exec(text) ??
    /^(\w+)[^=\n]*= *(?:\w+\.)?FastAPI\(/m.exec(text))?.[1];
  const factory =
    variable === undefined ? /^def ((?:create|make|build|get)_app(?:lication)?)\(/m.exec(text)?.[1] : undefined;
  const options = `${root && `--app-dir ${shellQuote(root)} `}${factory ? '--factory ' : ''}`;
  return `uvicorn ${options}${shellQuote(`${module}:${variable ?? factory ?? 'app'}`)} --port $PORT`;
}
