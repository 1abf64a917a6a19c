// A server that keeps its data in the checkout is not fresh: a recipe may then pass on what another one left.
import { lstatSync, readdirSync, type Dirent } from 'node:fs';
import { join } from 'node:path';
import { inFolder, nameOf } from '../repo/paths.js';
import { count, printable } from '../support/text.js';
import type { ReplayContext } from './context.js';

const MAX_FOLDERS = 2000;
const MAX_NAMED = 3;
/** Installed, built or hidden. Some frameworks do keep their database in `.data` or `.tmp`. */
const NO_DATA_IN = /^(node_modules|venv|__pycache__|vendor|dist|build|featuremap-.*|\.(?!data$|tmp$).*)$/;
const DATABASE = /\.(db3?|sqlite3?|duckdb|nedb)(-wal)?$|(^|\/)(db|database|data|store)\.jsonl?$/;
const IN_DATA_FOLDER = /(^|\/)\.?(data|db|storage|uploads?)\//;
/** Someone may edit the source while a replay runs, and a log changes no answer. */
const NOT_DATA = /\.([cm]?[jt]sx?|py|go|sql|md|log)$/;

/** Runs `work`, and notes the data files in the checkout that it wrote and that servers therefore share. */
export async function notingLastingData<T>(
  context: ReplayContext,
  { inParallel }: { inParallel: boolean },
  work: () => Promise<T>,
): Promise<T> {
  const { cwd, config } = context;
  const since = Date.now() + 1;
  const result = await work();
  const steps = `${config.server?.before ?? ''}\n${config.server?.after ?? ''}`;
  // A reset cannot keep apart servers that run at the same time.
  const shared = dataWrittenSince(cwd, since).filter((file) => inParallel || !isNamedIn(steps, file));
  if (shared.length > 0) context.report({ kind: 'note', text: noteFor(shared) });
  return result;
}

/** By its own name, or by a folder that it lies in. */
function isNamedIn(commands: string, file: string): boolean {
  const paths = commands.split(/[\s'";&|=<>]+/).map((word) => word.replace(/^\.\/|\/?\*.*$|\/$/g, ''));
  return paths.some((path) => nameOf(path) === nameOf(file) || file.startsWith(`${path}/`));
}

function noteFor(files: readonly string[]): string {
  const rest = files.length > MAX_NAMED ? ` and ${count(files.length - MAX_NAMED, 'more file')}` : '';
  return [
    `The servers may not be fresh: the replay wrote to ${files.slice(0, MAX_NAMED).map(printable).join(', ')}${rest}, which they all share`,
    '  help: point the server at ${FEATUREMAP_STATE} in `server.env`; or reset the data by name in `server.before`, and run one job at a time',
  ].join('\n');
}

/** Asks the disk, since git usually ignores such files. Shallow folders come first. */
function dataWrittenSince(root: string, since: number): string[] {
  const written = new Set<string>();
  const folders = [''];
  for (const folder of folders) {
    for (const entry of entriesOf(join(root, folder))) {
      const path = inFolder(folder, entry.name);
      if (entry.isDirectory()) {
        if (!NO_DATA_IN.test(entry.name) && folders.length < MAX_FOLDERS) folders.push(path);
      } else if (isData(path) && modifiedAt(join(root, path)) > since) written.add(path.replace(/-(wal|shm)$/, ''));
    }
  }
  return [...written].sort();
}

function isData(path: string): boolean {
  return DATABASE.test(path) || (IN_DATA_FOLDER.test(path) && !NOT_DATA.test(path));
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    // Such as a container's volume, which belongs to another user.
    return [];
  }
}

function modifiedAt(file: string): number {
  try {
    return lstatSync(file).mtimeMs;
  } catch {
    return 0;
  }
}
