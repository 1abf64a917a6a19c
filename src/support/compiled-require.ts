import { readFileSync } from 'node:fs';
import Module, { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { writeAtomically } from './files.js';
import { fingerprint } from './hash.js';

const LARGE_SOURCE = 100_000;
const CHECKSUM_LENGTH = fingerprint('').length;

type Compile = (this: Module, source: string, file: string) => unknown;

/**
 * Requires a CommonJS package, keeping V8's compiled form of its large files in `folder`. For TypeScript that saves
 * two thirds of the loading time. Node 22.1 has this built in; Node 20 does not.
 */
export function requireCompiled(name: string, folder: string | undefined): unknown {
  const require = createRequire(import.meta.url);
  if (folder === undefined) return require(name);
  const loader = Module.prototype as unknown as { _compile: Compile };
  const original = loader._compile;
  loader._compile = function (source, file) {
    if (source.length < LARGE_SOURCE) return original.call(this, source, file);
    const run = compile(source, file, folder).runInThisContext() as (...args: unknown[]) => unknown;
    return run.call(this.exports, this.exports, createRequire(file), this, file, dirname(file));
  };
  try {
    return require(name);
  } finally {
    loader._compile = original;
  }
}

function compile(source: string, filename: string, folder: string): Script {
  const path = join(folder, `${fingerprint(`${process.version} ${process.arch} ${fingerprint(source)}`)}.entry`);
  const cachedData = readIntact(path);
  const script = new Script(Module.wrap(source), { filename, cachedData });
  // At exit, the compiled form also holds the functions that were compiled on their first call.
  if (!cachedData || script.cachedDataRejected) process.once('exit', () => store(path, script.createCachedData()));
  return script;
}

/** V8 trusts its compiled form, and would crash on a damaged one. */
function readIntact(path: string): Buffer | undefined {
  try {
    const entry = readFileSync(path);
    const data = entry.subarray(CHECKSUM_LENGTH);
    return entry.toString('latin1', 0, CHECKSUM_LENGTH) === fingerprint(data) ? data : undefined;
  } catch {
    return undefined;
  }
}

function store(path: string, data: Buffer): void {
  try {
    writeAtomically(path, Buffer.concat([Buffer.from(fingerprint(data)), data]));
  } catch {
    // A cache that cannot be written only costs time.
  }
}
