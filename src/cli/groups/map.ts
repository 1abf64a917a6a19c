import type { Command } from 'commander';

export function addMapCommands(program: Command): void {
  void program;
}
