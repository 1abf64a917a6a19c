import { type Command } from 'commander';
import { compareContracts } from '../../contract/compare/contracts.js';
import { loadContract, type Contract } from '../../contract/contract.js';
import { contractDiffText } from '../../report/changes.js';
import { contractChangeJson } from '../../report/json.js';
import { UsageError } from '../../support/errors.js';
import { staticCommand, type StaticOptions } from '../define.js';
import { findNamedFile } from '../named-files.js';
import { print, printJson, style } from '../output.js';

export function define(contract: Command): void {
  staticCommand(contract, {
    usage: 'diff <old> <new>',
    summary: 'list the changes between two OpenAPI documents, each a file or REV:path; exit 1 if one is breaking',
    examples: ['featuremap contract diff old.yaml new.yaml', 'featuremap contract diff main:openapi.json openapi.json'],
  }).action(contractDiffCommand);
}

async function contractDiffCommand(oldName: string, newName: string, options: StaticOptions): Promise<void> {
  const [before, after] = [await openContract(oldName, options), await openContract(newName, options)];
  if ([before, after].every(({ operations, webhooks }) => operations.length === 0 && !webhooks?.size)) {
    throw new UsageError('neither document has any operation', 'name the files that hold `paths`');
  }
  const changes = compareContracts(before, after);
  const ok = !changes.some(({ breaking }) => breaking);
  if (options.format === 'json') printJson(ok, { changes: changes.map(contractChangeJson) });
  else print(contractDiffText(changes, style));
  if (!ok) process.exitCode = 1;
}

export function openContract(argument: string, options: StaticOptions): Promise<Contract> {
  const { tree, file } = findNamedFile(argument, options);
  return loadContract(tree, file, argument);
}
