import type { Command } from 'commander';

export function addContractCommands(program: Command): void {
  void program;
}
