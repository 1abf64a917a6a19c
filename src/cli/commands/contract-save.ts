import type { Command } from 'commander';
import { UsageError } from '../../support/errors.js';
import { requireFilesOnDisk } from '../../workspace/workspace.js';
import { staticCommand, type StaticOptions } from '../define.js';
import { open } from '../open.js';
import { note, print, printJson, style } from '../output.js';

export function define(contract: Command): void {
  staticCommand(contract, {
    usage: 'save [path]',
    needsFilesOnDisk: true,
    summary: 'start the server, and save the OpenAPI document that it serves at this path (default: server.openapi)',
    examples: ['featuremap contract save /openapi.json'],
  }).action(contractSave);
}

async function contractSave(given: string | undefined, options: StaticOptions): Promise<void> {
  const workspace = await open(options);
  requireFilesOnDisk(workspace, 'contract save');
  const { config, configFile } = workspace;
  const path = given ?? config.server?.openapi;
  if (!path?.startsWith('/')) {
    throw new UsageError(
      'contract save needs the path at which the server serves its document',
      `give one such as /openapi.json, or set \`server.openapi\` in ${configFile}`,
    );
  }
  const file = config.openapi ?? `${config.snapshots ?? 'snapshots'}/openapi.json`;
  const changed = await (await import('../../replay/save-document.js')).saveServedDocument(workspace, path, file);
  if (options.format === 'json') return printJson(true, { file, changed });
  print(style.plain(changed ? `wrote ${file}` : `${file} is up to date`));
  if (config.openapi === undefined) note(`to check the map against it, add \`openapi: ${file}\` to ${configFile}`);
}
