import * as z from 'zod/mini';
import { key, numeric, scalar } from './fields.js';
import { identityKeys } from './identity-keys.js';
import { services } from './service-keys.js';

const auth = z.strictObject({
  header: key('The header that carries FEATUREMAP_KEY. Default: Authorization, as a bearer token.', z.string()),
  prefix: key('Text before the key in that header, such as "Token ".', z.string()),
  socket: key('How `ws` sends the key without --auth. Default: header.', z.enum(['header', 'query', 'first-frame'])),
  query: key('The query parameter for `ws --auth query`. Default: key.', z.string()),
  firstFrame: key('The frame for `ws --auth first-frame`, with ${FEATUREMAP_KEY} where the key goes.', z.string()),
});

export const serverKeys = {
  services,
  server: key(
    'How to start the server for a replay.',
    z.strictObject({
      build: key('A shell command that runs once a run, before any service or server.', z.string()),
      before: key('A shell command that runs before each fresh server, and not on `restart`.', z.string()),
      after: key('A shell command that runs after each server, however its family ends.', z.string()),
      start: key('A shell command, run in the repository root. It must stay in the foreground.', z.string()),
      ready: key(
        'A path that answers with a success once the server is up. Default: any answer from /.',
        z.string().check(z.startsWith('/', 'expected a path that starts with /')),
      ),
      readyTimeout: key('Seconds to wait for that answer. Default: 60.', numeric(z.number().check(z.positive()))),
      env: key(
        "The server's environment, besides PORT, HOME, PATH and the FEATUREMAP_ variables.",
        z.record(z.string(), scalar),
      ),
      auth: key('How `api` and `ws` send the key.', auth),
      openapi: key(
        'The path at which it serves its OpenAPI document, for `contract save` and `run --validate`.',
        z.string().check(z.startsWith('/', 'expected a path that starts with /')),
      ),
      kindField: key("The field that holds an event's kind. Default: kind.", z.string()),
    }),
  ),
  ...identityKeys,
  secrets: key('Names of environment variables whose values are redacted from all output.', z.array(z.string())),
};

export type ServerConfig = z.infer<z.ZodMiniObject<typeof serverKeys>>;
