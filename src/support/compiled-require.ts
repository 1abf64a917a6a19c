import { isAscii } from 'node:buffer';
import { readFileSync } from 'node:fs';
import Module, { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { readSealed, writeSealed } from './sealed-file.js';
import { fingerprint } from './hash.js';

const LARGE_SOURCE = 100_000;
const [OPENING = '', CLOSING = ''] = Module.wrap('\0').split('\0');

/**
 * Requires a CommonJS package, keeping V8's compiled form of its large files in `folder`. For TypeScript that saves
 * two thirds of the loading time. Node 22.1 has this built in; Node 20 does not.
 */
export function requireCompiled(name: string, folder: string | undefined): unknown {
  const require = createRequire(import.meta.url);
  if (folder === undefined) return require(name);
  const { extensions } = require;
  const original = extensions['.js'];
  extensions['.js'] = (module, file): unknown => {
    const source = readFileSync(file);
    if (source.length < LARGE_SOURCE) return original(module, file);
    const run = compile(source, file, folder).runInThisContext() as (...args: unknown[]) => unknown;
    return run.call(module.exports, module.exports, createRequire(file), module, file, dirname(file));
  };
  try {
    return require(name);
  } finally {
    extensions['.js'] = original;
  }
}

function compile(source: Buffer, filename: string, folder: string): Script {
  const path = join(folder, `${fingerprint(`${process.version} ${process.arch} ${fingerprint(source)}`)}.entry`);
  // V8 trusts its compiled form, and would crash on a damaged one.
  const cachedData = readSealed(path);
  // As one Latin-1 string, megabytes of source are neither decoded nor copied again.
  const wrapped = Buffer.concat([Buffer.from(OPENING), source, Buffer.from(CLOSING)]);
  const script = new Script(wrapped.toString(isAscii(source) ? 'latin1' : 'utf8'), { filename, cachedData });
  // At exit, the compiled form also holds the functions that were compiled on their first call.
  if (!cachedData || script.cachedDataRejected)
    process.once('exit', () => writeSealed(path, script.createCachedData()));
  return script;
}
