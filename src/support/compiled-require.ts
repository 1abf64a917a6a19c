import { readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { compileScript, ENGINE, runScript } from './compiled-script.js';
import { fingerprint } from './hash.js';
import { readSealed, writeSealed } from './sealed-file.js';

const LARGE_SOURCE = 100_000;

/** Requires a package, and keeps its large files' compiled form in `folder`. TypeScript then loads in a third of the time. */
export function requireCompiled(name: string, folder: string | undefined): unknown {
  const require = createRequire(import.meta.url);
  if (folder === undefined) return require(name);
  const { extensions } = require;
  const original = extensions['.js'];
  extensions['.js'] = (module, file): unknown => {
    const { size, ino, ctimeMs } = statSync(file);
    if (size < LARGE_SOURCE) return original(module, file);
    // No write to a file leaves its change time alone.
    const entry = join(folder, `${fingerprint([ENGINE, file, size, ino, ctimeMs].join())}.entry`);
    // V8 trusts its compiled form, and would crash on a damaged one.
    const cachedData = readSealed(entry);
    const script = compileScript(file, readFileSync(file), cachedData);
    // At exit, it also holds the functions that were compiled on their first call.
    if (!cachedData || script.cachedDataRejected)
      process.once('exit', () => writeSealed(entry, script.createCachedData()));
    return runScript(script, file, module);
  };
  try {
    return require(name);
  } finally {
    extensions['.js'] = original;
  }
}
