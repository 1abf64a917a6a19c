import { type Command } from 'commander';
import { proposeHeaders } from '../../init/propose-headers.js';
import { renderDiff, unifiedDiff } from '../../report/findings-diff.js';
import { writeInRepository } from '../../support/files.js';
import { count } from '../../support/text.js';
import { requireFilesOnDisk } from '../../workspace/workspace.js';
import { staticCommand, type StaticOptions } from '../define.js';
import { open } from '../open.js';
import { note, print, printJson, style } from '../output.js';

export interface HeadersOptions extends StaticOptions {
  write?: boolean;
}

export function define(program: Command): void {
  staticCommand(program, {
    usage: 'headers [families...]',
    summary: 'propose `Source:` and `Routes:` lines from what the families cite, as a diff',
    examples: ['featuremap headers', 'featuremap headers notes --write'],
  })
    .option('--write', 'add the lines to the files')
    .action(headers);
}

async function headers(ids: string[], options: HeadersOptions): Promise<void> {
  const workspace = await open(options);
  if (options.write) requireFilesOnDisk(workspace, 'headers --write');
  const proposals = await proposeHeaders(workspace, ids);
  if (options.write) for (const { file, after } of proposals) writeInRepository(workspace.root, file, after);
  if (options.format === 'json') {
    const families = proposals.map((proposal) => {
      const { family: id, file, sources = null, routes = null } = proposal;
      return { id, file, sources, routes, diff: unifiedDiff(proposal) };
    });
    return printJson(true, { written: options.write ?? false, families });
  }
  print(proposals.flatMap((proposal) => renderDiff(proposal, style)));
  const size = count(proposals.length, 'family', 'families');
  if (proposals.length === 0)
    note('nothing to propose: the families have their lines, or cite nothing of the repository');
  else note(options.write ? `added lines to ${size}` : `proposed lines for ${size}; --write adds them`);
}
