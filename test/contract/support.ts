import { compareContracts } from '../../src/contract/compare/contracts.js';
import { loadContract } from '../../src/contract/contract.js';
import { memoryTree } from '../../src/repo/memory-tree.js';

export const string = { type: 'string' };
export const integer = { type: 'integer' };
export const ref = (name: string) => ({ $ref: `#/components/schemas/${name}` });
export const object = (properties: object, required?: string[]) => ({ type: 'object', properties, required });
export const json = (schema: unknown) => ({ content: { 'application/json': { schema } } });
export const gives = (schema: unknown) => ({ responses: { 200: json(schema) } });
export const takes = (schema: unknown) => ({ requestBody: json(schema) });

/** A document's text, from operations by `METHOD /path`. */
export function api(operations: Record<string, object>, schemas = {}, rest = {}) {
  const paths: Record<string, object> = {};
  for (const [route, operation] of Object.entries(operations)) {
    const [method, path] = route.split(' ') as [string, string];
    paths[path] = { ...paths[path], [method.toLowerCase()]: operation };
  }
  return JSON.stringify({ openapi: '3.1.0', paths, components: { schemas }, ...rest }, null, 1);
}

export const contractOf = (text: string, file = 'api.json') => loadContract(memoryTree({ [file]: text }), file);

export async function changesOf(before: string, after: string, file?: string) {
  return compareContracts(await contractOf(before, file), await contractOf(after, file));
}
