import { type Command } from 'commander';
import { writeRouteSnapshot } from '../../project/snapshot.js';
import { loadRoutes } from '../../source/load-routes.js';
import { count } from '../../support/text.js';
import { type StaticOptions, staticCommand } from '../define.js';
import { open } from '../open.js';
import { note, print, printJson, style } from '../output.js';

export function define(program: Command): void {
  staticCommand(program, {
    usage: 'snapshot',
    needsFilesOnDisk: true,
    summary: 'write the route table to snapshots/routes.json',
    examples: ['featuremap snapshot'],
  }).action(runSnapshot);
}

async function runSnapshot(flags: StaticOptions): Promise<void> {
  const workspace = await open(flags);
  const { routes, unresolved } = await loadRoutes(workspace);
  const { file, changed } = writeRouteSnapshot(workspace, routes);
  if (flags.format === 'json')
    return printJson(true, { file, changed, routes: routes.length, unresolved: unresolved.length });
  const size = count(routes.length, 'route');
  print(style.plain(changed ? `wrote ${size} to ${file}` : `${file} is up to date (${size})`));
  if (unresolved.length > 0) {
    note(`${count(unresolved.length, 'registration')} could not be worked out; \`featuremap routes\` says where`);
  }
}
