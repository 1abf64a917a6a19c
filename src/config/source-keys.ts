import * as z from 'zod/mini';
import { parseRoute } from '../routes/route.js';
import { key, repositoryPath, scalar } from './fields.js';

export const routeText = z
  .string()
  .check(z.refine((text) => parseRoute(text) !== undefined, 'expected a route such as "GET /pets/{id}"'));

export const sourceKeys = {
  entry: key('Where the server starts: a source file, a Next.js app folder or an OpenAPI file.', repositoryPath),
  routes: key('Routes declared by hand, in addition to those of the entry.', z.array(routeText)),
  pages: key(
    "Whether the front end's pages are routes that need an owner, or the folders of the front ends whose pages are. Default: once a family claims one.",
    z.union([z.boolean(), z.array(repositoryPath)], 'expected true, false or a list of folders'),
  ),
  settings: key(
    'Values of environment variables and settings that paths depend on, by name.',
    z.record(z.string(), scalar),
  ),
};
