// What the repository tells of how its server is started.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { loadOutline } from '../contract/outline.js';
import { belongsInDocument, finder, keysAnsweredBy, keysOfOperation } from '../contract/pairing.js';
import { foldersAbove, inFolder, nameOf } from '../repo/paths.js';
import { ListedTree } from '../repo/listed-tree.js';
import type { Tree } from '../repo/tree.js';
import type { RouteTable } from '../routes/table.js';
import { frameworkNamed } from '../source/frameworks/index.js';
import { ifUnreadable } from '../support/errors.js';
import { shellQuote } from '../support/text.js';
import type { Workspace } from '../workspace/workspace.js';
import { draftLogin, type LoginDraft } from './login.js';
import { serverSettings, type ServerSettings } from './settings.js';

export interface ServerDraft extends Partial<ServerSettings> {
  start?: string;
  build?: string;
  ready?: string;
  login?: LoginDraft;
  /** `agrees` where it describes every route, and no other. */
  openapi?: { file: string; agrees: boolean };
}

const PROBE = /\/(?:ready|readyz|health|healthz|health-?check|heartbeat|alive|ping|status)\/?$/;
const DOCUMENT = /(openapi|swagger)[\w.-]*\.(json|ya?ml)$/i;
const MAX_DOCUMENTS = 10;

export async function draftServer(workspace: Workspace, table: RouteTable | undefined): Promise<ServerDraft> {
  const routes = table?.routes ?? [];
  const plain = routes
    .filter(({ path }) => /^[\w/.-]+$/.test(path))
    .sort((a, b) => Number(a.conditional) - Number(b.conditional) || a.path.length - b.path.length);
  const probes = plain.filter(({ method, path }) => method === 'GET' && PROBE.test(path));
  return {
    ...(table && launchOf(workspace, table)),
    ready: (probes.find(({ path }) => path.includes('ready')) ?? probes[0])?.path,
    login: table && draftLogin(workspace.tree, table, plain),
    openapi: table && (await findDocument(workspace, table)),
  };
}

function launchOf({ tree, root }: Workspace, { entry, framework: name }: RouteTable): ServerDraft {
  const framework = frameworkNamed(name);
  if (!framework || entry === undefined || /\p{Cc}/u.test(entry)) return {};
  const { language } = framework;
  const around = tree.has(entry) ? foldersAbove(entry) : [entry, ...foldersAbove(entry)];
  const folder = around.find((above) => language.projectFiles.some((file) => tree.has(inFolder(above, file)))) ?? '';
  const own = language.launchCommands?.(tree, folder, entry) ?? {};
  const usual =
    own.start === undefined
      ? framework.startCommand?.(subtree(tree, folder), entry.slice(folder ? folder.length + 1 : 0))
      : undefined;
  const start = own.start ?? usual;

  // A virtual environment is ignored by git, so only the disk knows of it.
  const installs = [folder, ...foldersAbove(folder)].flatMap((above) =>
    (language.programFolders ?? []).map((programs) => inFolder(above, programs)),
  );
  const programs = installs.find((path) => existsSync(join(root, path)));
  const inPlace = (command: string | undefined): string | undefined =>
    command &&
    [programs && `PATH="$PWD"/${shellQuote(programs)}:"$PATH"`, folder && `cd ${shellQuote(folder)}`, command]
      .filter(Boolean)
      .join(' && ');
  const settings = serverSettings(tree, language, folder, entry);
  return {
    ...settings,
    start: inPlace(start),
    build: inPlace(own.build),
    // A server whose routes are files is started by its framework, which reads PORT.
    takesPort: settings.takesPort || !tree.has(entry) || /\$\{?PORT\b/.test(start ?? ''),
  };
}

/** The files of a folder, with paths from there. */
function subtree(tree: Tree, folder: string): Tree {
  return new ListedTree('memory', {
    files: tree.list(folder).map((file) => file.slice(folder ? folder.length + 1 : 0)),
    read: (path) => tree.bytes(inFolder(folder, path)) ?? new Uint8Array(),
    hash: (path) => tree.hash(inFolder(folder, path)) ?? '',
  });
}

/** The committed OpenAPI document that describes most of the routes, if one describes half. */
async function findDocument(workspace: Workspace, { routes, entry }: RouteTable): Promise<ServerDraft['openapi']> {
  const wanted = routes.filter((route) => belongsInDocument(route));
  const files = workspace.tree
    .list()
    .filter((file) => DOCUMENT.test(nameOf(file)) && file !== entry && !/(^|\/)(tests?|fixtures?|vendor)\//.test(file));
  let best: { file: string; described: number; agrees: boolean } | undefined;
  for (const file of files.sort((a, b) => a.length - b.length).slice(0, MAX_DOCUMENTS)) {
    const outline = await loadOutline(workspace, file).catch(ifUnreadable(undefined));
    const { loose } = finder(outline?.operations ?? [], keysOfOperation);
    const described = wanted.filter((route) => loose(keysAnsweredBy(route))).length;
    if (described > (best?.described ?? 0) && described * 2 >= wanted.length)
      best = { file, described, agrees: described === wanted.length && described === outline?.operations.length };
  }
  return best;
}
