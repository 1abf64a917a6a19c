import type { Workspace } from '../workspace/workspace.js';
import { FRAMEWORKS } from './frameworks/index.js';
import type { Language } from './syntax/summary.js';
import { TextTest } from './modules/text-test.js';

/** A call that may register a route, on whatever object. Like a framework's `mention`, it only orders the reading. */
const REGISTRATION: Record<Language, RegExp> = {
  javascript:
    /\.(get|post|put|patch|delete|all|use|route|register)\s*(<[^(]{0,400}>)?\(\s*['"`]\/|\.openapi\(|\b(app|router)\.(get|post|put|patch|delete|all|use|route|register)\(/i,
  python: /^\s*@[\w.]+\.(get|post|put|patch|delete|head|options|route|api_route|websocket)\(/m,
};

/** Whether files look as if running them could touch a router. */
export function routingText(workspace: Pick<Workspace, 'tree' | 'cache'>, language: Language): TextTest {
  const frameworks = FRAMEWORKS.filter((framework) => framework.language === language);
  return new TextTest(workspace, [REGISTRATION[language], ...frameworks.flatMap(({ mention }) => mention ?? [])]);
}
