import { Option, type Command } from 'commander';
import { resolve } from 'node:path';
import { installSkill } from '../../init/skill.js';
import { UsageError } from '../../support/errors.js';
import { pathWithin, workingFolder } from '../../support/files.js';
import { openWorkspace } from '../../workspace/workspace.js';
import { plainCommand, type StaticOptions } from '../define.js';
import { print, printJson, style } from '../output.js';

interface InstallOptions extends Pick<StaticOptions, 'C' | 'format'> {
  dir?: string;
  force?: boolean;
}

export function define(program: Command): void {
  const examples: [string, ...string[]] = ['featuremap skill install', 'featuremap skill install --dir .claude/skills'];
  const skill = plainCommand(program, { usage: 'skill', summary: 'teach a coding agent to keep the map', examples });
  plainCommand(skill, { usage: 'install', summary: "copy the skill into the project's skills folder", examples })
    .option('--dir <folder>', 'the skills folder (default: the one that is there, or else .agents/skills)')
    .option('--force', 'replace files that differ')
    .option('-C <dir>', 'work in this checkout or folder')
    .addOption(new Option('--format <format>', 'how to print the result').choices(['text', 'json']).default('text'))
    .action(install);
}

async function install({ C, format, dir, force }: InstallOptions): Promise<void> {
  const { root } = await openWorkspace({ cwd: C });
  const inner = dir && pathWithin(root, resolve(workingFolder(C), dir));
  if (dir && inner === undefined) throw new UsageError(`${dir} is outside the project`, 'name a folder inside it');
  const { folder, written } = installSkill(root, { dir: inner, force });
  if (format === 'json') printJson(true, { folder, written });
  else
    print(
      style.plain(written.length > 0 ? `Installed the skill in ${folder}.` : `The skill in ${folder} is up to date.`),
    );
}
