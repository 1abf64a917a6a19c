// Bundled by itself as dist/api.cjs: Node loads one CommonJS file much faster than twenty modules.
import { api } from '../control/verbs/api.js';
import { runVerb } from './verbs.js';

export function runApi(args: readonly string[]): Promise<void> {
  return runVerb(args, () => api);
}
