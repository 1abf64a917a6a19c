import { changedFiles } from '../../repo/changes.js';
import { folderOf, foldersAbove, isBelow, joinPath, nameOf } from '../../repo/paths.js';
import type { Tree } from '../../repo/tree.js';
import { LANGUAGES } from '../../source/languages/index.js';
import { withModules } from '../../source/modules/modules.js';
import { OWN_FOLDER } from '../../source/syntax/mentions.js';
import { wholeRepository, type Workspace } from '../../workspace/workspace.js';
import { isInertByName } from '../file-kinds.js';
import type { WaysIn } from './ways-in.js';

/** What changed outside a project that lies in a subfolder. Paths are from the top of the repository. */
export interface ChangesBeyond {
  paths: string[];
  /** The later version. */
  tree: Tree;
}

export function changesBeyond(before: Workspace, after: Workspace): ChangesBeyond | undefined {
  const [was, tree] = [wholeRepository(before), wholeRepository(after)];
  const paths = was && tree ? changedFiles(was, tree).map(({ path }) => path) : [];
  const outer = paths.filter((path) => !isBelow(path, after.git?.folder ?? ''));
  return tree && outer.length > 0 ? { paths: outer, tree } : undefined;
}

/**
 * Those that may affect the server. We do not follow code out of the project, so once anything leads out, all code
 * there counts. The manifests, lockfiles and settings in the folders above always do.
 */
export async function bearingFromBeyond(
  { paths, tree }: ChangesBeyond,
  ways: WaysIn,
): Promise<{ path: string; why: string }[]> {
  const home = ways.workspace.git?.folder ?? '';
  const patterns = LANGUAGES.flatMap(({ packaging: p }) => (p ? [p.manifests, p.lockfiles, p.buildSettings] : []));
  const isInherited = (path: string): boolean =>
    foldersAbove(home).includes(folderOf(path)) && patterns.some((pattern) => pattern.test(path));
  const leads = [...(await importsLeadingOut(ways, tree, home)), ...textsLeadingOut(ways)];
  const up = '../'.repeat(home.split('/').length);
  return paths.flatMap((path) => {
    if (isInherited(path)) return { path: up + path, why: 'the project lies below it' };
    const lead = leads.find((text) => text.includes(nameOf(path))) ?? (isInertByName(path) ? undefined : leads[0]);
    return lead === undefined ? [] : { path: up + path, why: `${lead} leads out of the project` };
  });
}

function importsLeadingOut({ workspace, graph, programs }: WaysIn, tree: Tree, home: string): Promise<string[]> {
  const files = [...graph.sources, ...programs.flatMap((program) => [...program.files.values()])];
  return withModules({ tree, cache: workspace.cache }, (modules) =>
    files.flatMap(({ path, imports }) =>
      LANGUAGES.filter((language) => language.isSource(path)).flatMap((language) =>
        imports
          .filter(([specifier, { kind }]) => {
            if (kind === 'file') return false;
            return modules.resolver(language).resolve(`${home}/${path}`, specifier).kind === 'file';
          })
          .map(([specifier]) => `the import of ${specifier}`),
      ),
    ),
  );
}

function textsLeadingOut({ namings, commands }: WaysIn): string[] {
  const leavesFrom = (folder: string, text: string): boolean =>
    text.includes('..') && joinPath(folder, text.replace(OWN_FOLDER, '.')) === undefined;
  return [
    ...namings
      .filter(({ from, text }) => typeof from === 'string' && leavesFrom(folderOf(from), text))
      .map(({ text }) => text),
    ...commands.flatMap(({ words }) => [...words].filter((word) => !word.startsWith('/') && leavesFrom('', word))),
  ];
}
