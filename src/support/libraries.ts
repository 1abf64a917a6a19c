import { createRequire } from 'node:module';

/** The build makes a file of each, so that a command which needs none does not even parse them. */
interface Libraries {
  'ajv/dist/2020.js': typeof import('ajv/dist/2020.js');
  'ajv-formats/dist/formats.js': typeof import('ajv-formats/dist/formats.js');
  'json-p3': typeof import('json-p3');
  'lossless-json': typeof import('lossless-json');
  mime: typeof import('mime');
  'proper-lockfile': typeof import('proper-lockfile');
  'semver/functions/satisfies.js': typeof import('semver/functions/satisfies.js');
  'tough-cookie': typeof import('tough-cookie');
}

/** Loads a package at the moment that it is needed, also in code that cannot wait for `import()`. */
export function library<Name extends keyof Libraries>(name: Name): Libraries[Name] {
  const here = import.meta.url;
  return createRequire(here)(here.endsWith('.ts') ? name : chunkPath(name.replace(/\/.*/, ''))) as Libraries[Name];
}

/** From the bundle that this code is in. */
export function chunkPath(name: string): string {
  return `${/\/chunks\/[^/]+$/.test(import.meta.url) ? '.' : './chunks'}/${name}.cjs`;
}
