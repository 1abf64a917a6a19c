import type { Citation } from '../map/citation.js';
import { nameOf } from '../repo/paths.js';
import { readSourceIfSmall, type Tree } from '../repo/tree.js';
import { fits } from '../routes/match.js';
import { isRecord } from '../support/collections.js';
import { parseJson } from '../support/json.js';
import { perWorkspace } from '../workspace/derive.js';

/** A package's script, or a target of make or just. */
export interface Task {
  /** A target's may hold `%`, which stands for anything. */
  name: string;
  file: string;
  command: string;
}

const MAKEFILE = /^(?:(?:GNU)?[Mm]akefile(?:\.\w+)?|.*\.mk|\.?[Jj]ustfile|.*\.just)$/;
/** Targets before a colon, a just recipe's parameters among them, and the indented lines below. */
const RULE = /^(?:alias +([\w-]+) *:=|@?([^\s:#=][^:#\n]*?)::?(?!=)).*((?:\n[ \t].*)*)/gm;

/** The tasks of all packages, since prose seldom says which folder a command runs in. */
export const loadTasks = perWorkspace(({ tree }): Record<'script' | 'target', Task[]> => {
  const files = tree.list().filter((file) => !file.includes('node_modules/'));
  return {
    script: files.filter((file) => nameOf(file) === 'package.json').flatMap((file) => scriptsIn(tree, file)),
    target: files.filter((file) => MAKEFILE.test(nameOf(file))).flatMap((file) => targetsIn(tree, file)),
  };
});

export function tasksNamed(tasks: readonly Task[], { text }: Citation): Task[] {
  return tasks.filter(({ name }) => name === text || (name.includes('%') && fits(name.split('%'), text)));
}

function scriptsIn(tree: Tree, file: string): Task[] {
  const manifest = parseJson(readSourceIfSmall(tree, file));
  const scripts = isRecord(manifest) && isRecord(manifest.scripts) ? manifest.scripts : {};
  return Object.entries(scripts).map(([name, command]) => ({ name, file, command: String(command) }));
}

function targetsIn(tree: Tree, file: string): Task[] {
  return [...readSourceIfSmall(tree, file).matchAll(RULE)].flatMap(([, alias, names = '', command = '']) => {
    const words = (alias ?? names).replace(/\$[({][^)}]*[)}]/g, '%').split(/\s+/);
    // A rule for whatever a variable lists would vouch for every name.
    const isOpen = (name: string): boolean => name === '%' && !names.includes('%');
    return words
      .filter((name) => !name.startsWith('.') && !isOpen(name))
      .map((name) => ({ name, file, command: command.trim() }));
  });
}
