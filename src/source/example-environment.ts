import { foldersAbove, inFolder } from '../repo/paths.js';
import { readSource, type Tree } from '../repo/tree.js';

const FILES = ['.env', '.env.defaults', '.env.example', '.env.sample', '.env.template', '.env.dist', 'env-example'];
const ASSIGNMENT = /^(?:export +)?(\w+) *= *(['"]?)([\w./-]*)\2[ \t]*(?:#.*)?\r?$/gm;
const NAMES_A_PATH = /PREFIX|PATH|BASE|ROOT|ROUTE|VERSION|ENDPOINT|API_(V\d|UR[LI])/i;

/** The variables that may be part of a path, from the environment file that is committed nearest to the entry. */
export function examplePaths(tree: Tree, entry: string): [name: string, value: string][] {
  const file = foldersAbove(entry)
    .flatMap((folder) => FILES.map((name) => inFolder(folder, name)))
    .find((path) => tree.has(path));
  const text = file === undefined ? '' : (readSource(tree, file) ?? '');
  return [...text.matchAll(ASSIGNMENT)]
    .map(([, name = '', , value = '']): [string, string] => [name, value])
    .filter(([name]) => NAMES_A_PATH.test(name));
}
