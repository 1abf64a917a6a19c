import { folderOf } from '../../../repo/paths.js';
import { shellQuote } from '../../../support/text.js';
import { go } from '../../languages/go/index.js';
import type { Call } from '../../syntax/summary.js';
import type { Framework } from '../framework.js';
import { canMatchSlash } from '../regex-paths.js';

/** What the frameworks of Go have in common. */
export const GO_FRAMEWORK = {
  language: go,
  givesWay: true,
  middlewareIn,
  startCommand: (_, entry) => `go run ${shellQuote(`./${folderOf(entry)}`.replace(/\/$/, ''))}`,
} satisfies Partial<Framework>;

export function middlewareIn(method: string, args: Call['args']): Call['args'] | undefined {
  if (method === 'Group') return args.slice(1);
  return ['Use', 'Pre', 'With'].includes(method) ? args : undefined;
}

export const UPPER_VERBS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD', 'OPTIONS'];
export const CATCH_ALL = '{path:path}';

/** A package under each of its major versions. */
export function versionsOf(path: string): string[] {
  return [path, ...[2, 3, 4, 5].map((major) => `${path}/v${major}`)];
}

/** `{id}` and `{id:[0-9]{4}}`. A pattern can span segments only in routers that match the whole path with it. */
export function withoutPatterns(path: string, maySpan: boolean): string {
  return path.replace(/\{\s*([^{}:\s]*)\s*(?::((?:[^{}]|\{[^{}]*\})*))?\}/g, (_, name: string, pattern = '') =>
    maySpan && canMatchSlash(pattern as string) ? `{${name}:path}` : `{${name || 'arg'}}`,
  );
}
