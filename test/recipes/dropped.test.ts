// Nothing in a recipe is dropped without a word.
import { expect, test } from 'vitest';
import { readFamily } from '../../src/map/read/family.js';
import { planReplay } from '../../src/replay/replay.js';
import { memoryTree, openWorkspace } from '../../src/index.js';
import { family } from '../replay/support.js';

const FILE = 'feature-map/F01-family.md';
const TEXT = family('F01', [
  { id: 'a', code: 'true', prose: 'MORE' },
  { id: 'b', code: 'true' },
])[FILE]!;
const CALL = 'featuremap api GET /pets --expect 500';

test.each([
  ['', CALL, true, true],
  ['zsh', 'false', true, true],
  ['console', `$ ${CALL}`, true, true],
  ['sh{1}', CALL, true, true],
  ['', '{"id": 1}', true, false],
  ['text', CALL, false, false],
  ['json', '{}', false, false],
])('a fence tagged "%s" with %s', async (tag, code, isReported, blocks) => {
  const text = TEXT.replace('MORE', () => `\`\`\`${tag}\n  ${code}\n  \`\`\``);
  const line = TEXT.split('\n').indexOf('  MORE') + 1;
  expect(readFamily(FILE, text)?.faults.map(({ span, message }) => `${span.line} ${message}`)).toEqual(
    isReported ? [`${line} this code block does not run`] : [],
  );
  const { plans } = await planReplay(await openWorkspace({ tree: memoryTree({ [FILE]: text }) }));
  expect(plans[0]?.steps.map(({ blocked }) => blocked)).toEqual([
    blocks ? expect.stringContaining(`the commands at line ${line} would not run`) : undefined,
    undefined,
  ]);
});

test.each(['[x]', '[ ]'])('a recipe may open with %s', (box) => {
  const read = readFamily(FILE, TEXT.replace('- **Try (`F01.b`)', `- ${box} **Try (\`F01.b\`)`));
  expect(read?.recipes.map(({ ids, blocks }) => [ids[0]?.text, blocks.length])).toEqual([
    ['F01.a', 1],
    ['F01.b', 1],
  ]);
});
