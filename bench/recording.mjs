// What recording adds to a replay: runs `featuremap run` with and without `--record` in turn, and compares the medians.
// Usage: node bench/recording.mjs [--rounds 9] [-- ARGUMENTS OF run], in a mapped repository whose server is built.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

const MOST_ADDED = 0.2;
const cli = fileURLToPath(new URL('../dist/cli.js', import.meta.url));
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { rounds: { type: 'string', default: '9' } },
});

/** The CPU time leaves out a server whose parent, such as npm, ends first. So the wall time decides. */
function seconds(flag) {
  const script = 'TIMEFORMAT="%R %U %S"; time "$@" >/dev/null';
  const args = ['-c', script, 'bench', process.execPath, cli, 'run', flag, ...positionals];
  const { status, stderr } = spawnSync('bash', args, { encoding: 'utf8', env: { ...process.env, LC_ALL: 'C' } });
  if (status !== 0 || stderr.includes('No footprint')) throw new Error(stderr);
  const [wall, user, system] = stderr.trim().split('\n').at(-1).split(' ').map(Number);
  return { wall, cpu: user + system };
}

// The first recording also fills the cache.
seconds('--record');
const rounds = Array.from({ length: Number(values.rounds) }, () => [seconds('--no-record'), seconds('--record')]);
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
const row = (clock) => {
  const [plain, recorded] = [0, 1].map((side) => median(rounds.map((round) => round[side][clock])));
  return { plain: +plain.toFixed(1), recorded: +recorded.toFixed(1), ratio: +(recorded / plain).toFixed(2) };
};
const table = { cpu: row('cpu'), wall: row('wall') };
console.table(table);
process.exitCode = table.wall.ratio > 1 + MOST_ADDED ? 1 : 0;
