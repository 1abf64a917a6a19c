import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { CLEAN_ENV } from './repository.js';

/** Gives the programs that one test file starts a common cache, so that they parse the same sample only once. */
export function shareCache() {
  const folder = mkdtempSync(join(tmpdir(), 'featuremap-test-'));
  Object.assign(CLEAN_ENV, { FEATUREMAP_CACHE_DIR: folder });
  afterAll(() => {
    Reflect.deleteProperty(CLEAN_ENV, 'FEATUREMAP_CACHE_DIR');
    rmSync(folder, { recursive: true });
  });
}
