// The document that the examples of the contract rules vary.
import { project } from '../sample.js';

/** A project that serves `routes`, and whose document has `paths` from line 3 on. */
export function documented(
  routes: readonly string[],
  paths: string,
  files: Record<string, string> = {},
): Record<string, string> {
  return project({
    'featuremap.yaml': `openapi: openapi.yaml\nroutes:\n${routes.map((route) => `  - ${route}\n`).join('')}`,
    'openapi.yaml': `openapi: 3.1.0\npaths:\n${paths.replace(/^/gm, '  ')}\n`,
    ...files,
  });
}
