// Scores featuremap beside api-smart-diff on the labelled pairs, for right answers and for time.
// Usage: node bench/contract.mjs [--misses] [OLD.json NEW.json]   (two documents are timed too)
import { apiCompare } from 'api-smart-diff';
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { compareContracts, loadContract, memoryTree } from '../dist/index.js';
import { PAIRS } from './contract-pairs.mjs';

const ROUNDS = 15;
const { values, positionals } = parseArgs({ options: { misses: { type: 'boolean' } }, allowPositionals: true });

const verdict = (changes, isBreaking) => (changes.some(isBreaking) ? 'breaking' : changes.length > 0 ? 'safe' : 'same');

/** Each tool starts from the two texts. */
const TOOLS = {
  async featuremap(before, after) {
    const tree = memoryTree({ 'old.json': before, 'new.json': after });
    const changes = compareContracts(await loadContract(tree, 'old.json'), await loadContract(tree, 'new.json'));
    return verdict(changes, ({ breaking }) => breaking);
  },
  async 'api-smart-diff'(before, after) {
    try {
      const changes = apiCompare(JSON.parse(before), JSON.parse(after)).diffs.filter(
        ({ type }) => type !== 'annotation',
      );
      return verdict(changes, ({ type }) => type === 'breaking');
    } catch {
      return 'crash';
    }
  },
};

/** The median milliseconds of each tool. They take turns, so that both meet the same load. */
async function time(texts, rounds) {
  const samples = Object.keys(TOOLS).map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, compare] of Object.values(TOOLS).entries()) {
      const start = performance.now();
      for (const [before, after] of texts) await compare(before, after);
      samples[index].push(performance.now() - start);
    }
  }
  return samples.map((list) => list.sort((a, b) => a - b)[list.length >> 1]);
}

function reportTimes(subject, [ours, theirs]) {
  console.log(
    `${subject}: featuremap ${ours.toFixed(0)} ms, api-smart-diff ${theirs.toFixed(0)} ms, ${(theirs / ours).toFixed(1)} times as long`,
  );
}

const pairs = PAIRS.map((pair) => ({ ...pair, texts: [JSON.stringify(pair.before), JSON.stringify(pair.after)] }));
const scores = {};
const crashes = new Set();
for (const [tool, compare] of Object.entries(TOOLS)) {
  const results = [];
  for (const pair of pairs) results.push({ ...pair, got: await compare(...pair.texts) });
  const gateIsRight = ({ label, got }) => got !== 'crash' && (label === 'breaking') === (got === 'breaking');
  const share = (some, isRight) => `${some.filter(isRight).length}/${some.length}`;
  scores[tool] = {
    'breaking or not': share(results, gateIsRight),
    'undisputed only': share(
      results.filter(({ disputed }) => !disputed),
      gateIsRight,
    ),
    'same, safe or breaking': share(results, ({ label, got }) => label === got),
  };
  for (const { name, label, got } of results.filter(({ label, got }) => label !== got)) {
    if (got === 'crash') crashes.add(name);
    if (tool === 'featuremap') process.exitCode = 1;
    if (tool === 'featuremap' || values.misses) console.log(`${tool}: ${name}: ${got}, labelled ${label}`);
  }
}
console.table(scores);

// A stack overflow takes long, and would flatter the ratio.
const timed = pairs.filter(({ name }) => !crashes.has(name)).map(({ texts }) => texts);
reportTimes(`${timed.length} pairs`, await time(timed, ROUNDS));
if (positionals.length === 2)
  reportTimes('the two documents', await time([positionals.map((file) => readFileSync(file, 'utf8'))], 3));
