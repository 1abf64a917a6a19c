import { Option, type Command } from 'commander';
import { readFileSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { addVerdict } from '../../replay/outside.js';
import { STATUSES, type Status } from '../../replay/results.js';
import { refuseOversize } from '../../repo/tree.js';
import { resultLine } from '../../report/run.js';
import { UsageError } from '../../support/errors.js';
import { requireFilesOnDisk } from '../../workspace/workspace.js';
import { staticCommand, type StaticOptions } from '../define.js';
import { locateNamed } from '../named-files.js';
import { open } from '../open.js';
import { print, style } from '../output.js';
import { printRun } from '../run-output.js';

export interface ResultsAddOptions extends StaticOptions {
  status: Status;
  note?: string;
  evidence?: string[];
  commit?: string;
}

export function define(results: Command): void {
  staticCommand(results, {
    usage: 'add <ids...>',
    needsFilesOnDisk: true,
    summary: 'record a verdict that was reached outside `run`, on IDs or whole families',
    examples: ["featuremap results add note-add --status pass --note 'Tried in Firefox' --evidence after.png"],
  })
    .addOption(new Option('--status <status>', 'the verdict').choices(STATUSES).makeOptionMandatory())
    .option('--note <text>', 'what was done and seen')
    .option(
      '--file, --evidence <file>',
      'keep a copy of this file with it (repeatable)',
      (file, earlier: string[] = []) => [...earlier, file],
    )
    .option('--commit <rev>', 'the commit that was tried (default: the files on disk)')
    .action(add);
}

async function add(names: string[], options: ResultsAddOptions): Promise<void> {
  const workspace = await open(options);
  requireFilesOnDisk(workspace, 'results add');
  const { status, note, commit } = options;
  const evidence = (options.evidence ?? []).map((name) => ({
    name: basename(name),
    content: readEvidence(name, options),
  }));
  const run = await addVerdict(workspace, { names, status, note, evidence, commit });
  if (options.format === 'json') printRun(run, 'json');
  else print(run.results.map((result) => resultLine(result, style)));
  // The verdict is recorded, whatever it is.
  process.exitCode = 0;
}

function readEvidence(name: string, options: ResultsAddOptions): Uint8Array {
  const location = locateNamed(name, options);
  const stats = statSync(location, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new UsageError(`there is no file ${name}`, 'name each file of the evidence by itself');
  refuseOversize(name, stats.size);
  return readFileSync(location);
}
