import type { Command } from 'commander';

export function addControlCommands(program: Command): void {
  void program;
}

export function isControlVerb(word: string | undefined): boolean {
  void word;
  return false;
}

export function runControlVerb(args: readonly string[]): Promise<void> {
  return Promise.reject(new Error(`unknown verb ${args[0]}`));
}
