import { createRequire } from 'node:module';

/**
 * A command ends within a second, and V8 would spend much of that optimising code that is about to finish. This makes
 * it wait until code is hotter. Compiled code serves only the flags that it was made with, so the build calls it too.
 */
export function tuneEngine(): void {
  // Node 20's. Later versions have other flags, and complain of these.
  if (!process.versions.v8.startsWith('11.3.')) return;
  const { setFlagsFromString } = createRequire(import.meta.url)('node:v8') as typeof import('node:v8');
  setFlagsFromString('--interrupt-budget=800000 --wasm-tiering-budget=50000000');
}
