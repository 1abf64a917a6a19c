import { folderOf, foldersAbove, inFolder, nameOf } from '../repo/paths.js';
import { readSource } from '../repo/tree.js';
import { compareText, groupBy, unique } from '../support/collections.js';
import { UsageError } from '../support/errors.js';
import { formatPlace } from '../support/position.js';
import type { Workspace } from '../workspace/workspace.js';
import { extractFrom, type Extraction } from './extract.js';
import type { Server } from './find-servers.js';
import { frameworkNamed, FRAMEWORKS } from './frameworks/index.js';
import { languageOf } from './languages/index.js';
import type { Language } from './languages/language.js';
import { isGenerated } from './modules/summaries.js';
import { TextTest } from './modules/text-test.js';

const NOT_SOURCE =
  /(^|\/)(node_modules|vendor|dist|build|\.[^/]+|tests?|__tests__|__mocks__|e2e|fixtures?|specs?)\/|[._-](test|spec|e2e-spec|min)\.\w+$|(^|\/)(test_[^/]*|conftest)\.py$/;
const SIDE_PROJECT =
  /(^|\/)(examples?|samples?|demos?|docs?(_src)?|scripts?|tools?|bench(marks?)?|templates?|playground|cookbooks?|load_testing)\//;
const LAUNCHER_NAME =
  /^(main|index|server|app|start|cli|www|run|serve|bootstrap|__main__|wsgi|asgi|manage|application|autoapp)\.\w+$/;
const MAX_CANDIDATES = 40;
const MAX_LAUNCHERS = 6;

interface Found extends Server {
  extraction: Extraction;
}

/**
 * Finds the files that make an app, and for each the entry that gives it the most routes: the file itself, or a
 * launcher above it. Examples and scripts count only when there is nothing else.
 */
export async function searchServers(workspace: Workspace): Promise<Server[]> {
  const sources = workspace.tree.list().filter((file) => languageOf(file) && !NOT_SOURCE.test(file));
  for (const isSide of [false, true]) {
    const servers = await searchAmong(
      workspace,
      sources.filter((file) => SIDE_PROJECT.test(file) === isSide),
    );
    if (servers.length > 0)
      return servers
        .map(({ entry, framework }) => ({ entry, framework }))
        .sort((a, b) => compareText(a.entry, b.entry));
  }
  return [];
}

async function searchAmong(workspace: Workspace, files: readonly string[]): Promise<Found[]> {
  const makers = filesThatMakeAnApp(workspace, files).slice(0, MAX_CANDIDATES);
  const entries = unique([
    ...makers.flatMap((maker) => [...launchersOf(maker, files), maker]),
    ...FRAMEWORKS.flatMap((framework) => framework.serverFolders?.(workspace.tree, files) ?? []),
  ]);
  const found: Found[] = [];
  for (const entry of entries) {
    const traced = await extractFrom(workspace, entry, !makers.includes(entry)).catch((error: unknown) => {
      // A file that makes an app and does not parse is worth the error; another file near it is not.
      if (error instanceof UsageError && !makers.includes(entry)) return undefined;
      throw error;
    });
    const extraction = traced?.extraction;
    const hasRoutes =
      extraction && (extraction.routes.some((route) => !route.builtin) || extraction.unresolved.length > 0);
    if (!extraction?.framework || !hasRoutes) continue;
    const appFile = frameworkNamed(extraction.framework)?.entryIsApp && extraction.app?.file;
    found.push({ entry: appFile ?? entry, framework: extraction.framework, extraction });
  }
  // A command that merely imports the server's packages is no second server.
  const isIdle = ({ entry, extraction }: Found): boolean =>
    languageOf(entry)?.hasMainFunction === true &&
    !extraction.app?.started &&
    found.some((other) => languageOf(other.entry) === languageOf(entry) && other.extraction.app?.started);
  const ranked = found.filter((server) => !isIdle(server)).sort((a, b) => merit(b, makers) - merit(a, makers));
  return ranked.filter((server, index) => !ranked.slice(0, index).some((better) => includes(better, server)));
}

/** More routes first; then the entry that starts the app; then the file that makes it. */
function merit({ entry, extraction: { routes, unresolved, app } }: Found, makers: readonly string[]): number {
  return (
    routes.length * 8 + (app?.started ? 4 : 0) + (unresolved.length === 0 ? 2 : 0) + (makers.includes(entry) ? 1 : 0)
  );
}

/** Whether `part` is the same app as `whole`, or one that `whole` mounts. */
function includes(whole: Found, part: Found): boolean {
  const places = ({ extraction: { routes, unresolved } }: Found): string[] =>
    [...routes.filter((route) => !route.builtin), ...unresolved].map(formatPlace);
  const known = new Set(places(whole));
  return places(part).filter((place) => known.has(place)).length * 2 > places(part).length;
}

function filesThatMakeAnApp(workspace: Workspace, files: readonly string[]): string[] {
  const tests = new Map(
    [...groupBy(FRAMEWORKS, ({ language }): Language | undefined => language)].map(([language, frameworks]) => [
      language,
      new TextTest(
        workspace,
        frameworks.flatMap(({ creation }) => creation ?? []),
      ),
    ]),
  );
  const makers = files.filter((file) => tests.get(languageOf(file))?.matches(file));
  for (const test of tests.values()) test.save();
  // A committed bundle holds whole libraries, and so almost any word.
  return makers.filter((file) => !isGenerated(readSource(workspace.tree, file) ?? ''));
}

/** Files with a launcher's name, beside the file or in the folders above it, nearest first. */
function launchersOf(maker: string, files: readonly string[]): string[] {
  if (languageOf(maker)?.hasMainFunction) return [];
  const folders = foldersAbove(maker)
    .slice(0, 3)
    .flatMap((folder) => [folder, inFolder(folder, 'bin')]);
  const launchers = files.filter(
    (file) =>
      languageOf(file) === languageOf(maker) && LAUNCHER_NAME.test(nameOf(file)) && folders.includes(folderOf(file)),
  );
  return launchers.sort((a, b) => folders.indexOf(folderOf(a)) - folders.indexOf(folderOf(b))).slice(0, MAX_LAUNCHERS);
}
