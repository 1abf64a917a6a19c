import { type Command } from 'commander';
import { movedBaseline, readBaseline, type Baseline } from '../../impact/baseline.js';
import { baselineJson } from '../../report/json.js';
import { writeInRepository } from '../../support/files.js';
import { count } from '../../support/text.js';
import { requireFilesOnDisk, type Workspace } from '../../workspace/workspace.js';
import { staticCommand, type StaticOptions } from '../define.js';
import { open } from '../open.js';
import { print, printJson, style } from '../output.js';

export interface BaselineOptions extends StaticOptions {
  set?: string | true;
}

export function define(program: Command): void {
  staticCommand(program, {
    usage: 'baseline',
    summary: "say how far HEAD is past the map's maintenance baseline, or move it",
    examples: ['featuremap baseline', 'featuremap baseline --set'],
  })
    .option('--set [rev]', 'move the baseline to this commit (default: HEAD)')
    .action(baseline);
}

async function baseline(options: BaselineOptions): Promise<void> {
  const workspace = await open(options);
  const { set } = options;
  const found = set === undefined ? await readBaseline(workspace) : await move(workspace, set === true ? 'HEAD' : set);
  if (options.format === 'json') return printJson(true, { baseline: found ? baselineJson(found) : null });
  if (!found)
    return print(['The index names no maintenance baseline', '  help: `featuremap baseline --set` puts it at HEAD']);

  const { file, branch, commit, date, ahead, behind } = found;
  const mark = `${branch === null ? '' : `${branch}@`}${commit.slice(0, 12)}${date === null ? '' : ` (${date})`}`;
  const head = options.rev ?? 'HEAD';
  const distance = ahead + behind === 0 ? `${head} is at the baseline` : `${head} is ${count(ahead, 'commit')} past it`;
  print([
    style.plain(
      `${set === undefined ? 'Maintenance baseline:' : `Moved the maintenance baseline in ${file} to`} ${mark}`,
    ),
    style.plain(distance + (behind > 0 ? `, and lacks ${count(behind, 'commit')} of the baseline's` : '')),
    ...(ahead > 0 ? ['  help: `featuremap affected` lists the families to look at'] : []),
  ]);
}

async function move(workspace: Workspace, revision: string): Promise<Baseline> {
  requireFilesOnDisk(workspace, 'baseline --set');
  const moved = await movedBaseline(workspace, revision, new Date());
  writeInRepository(workspace.root, moved.baseline.file, moved.text);
  return moved.baseline;
}
