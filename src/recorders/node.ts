// Loaded through NODE_OPTIONS into every Node process and worker of a recorded replay.
import { dirname } from 'node:path';
import { FOLDER_VARIABLE } from './protocol.js';

const folder = process.env[FOLDER_VARIABLE];
const isFeaturemap = dirname(process.argv[1] ?? '') === dirname(__dirname);

if (folder && !isFeaturemap) {
  // Recipes start featuremap thousands of times, and it should not pay for the rest.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  (require('./node/record.js') as typeof import('./node/record.js')).record(__dirname, folder);
}
