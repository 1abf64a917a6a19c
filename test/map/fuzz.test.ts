import fc from 'fast-check';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { expect, test } from 'vitest';
import { descendants, Document } from '../../src/map/read/document.js';
import { readFamily } from '../../src/map/read/family.js';
import { readIndex } from '../../src/map/read/index-file.js';
import { INDEX, PETS, PETS_FILE, PROSE } from './sample.js';

const RUNS = { seed: 20261, numRuns: 200 };
const PIECES = [
  '`',
  '```',
  '```sh\n',
  '~~~\n',
  '\n',
  '\n\n',
  '\n  ',
  '    ',
  '\t',
  '- ',
  '> ',
  '1. ',
  '**',
  '__',
  '## ',
  '<!--',
  '-->',
  '<div>',
  '|',
  '[',
  '](',
  '\\',
  '(',
  ')',
  ', blocked',
  'Routes:',
  'Requires: ',
  'GET /',
  'curl ',
  '$B/',
  '\0',
  '😀',
];

const mutated = fc
  .tuple(
    fc.constantFrom(PETS, INDEX, PROSE),
    fc.array(fc.tuple(fc.nat(), fc.nat(12), fc.constantFrom('', ...PIECES)), { maxLength: 12 }),
  )
  .map(([original, edits]) =>
    edits.reduce((text, [place, cut, piece]) => {
      const start = place % (text.length + 1);
      return text.slice(0, start) + piece + text.slice(start + cut);
    }, original),
  );

function spansIn(value) {
  if (typeof value !== 'object' || value === null) return [];
  return 'column' in value ? [value] : Object.values(value).flatMap(spansIn);
}

test('a damaged file is read without a crash, and every position lies in it', () => {
  const holds = (text: string) => {
    const lines = text.split('\n');
    const inside = (line: number, column: number) => column >= 1 && column <= lines[line - 1]?.length + 1;
    const family = readFamily(PETS_FILE, text);
    const spans = spansIn([family, readIndex('feature-map/README.md', text)]);
    expect(spans.filter((span) => !inside(span.line, span.column) || !inside(span.endLine, span.endColumn))).toEqual(
      [],
    );
    for (const { code, line, indent } of family?.recipes.flatMap(({ blocks }) => blocks) ?? []) {
      const source = lines.slice(line - 1, line - 1 + code.split('\n').length);
      if (code !== '') expect(source.map((original) => original.slice(indent)).join('\n')).toBe(code);
    }
  };
  fc.assert(fc.property(mutated, holds), RUNS);
});

test('showing the parser only an excerpt changes no block', () => {
  const blocksOf = (root) =>
    descendants(root, 'code', 'heading', 'paragraph', 'listItem').map(({ type, position }) => [
      type,
      position?.start.offset,
      position?.end.offset,
    ]);
  const holds = (text: string) => {
    expect(blocksOf(new Document(PETS_FILE, text).root)).toEqual(blocksOf(fromMarkdown(text)));
  };
  fc.assert(fc.property(mutated, holds), RUNS);
});
