import { expect, test } from 'vitest';
import { readIndex } from '../../src/map/read/index-file.js';
import { at, INDEX, meaningOf } from './sample.js';

const read = (text: string) => readIndex('map/README.md', text);

test('reads an index with exact positions', () => {
  const link = { file: 'map/F07-pets.md', span: at(9, 16, 27) };
  const row = {
    id: { text: 'F07', span: at(9, 3, 6) },
    link,
    count: { value: 3, span: at(9, 51, 52) },
    span: at(9, 1, 54),
  };
  expect(read(INDEX)).toEqual({
    file: 'map/README.md',
    tables: [{ columns: 4, rule: at(8, 1, INDEX.split('\n')[7].length + 1), endLine: 9, rows: [row] }],
    links: [link],
    total: { value: 3, span: at(5, 15, 16) },
    exclusions: [
      {
        routes: [
          { method: 'GET', path: '/docs', span: at(13, 4, 13) },
          { method: 'GET', path: '/redoc', span: at(14, 4, 14) },
        ],
        reason: 'generated from `GET /openapi.json`.',
        span: at(13, 3, 52, 14),
      },
      { routes: [{ method: 'GET', path: '/metrics', span: at(15, 4, 16) }], span: at(15, 3, 17) },
    ],
    baseline: { commit: '4db1ad742ad1', branch: 'main', date: '2026-11-09', span: at(3, 23, 53), line: at(3, 1, 70) },
    comments: [],
    faults: [],
  });
});

test.each([
  ['main@`4db1ad7` (2026-11-09, first pass).', { commit: '4db1ad7', branch: 'main', date: '2026-11-09' }],
  ['`release/2@4db1ad7`', { commit: '4db1ad7', branch: 'release/2' }],
  ['`4db1ad7` (main, after the merge)', { commit: '4db1ad7' }],
])('the baseline %j', (value, expected) => {
  expect(meaningOf(read(`Maintenance baseline: ${value}\n`).baseline)).toEqual(expected);
});

test('links count only where they lead to markdown in the map', () => {
  const text =
    '[a](./a.md#top) [b](<b c.md> "B") [d][d] [e](../e.md) [f](https://example.com/f.md) `[g](g.md)` [h](h.png) <!-- [i](i.md) -->\n\n[d]: sub/d.md\n';
  expect(read(text).links.map(({ file }) => file)).toEqual(['map/a.md', 'map/b c.md', 'map/sub/d.md']);
});

test('a table that links to no family is not the table of families', () => {
  expect(read('| Family | Open bugs |\n|---|---|\n| F07 | 2 |\n').tables).toEqual([]);
});
