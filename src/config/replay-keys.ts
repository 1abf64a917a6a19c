import * as z from 'zod/mini';
import { key, scalar } from './fields.js';

export const replayKeys = {
  server: key(
    'How to start the server for a replay.',
    z.strictObject({
      start: key('A shell command, run in the repository root.', z.string()),
      ready: key('A path that answers with a success once the server is up.', z.string()),
      env: key("The server's environment, besides PORT, HOME and PATH.", z.record(z.string(), scalar)),
      auth: key(
        'How `api` and `ws` send the key.',
        z.strictObject({ header: key('The header that carries FEATUREMAP_KEY.', z.string()) }),
      ),
    }),
  ),
};
