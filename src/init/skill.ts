import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, posix } from 'node:path';
import { UsageError } from '../support/errors.js';
import { writeInRepository } from '../support/files.js';

/** Where agents look for a project's skills. The first is the one that most of them share. */
const SKILL_FOLDERS = ['.agents', '.claude', '.cursor', '.codex', '.openhands', '.pi', '.github'].map(
  (name) => `${name}/skills`,
);

export interface SkillInstallation {
  /** From the project's root. */
  folder: string;
  written: string[];
}

/** Copies the skill that the package ships. Without `force`, it writes nothing where a file is there and differs. */
export function installSkill(root: string, { dir, force }: { dir?: string; force?: boolean }): SkillInstallation {
  const source = join(dirname(createRequire(import.meta.url).resolve('featuremap/package.json')), 'skills/featuremap');
  const usual = SKILL_FOLDERS.find((name) => existsSync(join(root, name))) ?? SKILL_FOLDERS[0];
  const folder = posix.join(dir ?? usual ?? '', 'featuremap');
  const files = readdirSync(source, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.md'))
    .sort()
    .map((name) => ({ path: posix.join(folder, name), content: readFileSync(join(source, name)) }));
  const isThere = (path: string): boolean => existsSync(join(root, path));
  const due = files.filter(({ path, content }) => !isThere(path) || !readFileSync(join(root, path)).equals(content));
  const other = due.find(({ path }) => isThere(path));
  if (other && !force)
    throw new UsageError(`${other.path} is there, and differs from this release's`, 'add --force to replace it');
  for (const { path, content } of due) writeInRepository(root, path, content);
  return { folder, written: due.map(({ path }) => path) };
}
