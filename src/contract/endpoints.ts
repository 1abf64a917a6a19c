import type { OpenAPIV3_1 } from 'openapi-types';
import { HTTP_METHODS, normalisePath, type Route } from '../routes/route.js';
import { entriesOf, isRecord, itemsOf, unique } from '../support/collections.js';
import { UsageError } from '../support/errors.js';
import type { Place } from '../support/position.js';
import { isReference, type ApiDocument, type Written } from './document.js';

/** `v1` is a relative URL. Authors also leave out the scheme, and mean a host by `example.com`, `app:80` or `{host}`. */
const ORIGIN = /^(?:[^/]*\/\/[^/]*|(?:localhost|[^/]*[:{][^/]*|[^/]+\.[a-z]{2,}|\d+(?:\.\d+){3})(?=\/|$))/i;

/** Where an operation is reached. `path` starts with the base path of its first server. */
export interface Address extends Route {
  /** The key in `paths`. */
  writtenPath: string;
  /** The paths in the URLs of its servers: `/v1`, or '' for the root. */
  basePaths: string[];
}

/** An operation as it is written. */
export interface Endpoint extends Address {
  /** Letter for letter. */
  key: string;
  node: Written<OpenAPIV3_1.OperationObject>;
  pathItem: Written<OpenAPIV3_1.PathItemObject>;
  locate: () => Place;
}

export function endpointsOf(document: ApiDocument): Endpoint[] {
  return entriesOf(document.root.paths).flatMap(([key, written]) => {
    if (key.startsWith('x-')) return [];
    if (!key.startsWith('/')) throw new UsageError(`${document.file}: the path ${key} does not start with a slash`);
    return operationsAt(document, key, written);
  });
}

/** The operations of one path item: under `paths`, or of a webhook or callback. */
export function operationsAt(document: ApiDocument, key: string, written: unknown): Endpoint[] {
  // @fastify/swagger writes a wildcard as `{*}`.
  const writtenPath = normalisePath(key.replace('{*}', '{path:path}'));
  const pathItem = { ...document.resolve(written), ...(isRecord(written) ? written : {}) };
  const { file, keys } = isReference(written)
    ? document.target(written)
    : { file: document.file, keys: ['paths', key] };
  const operations = [
    ...Object.keys(pathItem).flatMap((name) =>
      HTTP_METHODS.includes(name.toUpperCase()) ? [{ name, within: [], operation: pathItem[name] }] : [],
    ),
    ...entriesOf(pathItem.additionalOperations).map(([name, operation]) => ({
      name,
      within: ['additionalOperations'],
      operation,
    })),
  ];
  return operations.map(({ name, within, operation }): Endpoint => {
    const node = document.resolve(operation);
    const servers = [node.servers, pathItem.servers, document.root.servers]
      .map(itemsOf)
      .find((list) => list.length > 0);
    const basePaths = unique(servers?.map(basePathOf) ?? ['']);
    const locate = (): Place => document.place(file, [...keys, ...within, name]);
    return {
      method: name.toUpperCase(),
      path: `${basePaths[0]}${writtenPath}`,
      writtenPath,
      basePaths,
      key,
      node,
      pathItem,
      locate,
    };
  });
}

function basePathOf(server: unknown): string {
  if (!isRecord(server) || typeof server.url !== 'string') return '';
  const variables = new Map(entriesOf(server.variables));
  const url = server.url.replace(/\{([^{}]*)\}/g, (written, name: string) => {
    const variable = variables.get(name);
    return isRecord(variable) ? String(variable.default) : written;
  });
  const path = url
    .replace(ORIGIN, '')
    .split('/')
    .filter((segment) => !/^\.{0,2}$/.test(segment));
  return path.map((segment) => `/${segment}`).join('');
}
