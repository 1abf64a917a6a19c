import { stringify } from 'yaml';
import type { Tree } from '../repo/tree.js';
import type { RouteTable } from '../routes/table.js';
import { frameworkNamed } from '../source/frameworks/index.js';

const PROBE = /\/(?:ready|readyz|health|healthz|alive|ping|status)\/?$/;

/** A first `featuremap.yaml`. The `server` block stays a comment, since only its owner knows how a server starts. */
export function configText(tree: Tree, map: string, table: RouteTable | undefined): string {
  const { entry, framework, routes = [] } = table ?? {};
  const probes = routes.filter(({ method, path }) => method === 'GET' && /^[\w/-]+$/.test(path) && PROBE.test(path));
  const [probe] = probes.sort((a, b) => a.path.length - b.path.length);
  const ready = probe
    ? `ready: ${probe.path} # answers with a success once the server is up`
    : '# ready: /health # a path that answers with a success; without one, any answer from / will do';
  const start = frameworkNamed(framework)?.startCommand?.(tree, (entry ?? '').replace(/\p{Cc}/gu, '?')) ?? 'npm start';
  return `${stringify({ version: 1, map, entry }, { lineWidth: 0 })}
# A rule can be error, warn or off. \`featuremap explain\` lists them.
# rules:
#   route/undriven: warn

# \`featuremap run\` starts a fresh server for each family. Uncomment this, and adapt it.
# server:
#   start: ${start} # must listen on $PORT and stay in the foreground
#   ${ready}
#   env: # the server gets only these, PORT, PATH and a private HOME
#     API_KEY: \${FEATUREMAP_KEY} # a new key for each run
#     DATA_DIR: \${FEATUREMAP_STATE} # an empty folder that survives a restart
#   auth:
#     header: X-API-Key # \`api\` and \`ws\` send the key in it
`;
}
