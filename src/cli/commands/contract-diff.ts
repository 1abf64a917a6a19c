import { compareContracts } from '../../contract/compare/contracts.js';
import { loadContract, type Contract } from '../../contract/contract.js';
import { contractDiffText } from '../../report/changes.js';
import { UsageError } from '../../support/errors.js';
import type { StaticOptions } from '../define.js';
import { findNamedFile } from '../named-files.js';
import { print, printJson, style } from '../output.js';

export async function contractDiffCommand(oldName: string, newName: string, options: StaticOptions): Promise<void> {
  const [before, after] = [await openContract(oldName, options), await openContract(newName, options)];
  if (before.operations.length + after.operations.length === 0) {
    throw new UsageError('neither document has any operation', 'name the files that hold `paths`');
  }
  const changes = compareContracts(before, after);
  const ok = !changes.some(({ breaking }) => breaking);
  if (options.format === 'json') printJson(ok, { changes });
  else print(contractDiffText(changes, style));
  if (!ok) process.exitCode = 1;
}

export function openContract(argument: string, options: StaticOptions): Promise<Contract> {
  const { tree, file } = findNamedFile(argument, options);
  return loadContract(tree, file, argument);
}
