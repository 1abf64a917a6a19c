import { languageOf } from '../../source/languages/index.js';
import { withModules } from '../../source/modules/modules.js';
import { mentionsIn, type Mention } from '../../source/syntax/mentions.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { ServerFile } from '../graph/files.js';
import { smallText } from './includes.js';

const MAX_REMEMBERED = 5000;

/** What each file names besides its imports. All answers share one cache entry: one each would slow the hook. */
export async function loadMentions(workspace: Workspace, files: readonly ServerFile[]): Promise<Mention[][]> {
  const { cache, tree } = workspace;
  const known = cache.get<Record<string, Mention[]>>(['mentions']) ?? {};
  const keyOf = (path: string): string => `${tree.hash(path)}${/\.\w+$/.exec(path)?.[0]}`;
  const fresh = new Map<string, Mention[]>();
  const mentions = await withModules(workspace, (modules) =>
    files.map(({ path, imports }) => {
      const [language, key] = [languageOf(path), keyOf(path)];
      const summary = language && !known[key] && modules.summary(path);
      if (summary) {
        const isImport = ({ kind, text }: Mention): boolean =>
          kind === 'module' && imports.some(([specifier]) => specifier === text);
        const inComments = language.loading?.mentionsInComments?.(smallText(tree, path)) ?? [];
        fresh.set(key, [
          ...mentionsIn(summary, language.loading).filter((mention) => !isImport(mention)),
          ...inComments,
        ]);
      }
      return known[key] ?? fresh.get(key) ?? [];
    }),
  );
  if (fresh.size > 0)
    cache.set(['mentions'], Object.fromEntries([...Object.entries(known).slice(-MAX_REMEMBERED), ...fresh]));
  return mentions;
}
