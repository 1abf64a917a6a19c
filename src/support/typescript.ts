import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { requireBundle } from './bundles.js';
import { chunkPath } from './libraries.js';

/** ts-morph's compiler, with the type checker. */
export function requireTypeScript(): unknown {
  return (createRequire(import.meta.url)('ts-morph') as { ts: unknown }).ts;
}

/** The part of it that the build cuts out for our parser, which loads in a fraction of the time. */
export function requireTypeScriptParser(): unknown {
  const here = import.meta.url;
  if (here.endsWith('.ts')) return requireTypeScript();
  const file = fileURLToPath(new URL(chunkPath('typescript-parser'), here));
  // The library keeps no compiled forms in the user's folders.
  const isCommand = here.endsWith('.cjs');
  return isCommand ? requireBundle(file) : createRequire(here)(file);
}
