import type { Command } from 'commander';

export function addReportCommands(program: Command): void {
  void program;
}
