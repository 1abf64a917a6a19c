import type { Command } from 'commander';
import { plainCommand } from '../define.js';
import * as diff from './contract-diff.js';
import * as parity from './contract-parity.js';
import * as save from './contract-save.js';

export function define(program: Command): void {
  const contract = plainCommand(program, {
    usage: 'contract',
    summary: 'compare and save OpenAPI documents',
    examples: ['featuremap contract diff main:openapi.json openapi.json'],
  });
  diff.define(contract);
  parity.define(contract);
  save.define(contract);
}
