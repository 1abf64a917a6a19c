import { Option, type Command } from 'commander';
import { check, type CheckOptions, type CheckResult } from '../../check/check.js';
import type { Rule } from '../../lint/rule.js';
import { findMapBase } from '../../map/base.js';
import { checkJson, findingJson } from '../../report/findings-json.js';
import { renderCheck, renderOutcome } from '../../report/findings.js';
import { palette } from '../../report/terminal.js';
import { UsageError } from '../../support/errors.js';
import { count, printable } from '../../support/text.js';
import type { Workspace } from '../../workspace/workspace.js';
import { customRules, type RuleFlags } from '../custom-rules.js';
import { BASE_HELP, footprintsOption, rulesOption, staticCommand, type StaticOptions } from '../define.js';
import { open } from '../open.js';
import { note, print, printJson, style } from '../output.js';

export interface CheckFlags extends StaticOptions<'text' | 'json' | 'github' | 'sarif'>, RuleFlags {
  base?: string;
  new?: boolean;
  fix?: boolean;
  dryRun?: boolean;
  accept?: boolean;
  all?: boolean;
  hook?: boolean;
  footprints?: boolean;
}

type Options = CheckOptions & { rules: Rule[] };

export function define(program: Command): void {
  staticCommand(program, {
    usage: 'check',
    summary: 'check the map against itself and the server',
    formats: ['text', 'json', 'github', 'sarif'],
    examples: [
      'featuremap check',
      'featuremap check --staged --new',
      'featuremap check --base origin/main --new --format github',
      'featuremap check --fix --dry-run',
    ],
  })
    .option('--base <rev>', BASE_HELP)
    .option('--new', 'report only what the base lacks')
    .option('--fix', 'mend the findings that have one right answer')
    .option('--dry-run', 'with --fix: show the diff and write nothing')
    .addOption(
      new Option('--accept', "record today's findings, so that only later ones fail").conflicts(['fix', 'new']),
    )
    .addOption(
      new Option('--hook', 'with --staged --new: on success, print only the touched families').conflicts([
        'base',
        'rev',
        'fix',
        'dryRun',
        'accept',
      ]),
    )
    .addOption(footprintsOption())
    .addOption(rulesOption())
    .option('--all', 'show every finding in full, however many there are')
    .action(runCheck);
}

async function runCheck(flags: CheckFlags): Promise<void> {
  if (flags.dryRun && !flags.fix) throw new UsageError('--dry-run goes with --fix', 'pass --fix --dry-run');
  if (flags.hook) return (await import('./check-hook.js')).runCommitCheck(flags);
  const workspace = await open(flags);
  const base = await findMapBase(workspace, flags.base);
  const options = { base, onlyNew: flags.new, rules: await customRules(flags) };
  if (flags.accept) return runAccept(workspace, options, flags);
  if (flags.fix) return runFix(workspace, options, flags);
  return report(await check(workspace, options), workspace, options, flags);
}

async function runAccept(workspace: Workspace, options: Options, flags: CheckFlags): Promise<void> {
  const { acceptFindings } = await import('../../check/accept.js');
  const { file, accepted } = await acceptFindings(workspace, options);
  tell(flags, [style.plain(`accepted ${count(accepted.length, 'finding')} in ${file}; commit it`)]);
  const after = await open(flags);
  await report(await check(after, options), after, options, flags, { wrote: file });
}

async function runFix(workspace: Workspace, options: Options, flags: CheckFlags): Promise<void> {
  const { fix } = await import('../../check/fix.js');
  const { renderDiff, unifiedDiff } = await import('../../report/findings-diff.js');
  const { files, fixed, result, tree } = await fix(workspace, { ...options, dryRun: flags.dryRun });
  const outcome = `${count(fixed.length, 'finding')} in ${count(files.length, 'file')}`;
  if (files.length === 0) tell(flags, ['nothing to fix']);
  else if (flags.dryRun) tell(flags, [...files.flatMap((file) => renderDiff(file, style)), '', `would fix ${outcome}`]);
  else tell(flags, [`fixed ${outcome}`, ...files.map(({ file }) => style.plain(`  ${file}`))]);
  await report(result, { ...workspace, tree }, options, flags, {
    fixed: fixed.map(findingJson),
    changes: files.map((file) => ({ file: file.file, diff: unifiedDiff(file) })),
  });
}

/** What was done to files is part of the text result, and a remark beside the formats that programs read. */
function tell({ format }: CheckFlags, lines: string[]): void {
  if (format === 'text') print(lines);
  else if (format !== 'json') process.stderr.write(`${lines.join('\n')}\n`);
}

async function report(
  result: CheckResult,
  { tree, git }: Workspace,
  { rules }: Options,
  { format, all }: CheckFlags,
  extraJson: object = {},
): Promise<void> {
  process.exitCode = result.ok ? 0 : 1;
  if (format === 'text') return print(renderCheck(result, tree, style, { all }));
  if (format === 'json') return printJson(result.ok, { ...checkJson(result), ...extraJson });
  if (format === 'github') {
    const { githubAnnotations } = await import('../../report/github.js');
    print(githubAnnotations(result.findings, git?.folder));
    return note(renderOutcome(result, palette(false)).join('\n'));
  }
  const { sarifLog } = await import('../../report/sarif.js');
  const { builtinRules } = await import('../../../rules/index.js');
  print(printable(JSON.stringify(sarifLog(result, [...builtinRules, ...rules], git?.folder), null, 2)));
}
