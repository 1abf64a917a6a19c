import { realpathSync } from 'node:fs';
import { requireGit } from '../../workspace/workspace.js';
import { Git } from '../../repo/git.js';
import { installHook, uninstallHook, type HookChange } from '../../review/hook/install.js';
import { HOOKS } from '../../review/hook/script.js';
import { selectionOf, selectionWords } from '../../review/selection.js';
import { UsageError } from '../../support/errors.js';
import { pathWithin, workingFolder } from '../../support/files.js';
import type { StaticOptions } from '../define.js';
import { open } from '../open.js';
import { print, printJson, style } from '../output.js';

export interface HookFlags extends Pick<StaticOptions, 'C' | 'config' | 'map' | 'entry' | 'format'> {
  prePush?: boolean;
}

export async function runInstall(flags: HookFlags): Promise<void> {
  const git = repositoryOf(flags);
  if (git.bare) throw new UsageError(`${git.root} is a bare repository`, 'install the hook in a checkout');
  const workspace = await open(flags);
  const program = [process.execPath, realpathSync(process.argv[1] as string)] as const;
  const command = { program, options: selectionWords(selectionOf(workspace)) };
  const changes = HOOKS.filter((hook) => hook === 'pre-commit' || flags.prePush).map((hook) =>
    installHook(git, hook, command),
  );
  report(git, changes, flags, ({ hook, changed, shared }, file) => {
    const outcome = changed ? `installed the ${hook} hook in ${file}` : `the ${hook} hook in ${file} is up to date`;
    return shared ? `${outcome}; the hook that was there runs first` : outcome;
  });
}

export function runUninstall(flags: HookFlags): void {
  const git = repositoryOf(flags);
  const changes = HOOKS.map((hook) => uninstallHook(git, hook)).filter(({ changed }) => changed);
  if (changes.length === 0 && flags.format === 'text') print('no featuremap hook is installed');
  report(git, changes, flags, ({ hook, shared }, file) =>
    shared ? `removed featuremap from ${file}; the other ${hook} hook stays` : `removed ${file}`,
  );
}

/** Without reading the config, which may be what is broken. */
function repositoryOf(flags: HookFlags): Git {
  const root = workingFolder(flags.C);
  return requireGit({ git: Git.find(root), root }, 'a hook');
}

function report(
  git: Git,
  changes: HookChange[],
  { format }: HookFlags,
  describe: (change: HookChange, file: string) => string,
): void {
  const hooks = changes.map((change) => ({ ...change, file: pathWithin(git.root, change.file) ?? change.file }));
  if (format === 'json') printJson(true, { hooks });
  else print(hooks.map((change) => style.plain(describe(change, change.file))));
}
