import { type Command } from 'commander';
import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { findOwners, type FileOwners, type Owner } from '../../impact/owners.js';
import { requireMapBase } from '../../map/base.js';
import { changedFiles } from '../../repo/changes.js';
import { cleanPath } from '../../repo/paths.js';
import { ownersJson } from '../../report/json.js';
import { columns } from '../../report/terminal.js';
import { unique } from '../../support/collections.js';
import { UsageError } from '../../support/errors.js';
import { pathWithin, realLocation } from '../../support/files.js';
import { count } from '../../support/text.js';
import type { Workspace } from '../../workspace/workspace.js';
import { BASE_HELP, staticCommand, type StaticOptions } from '../define.js';
import { open } from '../open.js';
import { note, print, printJson, style } from '../output.js';

export interface OwnersOptions extends StaticOptions {
  base?: string;
}

const WORDING: Record<Owner['by'], string> = {
  map: 'the file of',
  source: 'Source:',
  handler: 'handles',
  inferred: 'inferred:',
  reference: 'used:',
};

export function define(program: Command): void {
  staticCommand(program, {
    usage: 'owners [paths...]',
    summary: 'say which families own these files, or those that a change touches',
    examples: ['featuremap owners src/pets/routes.ts src/lib', 'featuremap owners --base origin/main'],
  })
    .option('--base <rev>', BASE_HELP)
    .action(owners);
}

async function owners(given: string[], options: OwnersOptions): Promise<void> {
  if (given.length > 0 && options.base !== undefined)
    throw new UsageError('paths and --base both choose the files', 'pass one of them');
  const workspace = await open(options);
  const base = given.length === 0 ? await requireMapBase(workspace, options.base) : undefined;
  const paths = base
    ? changedFiles(base.workspace.tree, workspace.tree).map(({ path }) => path)
    : unique(given.flatMap((path) => filesNamed(workspace, path, realpathSync(options.C ?? '.'))));
  const result = await findOwners(workspace, paths, base?.workspace);
  if (options.format === 'json') return printJson(true, ownersJson(result));

  if (base && paths.length === 0) return print(style.plain(`No file has changed since ${base.label}`));
  print(result.files.flatMap(fileLines));
  if (result.unowned.length === 0) return;
  print([
    '',
    style.yellow(`${count(result.unowned.length, 'server file')} that no family owns:`),
    ...result.unowned.map((path) => `  ${style.plain(path)}`),
    "  help: list each under a family's Source:",
  ]);
}

/** A path from the working directory or, failing that, from the root. A folder stands for its files. */
function filesNamed({ root, tree, git }: Workspace, given: string, cwd: string): readonly string[] {
  const absolute = resolve(cwd, given.replaceAll('\\', '/'));
  const fromHere = git?.bare ? undefined : (pathWithin(root, absolute) ?? pathWithin(root, realLocation(absolute)));
  const candidates = [fromHere, cleanPath(given)].filter((path) => path !== undefined);
  const [first] = candidates;
  if (first === undefined) throw new UsageError(`${given} is outside the repository`, `give a path below ${root}`);
  const found = candidates.find((path) => tree.has(path) || tree.hasFolder(path));
  if (found === undefined) note(`there is no file ${first}; only Source: can say who would own it`);
  return found === undefined || tree.has(found) ? [found ?? first] : tree.list(found);
}

function fileLines({ path, owners: all, global }: FileOwners): string[] {
  const rows = all.map(({ family, by, detail }) => [
    `  ${style.bold(family)}`,
    style.plain(`${WORDING[by]} ${detail}`),
  ]);
  if (global !== undefined) rows.push([`  ${style.dim('all')}`, style.plain(global)]);
  return [style.plain(path), ...(rows.length > 0 ? columns(rows) : [style.dim('  no family')])];
}
