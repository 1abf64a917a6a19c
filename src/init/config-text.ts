import { stringify } from 'yaml';
import type { ServedRoute } from '../routes/table.js';

const PROBE = /\/(?:ready|readyz|health|healthz|alive|ping|status)\/?$/;

/** A first `featuremap.yaml`. The `server` block stays a comment, since only its owner knows how a server starts. */
export function configText(map: string, entry: string | undefined, routes: readonly ServedRoute[]): string {
  const probes = routes.filter(({ method, path }) => method === 'GET' && /^[\w/-]+$/.test(path) && PROBE.test(path));
  const ready = probes.sort((a, b) => a.path.length - b.path.length)[0]?.path ?? '/';
  const start = entry?.endsWith('.py') ? 'uvicorn your_package.main:app --port $PORT' : 'npm start';
  return `${stringify({ version: 1, map, entry }, { lineWidth: 0 })}
# A rule can be error, warn or off. \`featuremap explain\` lists them.
# rules:
#   route/undriven: warn

# \`featuremap run\` starts a fresh server for each family. Uncomment this, and adapt it.
# server:
#   start: ${start} # must listen on $PORT and stay in the foreground
#   ready: ${ready} # answers with a success once the server is up
#   env: # the server gets only these, PORT, PATH and a private HOME
#     API_KEY: \${FEATUREMAP_KEY} # a new key for each run
#     DATA_DIR: \${FEATUREMAP_STATE} # an empty folder that survives a restart
#   auth:
#     header: X-API-Key # \`api\` and \`ws\` send the key in it
`;
}
