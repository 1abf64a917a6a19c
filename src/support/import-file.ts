import { pathToFileURL } from 'node:url';

/** Bundled by itself, because precompiled code has no `import()`. */
export function importFile(path: string): Promise<unknown> {
  return import(pathToFileURL(path).href);
}
