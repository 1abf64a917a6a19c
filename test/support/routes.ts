import { loadRoutes } from '../../src/source/load-routes.js';
import { memoryWorkspace } from './repository.js';

/** A route table in one line a route, with its flags, and then what is unresolved. The first file is the entry. */
export async function routesOf(files: Record<string, string>, options: object = { entry: Object.keys(files)[0] }) {
  const { routes, unresolved } = await loadRoutes(await memoryWorkspace(files, options));
  const flags = ['conditional', 'deprecated', 'hidden'] as const;
  return [
    ...routes
      .filter((route) => !route.builtin)
      .map((route) => [route.method, route.path, ...flags.filter((flag) => route[flag])].join(' ')),
    ...unresolved.map(({ file, line, message }) => `? ${file}:${line} ${message}`),
  ];
}

export type RouteCase = [title: string, files: Record<string, string>, expected: string[]];

/** A Python file that starts on the line after the backtick, indented as the test is. */
export function python([text = '']: TemplateStringsArray): string {
  const indent = /^\n */.exec(text)?.[0] ?? '\n';
  return `${text.replaceAll(indent, '\n').slice(1)}\n`;
}
