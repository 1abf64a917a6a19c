import type { Command } from 'commander';
import type { ReportOptions } from '../commands/report.js';
import { staticCommand } from '../define.js';

export function addReportCommands(program: Command): void {
  staticCommand(program, {
    usage: 'report',
    summary: 'write the map, its coverage and the results of replays as one HTML file',
    examples: ['featuremap report', 'featuremap report --output site/index.html'],
  })
    .option('-o, --output <file>', 'where to write it (default: .featuremap/report.html)')
    .action(async (options: ReportOptions) => (await import('../commands/report.js')).report(options));
}
