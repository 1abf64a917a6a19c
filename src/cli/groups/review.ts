import { InvalidArgumentError, Option, type Command } from 'commander';
import type { CommentFlags } from '../commands/comment.js';
import type { HookFlags } from '../commands/hook.js';
import { rulesOption } from './check.js';
import { BASE_HELP, plainCommand, staticCommand, type CommandSpec } from '../define.js';

function pullRequestNumber(text: string): number {
  if (!/^#?[1-9]\d{0,9}$/.test(text)) throw new InvalidArgumentError('Expected the number of a pull request.');
  return Number(text.replace('#', ''));
}

export function addReviewCommands(program: Command): void {
  staticCommand(program, {
    usage: 'comment',
    summary: 'print the pull-request comment for a change, or post it',
    formats: ['text', 'markdown', 'json'],
    examples: [
      'featuremap comment --base origin/main',
      'featuremap comment --base origin/main --results replay.json --post --pr 12',
      'featuremap comment --from report.json --post',
    ],
  })
    .option('--base <rev>', BASE_HELP)
    .option('--results <files...>', 'include the output of `run --format json`, or of each of its shards')
    .addOption(rulesOption())
    .option('--save <file>', 'also write the report as JSON, for another job to post')
    .addOption(
      new Option('--from <file>', 'take a saved report, and read no repository').conflicts([
        'base',
        'results',
        'rules',
        'rev',
        'staged',
      ]),
    )
    .option('--post', 'keep one comment on the pull request up to date; needs GITHUB_TOKEN')
    .option('--pr <number>', "the pull request (default: the workflow's)", pullRequestNumber)
    .option('--repo <owner/name>', 'the repository (default: GITHUB_REPOSITORY)')
    .option('--key <key>', "tells this comment from other maps' (default: the map's folder)")
    .option('--link-base <url>', 'the address below which files are linked')
    .action(async (flags: CommentFlags) => (await import('../commands/comment.js')).runComment(flags));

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
    .action(async (flags: HookFlags) => (await import('../commands/hook.js')).runInstall(flags));

  hookCommand({
    usage: 'uninstall',
    summary: 'remove what `hook install` added',
    examples: ['featuremap hook uninstall'],
  })
    .addOption(format())
    .action(async (flags: HookFlags) => (await import('../commands/hook.js')).runUninstall(flags));

  choosingMap(
    hookCommand({
      usage: 'pre-push',
      summary: 'what the pre-push hook runs; reads the pushed refs from stdin',
      examples: ['featuremap hook pre-push'],
    }),
  ).action(async (flags: HookFlags) => (await import('../commands/pre-push.js')).runPrePush(flags));
}
