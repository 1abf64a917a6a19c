import type { OpenAPIV3_1 } from 'openapi-types';
import { HTTP_METHODS, normalisePath, type Route } from '../routes/route.js';
import { entriesOf, isRecord, itemsOf, unique } from '../support/collections.js';
import { UsageError } from '../support/errors.js';
import type { Place } from '../support/position.js';
import { isReference, type ApiDocument, type Written } from './document.js';

/** Where an operation is reached. `path` starts with the base path of its first server. */
export interface Address extends Route {
  /** The key in `paths`. */
  writtenPath: string;
  /** The paths in the URLs of its servers: `/v1`, or '' for the root. */
  basePaths: string[];
}

/** An operation as it is written. */
export interface Endpoint extends Address {
  node: Written<OpenAPIV3_1.OperationObject>;
  pathItem: Written<OpenAPIV3_1.PathItemObject>;
  locate: () => Place;
}

export function endpointsOf(document: ApiDocument): Endpoint[] {
  return entriesOf(document.root.paths).flatMap(([key, written]) => {
    if (key.startsWith('x-')) return [];
    if (!key.startsWith('/')) throw new UsageError(`${document.file}: the path ${key} does not start with a slash`);
    // @fastify/swagger writes a wildcard as `{*}`.
    const writtenPath = normalisePath(key.replace('{*}', '{path:path}'));
    const pathItem = { ...document.resolve(written), ...(isRecord(written) ? written : {}) };
    const { file, keys } = isReference(written)
      ? document.target(written)
      : { file: document.file, keys: ['paths', key] };

    return Object.entries(pathItem).flatMap(([name, operation]): Endpoint[] => {
      const method = name.toUpperCase();
      if (!HTTP_METHODS.includes(method)) return [];
      const node = document.resolve(operation);
      const servers = [node.servers, pathItem.servers, document.root.servers]
        .map(itemsOf)
        .find((list) => list.length > 0);
      const basePaths = unique(servers?.map(basePathOf) ?? ['']);
      const locate = (): Place => document.place(file, [...keys, name]);
      return [{ method, path: `${basePaths[0]}${writtenPath}`, writtenPath, basePaths, node, pathItem, locate }];
    });
  });
}

function basePathOf(server: unknown): string {
  if (!isRecord(server) || typeof server.url !== 'string') return '';
  const variables = new Map(entriesOf(server.variables));
  const url = server.url.replace(/\{([^{}]*)\}/g, (written, name: string) => {
    const variable = variables.get(name);
    return isRecord(variable) ? String(variable.default) : written;
  });
  // What stands before the first slash is a host, with or without its scheme.
  return url.replace(/^([^/]*\/\/)?[^/]*/, '').replace(/\/$/, '');
}
