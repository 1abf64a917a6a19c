import { mkdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Script } from 'node:vm';
import { compileScript, ENGINE, runScript } from './compiled-script.js';
import { fingerprint } from './hash.js';
import { readSealed, writeSealed } from './sealed-file.js';

// Our own bundles, with V8's compiled form. V8 checks little more than the length of the source that a form was made
// from, and crashes on a damaged one, so each is sealed together with its source.

const bundles = new Map<string, { exports: unknown }>();

/** Writes the form that is shipped beside a bundle. */
export function shipCompiledForm(filename: string, script: Script): boolean {
  return writeSealed(`${filename}.${ENGINE}`, script.createCachedData(), readFileSync(filename));
}

/** Requires one of our bundles, and those beside it that it requires. */
export function requireBundle(filename: string): unknown {
  const require = createRequire(filename);
  let module = bundles.get(filename);
  if (!module) {
    bundles.set(filename, (module = { exports: {} }));
    runScript(compileBundle(filename), filename, module, (name) =>
      name.startsWith('./') && name !== IMPORTER ? requireBundle(join(dirname(filename), name)) : require(name),
    );
  }
  return module.exports;
}

/** It calls `import()`, which only code that Node itself has loaded can. */
const IMPORTER = './import-file.cjs';

function compileBundle(filename: string): Script {
  const source = readFileSync(filename);
  const compileWith = (form: string | undefined): Script | undefined => {
    const cachedData = form === undefined ? undefined : readSealed(form, source);
    const script = cachedData && compileScript(filename, source, cachedData);
    return script?.cachedDataRejected ? undefined : script;
  };
  const shipped = compileWith(`${filename}.${ENGINE}`);
  if (shipped) return shipped;

  const own = ownFormOf(filename);
  const kept = compileWith(own);
  if (kept) return kept;
  const script = compileScript(filename, source);
  // At exit, it also holds the functions that were compiled on their first call.
  if (own !== undefined) process.once('exit', () => writeSealed(own, script.createCachedData(), source));
  return script;
}

/** Where this user keeps a form that the package lacks, as under another Node. Each command runs other functions. */
function ownFormOf(filename: string): string | undefined {
  const { argv, env } = process;
  if (argv.includes('--no-cache')) return undefined;
  try {
    const folder = env.FEATUREMAP_CACHE_DIR || join(env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'featuremap');
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return join(folder, `${fingerprint([ENGINE, filename, argv[2]].join())}.entry`);
  } catch {
    return undefined;
  }
}
