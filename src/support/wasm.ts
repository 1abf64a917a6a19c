import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename } from 'node:path';

// The type library that has it is the browser's.
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports: object) => object;
};

/** The build puts a package's WebAssembly beside the bundle. Compiling it in the background would only add waits. */
export function compileWasm(specifier: string): object {
  const file = import.meta.url.endsWith('.ts')
    ? createRequire(import.meta.url).resolve(specifier)
    : new URL(basename(specifier), import.meta.url);
  return new WebAssembly.Module(readFileSync(file));
}

export function instantiateWasm(module: object, imports: object): object {
  return new WebAssembly.Instance(module, imports);
}
