import type { Command } from 'commander';

export function addRouteCommands(program: Command): void {
  void program;
}
