// How long one `featuremap api` call takes, as a ratio to a bare `node -e 0` measured in turn with it.
// Usage: npm run build && node bench/startup.mjs [ROUNDS]
import { execFileSync } from 'node:child_process';

const LIMIT = 3;
const rounds = Number(process.argv[2] ?? 40);
// Node reads these certificates at every start, which would flatter the ratio.
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
const node = (...args) => execFileSync(process.execPath, args, { env, encoding: 'utf8' }).trim();

function time(...args) {
  const start = performance.now();
  node(...args);
  return performance.now() - start;
}

const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

env.FEATUREMAP_RUN = node('dist/cli.js', 'launch', '--new', '--field', 'run');
try {
  const pairs = Array.from({ length: rounds }, () => [
    time('-e', '0'),
    time('dist/cli.js', 'api', 'GET', '/info', '--check', 'name', 'eq', 'job-server'),
  ]);
  const [bare, api] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
  console.log(
    `node -e 0: ${bare.toFixed(1)} ms, api: ${api.toFixed(1)} ms, ratio ${(api / bare).toFixed(2)} (limit ${LIMIT})`,
  );
  process.exitCode = api / bare > LIMIT ? 1 : 0;
} finally {
  node('dist/cli.js', 'stop');
}
