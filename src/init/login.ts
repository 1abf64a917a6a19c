// How a client seems to log in, for the identity that a first config suggests.
import { logsIn } from '../draft/plan/resources.js';
import { foldersAbove, inFolder } from '../repo/paths.js';
import { readSource, type Tree } from '../repo/tree.js';
import type { RouteTable } from '../routes/table.js';
import { frameworkNamed } from '../source/frameworks/index.js';

export interface LoginDraft {
  path: string;
  /** The field that says who logs in. */
  nameField: 'email' | 'username';
  /** A session cookie, and not a token. */
  usesCookies: boolean;
}

const SESSION_PACKAGE =
  /\b(express-session|cookie-session|iron-session|koa-(generic-)?session|fastify\/(secure-)?session|hono-sessions|flask[-_]login|gorilla\/sessions)\b/i;

/** `routes` are those of the table that can be called as they are written, the likeliest first. */
export function draftLogin(tree: Tree, table: RouteTable, routes: RouteTable['routes']): LoginDraft | undefined {
  const logins = routes.filter(logsIn);
  const route =
    logins.find(({ path }) => /(log|sign)-?in\/?$/.test(path) && /e-?mail|password|local/.test(path)) ?? logins[0];
  if (!route) return undefined;

  const file = route.handler?.file ?? route.file;
  const source = readSource(tree, file) ?? '';
  const projectFiles = frameworkNamed(table.framework)?.language.projectFiles ?? [];
  const manifests = foldersAbove(file).flatMap((folder) =>
    projectFiles.map((name) => readSource(tree, inFolder(folder, name)) ?? ''),
  );
  return {
    path: route.path,
    nameField: /\busername\b/.test(source) && !/email/i.test(source) ? 'username' : 'email',
    usesCookies: manifests.some((text) => SESSION_PACKAGE.test(text)) && !/token|jwt/i.test(source),
  };
}
