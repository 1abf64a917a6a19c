import { type Command } from 'commander';
import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { findMapBase } from '../../map/base.js';
import { gatherReport } from '../../report/html/gather.js';
import { renderReport } from '../../report/html/page.js';
import { resultsFolder } from '../../runtime/create.js';
import { RESULTS_FOLDER } from '../../runtime/results-folder.js';
import { UsageError } from '../../support/errors.js';
import { pathWithin, writeAtomically, writeInRepository } from '../../support/files.js';
import type { Workspace } from '../../workspace/workspace.js';
import { BASE_HELP, footprintsOption, type StaticOptions, staticCommand } from '../define.js';
import { open } from '../open.js';
import { print, printJson, style } from '../output.js';

export interface ReportOptions extends StaticOptions {
  output?: string;
  base?: string;
  footprints?: boolean;
}

export function define(program: Command): void {
  staticCommand(program, {
    usage: 'report',
    summary: 'write the map, its coverage and the results of replays as one HTML file',
    examples: ['featuremap report', 'featuremap report --output site/index.html'],
  })
    .option('-o, --output <file>', 'where to write it (default: .featuremap/report.html)')
    .option('--base <rev>', `to show the changed code that is unproven: ${BASE_HELP}`)
    .addOption(footprintsOption())
    .action(report);
}

async function report(options: ReportOptions): Promise<void> {
  const workspace = await open(options);
  const base = await findMapBase(workspace, options.base);
  const page = renderReport(await gatherReport(workspace, base && { base, footprints: options.footprints }));
  const path = options.output === undefined ? defaultPath(workspace) : resolve(options.C ?? '.', options.output);
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UsageError(`${path} is a folder`, 'name a file with --output');
  }
  const inner = pathWithin(workspace.root, path);
  if (inner === undefined) writeAtomically(path, page);
  else writeInRepository(workspace.root, inner, page);

  const file = inner ?? path;
  if (options.format === 'json') printJson(true, { file });
  else print(`Wrote ${style.plain(file)}`);
}

function defaultPath({ root, git }: Workspace): string {
  if (git?.bare) throw new UsageError(`a bare repository has no ${RESULTS_FOLDER} folder`, 'name a file with --output');
  return join(resultsFolder(root), 'report.html');
}
