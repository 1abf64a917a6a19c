import { Option, type Command } from 'commander';
import { realpathSync } from 'node:fs';
import type { Git } from '../../repo/git.js';
import { hookJson } from '../../report/json.js';
import { installHook, uninstallHook, type HookChange } from '../../review/hook/install.js';
import { HOOKS } from '../../review/hook/script.js';
import { selectionOf } from '../../review/selection.js';
import { UsageError, badInput } from '../../support/errors.js';
import { pathWithin, workingFolder } from '../../support/files.js';
import { findProject } from '../../workspace/project-root.js';
import { requireGit } from '../../workspace/workspace.js';
import { plainCommand, type CommandSpec, type StaticOptions } from '../define.js';
import { open } from '../open.js';
import { print, printJson, style } from '../output.js';

export interface HookFlags extends Pick<StaticOptions, 'C' | 'config' | 'map' | 'entry' | 'format'> {
  prePush?: boolean;
}

export function define(program: Command): void {
  const hook = plainCommand(program, {
    usage: 'hook',
    summary: 'check each commit, and replay before a push',
    examples: ['featuremap hook install'],
  });
  const hookCommand = (spec: CommandSpec): Command =>
    plainCommand(hook, spec).option('-C <dir>', 'work in this checkout');
  const choosingMap = (command: Command): Command =>
    command
      .option('--config <file>', 'use this config instead of featuremap.yaml')
      .option('--map <dir>', 'the map folder, from the repository root')
      .option('--entry <path>', "the server's entry, from the repository root");
  const format = (): Option =>
    new Option('--format <format>', 'how to print the result').choices(['text', 'json']).default('text');

  choosingMap(
    hookCommand({
      usage: 'install',
      summary: 'add the pre-commit hook; an existing hook keeps running',
      examples: ['featuremap hook install', 'featuremap hook install --pre-push'],
    }),
  )
    .option('--pre-push', 'also replay the affected families before each push')
    .addOption(format())
    .action(runInstall);

  hookCommand({
    usage: 'uninstall',
    summary: 'remove what `hook install` added',
    examples: ['featuremap hook uninstall'],
  })
    .addOption(format())
    .action(runUninstall);

  choosingMap(
    hookCommand({
      usage: 'pre-push',
      summary: 'what the pre-push hook runs; reads the pushed refs from stdin',
      examples: ['featuremap hook pre-push'],
    }),
  ).action(async (flags: HookFlags) => (await import('./hook-pre-push.js')).runPrePush(flags));
}

async function runInstall(flags: HookFlags): Promise<void> {
  const git = repositoryOf(flags);
  if (git.bare) throw new UsageError(`${git.root} is a bare repository`, 'install the hook in a checkout');
  const workspace = await open(flags);
  const program = [process.execPath, realpathSync(process.argv[1] as string)] as const;
  const command = { program, selection: selectionOf(workspace) };
  const changes = HOOKS.filter((hook) => hook === 'pre-commit' || flags.prePush).map((hook) =>
    installHook(git, hook, command),
  );
  report(git, changes, flags, ({ hook, changed, shared }, file) => {
    const outcome = changed ? `installed the ${hook} hook in ${file}` : `the ${hook} hook in ${file} is up to date`;
    return shared ? `${outcome}; the hook that was there runs first` : outcome;
  });
  // Now, so that no commit has to wait. What cannot be read is the hook's to report.
  await (await import('../../review/hook/reach.js')).readAhead(workspace).catch(badInput);
}

function runUninstall(flags: HookFlags): void {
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
  return requireGit({ git: findProject(root, flags.config), root }, 'a hook');
}

function report(
  git: Git,
  changes: HookChange[],
  { format }: HookFlags,
  describe: (change: HookChange, file: string) => string,
): void {
  const hooks = changes.map((change) => ({ ...change, file: pathWithin(git.top, change.file) ?? change.file }));
  if (format === 'json') printJson(true, { hooks: hooks.map(hookJson) });
  else print(hooks.map((change) => style.plain(describe(change, change.file))));
}
