import type { ShellBlock } from '../map/model.js';
import { readText } from '../repo/tree.js';
import { UsageError } from '../support/errors.js';
import type { Workspace } from '../workspace/workspace.js';

/** The script that runs before each family's preconditions. Its variables and functions reach every recipe. */
export interface SharedScript {
  file: string;
  code: string;
}

export function sharedScriptOf({ config, configFile, tree }: Workspace): SharedScript | undefined {
  const file = config.recipes?.shared;
  if (file === undefined) return undefined;
  const code = readText(tree, file);
  if (code !== undefined) return { file, code };
  throw new UsageError(`${file} does not exist`, `create it, or correct \`recipes.shared\` in ${configFile}`);
}

export function blocksOf({ code }: SharedScript): ShellBlock[] {
  return [{ code, line: 1, indent: 0 }];
}
