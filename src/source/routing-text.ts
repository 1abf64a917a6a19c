import type { Workspace } from '../workspace/workspace.js';
import { frameworksOf } from './frameworks/index.js';
import type { Language } from './languages/language.js';
import { TextScan, TextTest } from './modules/text-test.js';
import type { Link } from './syntax/linkage.js';

/** Whether files look as if running them could touch a router. */
export function routingText(workspace: Pick<Workspace, 'tree' | 'cache'>, language: Language): TextTest {
  return new TextTest(workspace, [
    language.registration,
    ...frameworksOf(language).flatMap(({ mention }) => mention ?? []),
  ]);
}

/** What files may import. */
export function importText(workspace: Pick<Workspace, 'tree' | 'cache'>, language: Language): TextScan<Link[]> {
  const { scanImports = () => [], projectFiles } = language;
  return new TextScan(workspace, ['import scan', ...projectFiles], scanImports);
}
