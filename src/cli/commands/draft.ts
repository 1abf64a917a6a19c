import type { Command } from 'commander';
import { resolve } from 'node:path';
import { draft } from '../../draft/run/draft.js';
import { draftJson, renderDraft } from '../../report/draft.js';
import { staticCommand, type StaticOptions } from '../define.js';
import { open } from '../open.js';
import { variable, wholeNumber } from '../option-values.js';
import { note, print, printJson, style } from '../output.js';
import { untilStopped } from '../until-stopped.js';

interface DraftFlags extends StaticOptions {
  try?: boolean;
  from?: string | true;
  dryRun?: boolean;
  jobs?: number;
  var?: Record<string, string>;
}

export function define(program: Command): void {
  staticCommand(program, {
    usage: 'draft [families...]',
    needsFilesOnDisk: true,
    summary: 'write real requests into the recipes that are `blocked: draft`',
    examples: ['featuremap draft --try', 'featuremap draft F03 --dry-run', 'featuremap draft --from session.har --try'],
  })
    .option('--try', 'replay them on fresh servers; those that hold get assertions, and are unblocked')
    .option('--from [file]', 'draft from a HAR file or, without one, from the calls of the open run')
    .option('--dry-run', 'print the changes and write nothing')
    .option('-j, --jobs <n>', 'with --try: families at a time', wholeNumber)
    .option('--var <name=value>', 'with --try: set a variable for recipes and the config (repeatable)', variable)
    .action(runDraft);
}

async function runDraft(families: string[], flags: DraftFlags): Promise<void> {
  const workspace = await open(flags);
  const { dryRun = false, jobs } = flags;
  const from = typeof flags.from === 'string' ? resolve(flags.C ?? '.', flags.from) : flags.from;
  const work = async (signal?: AbortSignal): Promise<void> => {
    const options = { families, try: flags.try, from, dryRun, jobs, variables: flags.var, signal, onProgress: note };
    const result = await draft(workspace, options);
    if (flags.format === 'json') printJson(true, draftJson(result));
    else print(renderDraft(result, { dryRun, tried: flags.try ?? false }, style));
  };
  await (flags.try ? untilStopped(work) : work());
}
