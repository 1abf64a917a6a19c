// How a package's own scripts build and start its server.
import { inFolder } from '../../../repo/paths.js';
import { readSource, type Tree } from '../../../repo/tree.js';
import { isRecord } from '../../../support/collections.js';
import { shellQuote } from '../../../support/text.js';

/** In the order in which they are preferred. Any other script counts only where it names the entry. */
const USUAL_SCRIPTS = ['start:prod', 'start', 'serve'];
/** These do not stay as one process that a replay can end, or start more than the server. */
const UNFIT = /\b(nodemon|pm2|forever|concurrently|watch|inspect|dev|ts-node-dev|docker|jest|vitest|mocha)\b|\s-w\b/;
const BUILT = /(^|[\s/=])(\.\/)?(dist|build|out|lib|\.output|\.next)\//;

export function launchCommands(tree: Tree, folder: string, entry: string): { build?: string; start?: string } {
  const { scripts, dependencies, devDependencies } = manifestIn(tree, folder);
  const own = folder === '' ? entry : entry.slice(folder.length + 1);
  // Without its extension, and without the folder that a build replaces.
  const stem = own.replace(/^src\//, '').replace(/\.[cm]?[jt]sx?$/, '');
  const commands = Object.entries(isRecord(scripts) ? scripts : {}).map(([name, text]) => ({
    name,
    text: String(text),
  }));
  const has = (wanted: string): boolean => commands.some(({ name }) => name === wanted);
  const namesEntry = (text: string): boolean =>
    text.split(/\s+/).some((word) => `/${word.replace(/\.[cm]?[jt]sx?$/, '')}`.endsWith(`/${stem}`));
  const fit = commands.filter(({ text }) => !UNFIT.test(text));
  const usual = USUAL_SCRIPTS.flatMap((wanted) => fit.filter(({ name }) => name === wanted));
  const chosen =
    [...usual, ...fit].find(
      ({ text }) => namesEntry(text) && !/build|bundle|compile|lint|tsc\b|tsup/.test(text.split(' ')[0] ?? ''),
    ) ?? usual[0];

  if (!chosen) {
    if (!tree.has(entry)) return {};
    if (!/\.[cm]?tsx?$/.test(entry)) return { start: `node ${shellQuote(own)}` };
    const installed = {
      ...(isRecord(dependencies) && dependencies),
      ...(isRecord(devDependencies) && devDependencies),
    };
    const runner = ['tsx', 'ts-node'].find((name) => name in installed);
    return { start: runner && `npx --no-install ${runner} ${shellQuote(own)}` };
  }
  const { name, text } = chosen;
  const runsSource = text.includes(own) && tree.has(entry) && !BUILT.test(text.replace(own, ''));
  const needsBuild = has('build') && !runsSource && (BUILT.test(text) || !/\.[cm]?js$/.test(entry));
  // npm adds a process and a fifth of a second to each start, and would look for an update in each new HOME.
  const isPlain = /^(\w+=\S* )*node [^&|;$]+$/.test(text) && !has(`pre${name}`);
  return {
    build: needsBuild ? 'npm run build' : undefined,
    start: isPlain ? text : `npm run --silent --no-update-notifier ${shellQuote(name)}`,
  };
}

function manifestIn(tree: Tree, folder: string): Record<string, unknown> {
  try {
    const manifest: unknown = JSON.parse(readSource(tree, inFolder(folder, 'package.json')) ?? '{}');
    return isRecord(manifest) ? manifest : {};
  } catch {
    return {};
  }
}
