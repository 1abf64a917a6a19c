import type { Command } from 'commander';

export function addImpactCommands(program: Command): void {
  void program;
}
