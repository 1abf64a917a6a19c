import type { ShellBlock } from '../map/model.js';
import { userEnvironment, withScratch, type ReplayContext } from './context.js';
import { runBash } from './shell.js';

const PROBE_SECONDS = 60;
/** Prints the version where `-e` lets a false `[[ ]]` by. */
const PROBE = '[[ a = b ]]; echo "bash $BASH_VERSION"';

/** Why this bash cannot be trusted with a script, if it cannot. */
export type BashLimit = (file: string, blocks: readonly ShellBlock[]) => string | undefined;

/** Tries the bash on PATH. The one that macOS ships is 3.2. */
export async function bashLimit(setting: Pick<ReplayContext, 'cwd' | 'variables' | 'signal'>): Promise<BashLimit> {
  const shell = { ...setting, env: userEnvironment(setting.variables), timeoutSeconds: PROBE_SECONDS };
  const { output } = await withScratch((folder) => runBash(['-ec', PROBE], { ...shell, folder }));
  const bash = /^bash \d+\.\d+/m.exec(output)?.[0];
  if (bash === undefined) return () => undefined;
  const { checkThatOldBashMisses } = await import('../recipes/statements.js');
  return (file, blocks) => {
    const line = checkThatOldBashMisses(blocks);
    if (line === undefined) return undefined;
    const cure = 'put bash 4.1 or later first on PATH (`brew install bash`), or end that command with `|| false`';
    return `${bash} would go on after a failure at ${file}:${line}: ${cure}`;
  };
}
