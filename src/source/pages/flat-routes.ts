import picomatch from 'picomatch';
import { folderOf } from '../../repo/paths.js';
import type { Tree } from '../../repo/tree.js';
import { withoutExtension } from './segments.js';

export interface FlatRoute {
  file: string;
  /** As React Router spells it. Absent for a layout that adds no address. */
  path?: string;
  /** The files of the routes that it is nested in. */
  parents: string[];
}

const EXTENSIONS = ['tsx', 'ts', 'jsx', 'js', 'mdx', 'md'];
/** Up to a dot or slash that is not escaped by brackets. */
const SEGMENT = /(?:\[[^\]]*\]|[^./[])+/g;

/**
 * The routes that the files in `folder` name, by the convention of Remix and of `flatRoutes()`. A folder whose name
 * ends in `+` stands for a dot, as with remix-flat-routes.
 */
export function flatRoutes(tree: Tree, folder: string, ignored: readonly string[]): FlatRoute[] {
  const isIgnored = picomatch(['**/.*', ...ignored.filter(Boolean)]);
  const routes = tree.list(folder).flatMap((file) => {
    const name = withoutExtension(file.slice(folder.length + 1), EXTENSIONS)
      ?.replace(/\+\/(?:route|_layout)$/, '')
      .replace(/\+\/index$/, '._index')
      .replaceAll('+/', '.');
    const id = name?.replace(/^([^/]+)\/(?:route|index)$/, '$1');
    return id === undefined || id.includes('/') || isIgnored(file.slice(folderOf(folder).length + 1))
      ? []
      : { id, file };
  });
  return routes.map(({ id, file }) => {
    const names = id.match(SEGMENT) ?? [];
    const isLayout = names.at(-1)?.startsWith('_') && names.at(-1) !== '_index';
    const path = names.flatMap((name) => (name.startsWith('_') ? [] : spell(name))).join('/');
    const parents = routes.filter((other) => id.startsWith(`${other.id}.`)).map((other) => other.file);
    return { file, parents, ...(!(isLayout && path === '') && { path }) };
  });
}

function spell(name: string): string {
  return name
    .replace(/_$/, '')
    .replace(/^\((.*)\)$/, '$1?')
    .replace(/^\$$/, '*')
    .replace(/^\$/, ':')
    .replace(/\[([^\]]*)\]/g, '$1');
}
