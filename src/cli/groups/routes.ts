import type { Command } from 'commander';
import type { RoutesOptions } from '../commands/routes.js';
import { staticCommand } from '../define.js';

export function addRouteCommands(program: Command): void {
  staticCommand(program, {
    usage: 'routes',
    summary: "list the server's routes, read from its source",
    examples: [
      'featuremap routes',
      'featuremap routes --rev v1.2 --entry src/main.ts',
      "featuremap routes --explain 'GET /pets/{id}'",
    ],
  })
    .option('--explain <route>', 'show the mounts, middleware and handler behind one route')
    .action(async (options: RoutesOptions) => (await import('../commands/routes.js')).routesCommand(options));
}
