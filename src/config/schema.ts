import * as z from 'zod/mini';
import { contractKeys } from './contract-keys.js';
import { key, repositoryPath } from './fields.js';
import { impactKeys } from './impact-keys.js';
import { recipeKeys } from './recipe-keys.js';
import { replayKeys } from './replay-keys.js';
import { sourceKeys } from './source-keys.js';

export const configSchema = z.strictObject({
  version: key(
    'The version of this format.',
    z.literal([1, '1'], 'this release reads version 1 only; upgrade featuremap'),
  ),
  map: key('The folder of the feature map.', repositoryPath),
  ...sourceKeys,
  ...contractKeys,
  snapshots: key('The folder of the route snapshot and the accepted findings. Default: snapshots.', repositoryPath),
  rules: key('The severity of each rule, by name.', z.record(z.string(), z.enum(['error', 'warn', 'off']))),
  ...recipeKeys,
  ...impactKeys,
  ...replayKeys,
});

/** `featuremap.yaml`, validated. Paths are from the repository root. */
export type Config = z.infer<typeof configSchema>;
