import fc from 'fast-check';
import { remark } from 'remark';
import remarkGfm from 'remark-gfm';
import { expect, test } from 'vitest';
import { MAX_COMMENT_LENGTH, renderComment } from '../../src/review/comment.js';
import { formatReview, parseReview } from '../../src/review/model.js';
import { addedRoutes, review } from '../support/review.js';

const LINKS = 'https://forge.example/acme/pets/blob/1';
const parser = remark().use(remarkGfm);
const nodesOf = (node) => [node, ...(node.children ?? []).flatMap(nodesOf)];

/** Every list has one entry, and every text is `text`. */
function filledWith(text: string) {
  const [place, routes] = [{ file: text, line: 3 }, [{ route: text, owner: text }]];
  const summary = { pass: 4, fail: 1, xfail: 1, xpass: 0, blocked: 0, skipped: 0 };
  return review({
    ...{ map: text, selection: { config: text }, uncertain: [text], unowned: [text], notes: [text] },
    ...{ added: routes, removed: routes, deprecated: routes, breaking: [{ route: text, message: text }] },
    families: [{ id: text, title: text, file: text, reasons: [text, text] }],
    findings: [{ rule: text, severity: 'error', message: text, ...place }],
    replay: {
      summary,
      failures: [{ label: text, outcome: text, message: text, output: `x${text}`, ...place }],
      errors: [{ family: text, message: text }],
    },
  });
}

/** All but the text: blocks, table cells, links and HTML. */
function skeleton(nodes) {
  return nodes
    .filter(({ type }) => type !== 'text' && type !== 'inlineCode')
    .map(({ type, value, url }) =>
      type === 'html' ? value.replace(/=\w+/g, '') : type === 'link' ? new URL(url).href.startsWith(LINKS) : type,
    );
}

test('text from the repository stays text', () => {
  const pieces = [
    ...[
      '@team',
      '#12',
      'GH-12',
      ':tada:',
      'https://x.example',
      'www.x.example',
      'a@b.example',
      '[a](b)',
      '![a](b)',
      '[^1]',
    ],
    ...[
      '<img src=x>',
      '</details>',
      '<!--',
      '-->',
      '&commat;',
      '**',
      '_',
      '~~',
      '$a$',
      '# ',
      '- ',
      '1. ',
      '> ',
      '---',
      '../',
    ],
    ...[
      '|',
      '\\',
      '\\|',
      '`',
      '``',
      '```',
      '\n',
      '\r',
      '\n\n',
      ' ',
      '\t',
      '(',
      ')',
      "'",
      '\x1b[2J',
      '\u202e',
      '\ud83d',
    ],
    ...['::error::x', '##[error]x', 'word', 'GET /pets', '名前'],
  ];
  const expected = skeleton(nodesOf(parser.parse(renderComment(filledWith('word'), { linkBase: LINKS }))));
  const texts = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 6 }).map((parts) => parts.join(''));
  fc.assert(
    fc.property(texts, (text) => {
      const markdown = renderComment(filledWith(text), { linkBase: LINKS });
      const nodes = nodesOf(parser.parse(markdown));
      expect(skeleton(nodes)).toEqual(expected);
      const live = nodes.filter(({ type }) => type === 'text');
      expect(live.map(({ value }) => value).join('\n')).not.toMatch(/[@#$]|GH-\d|:\w+:|www\./);
      expect(markdown).not.toMatch(/^\s*::|##\[|(?!\n|\t)[\p{Cc}\u202e]/mu);
    }),
    { numRuns: 80, examples: pieces.map((piece) => [piece] as [string]) },
  );
});

test('4,000 added routes: under the limit, cut at a row, totals intact, saying what was left out', () => {
  const findings = [
    { rule: 'map/index', severity: 'error' as const, message: 'a count is wrong', file: 'README.md', line: 5 },
  ];
  const markdown = renderComment(review({ added: addedRoutes(4000), findings }));
  const rows = markdown.match(/^\| added \| `GET \/generated\/things\/\d+` \| none \|$/gm);
  expect(markdown.length).toBeLessThanOrEqual(MAX_COMMENT_LENGTH);
  expect(markdown.length).toBeGreaterThan(MAX_COMMENT_LENGTH - 100);
  expect(markdown).toContain('### ❌ featuremap: 1 new error, 0 families touched, 4000 routes added\n');
  expect(markdown).toContain('| `map/index` | a count is wrong | [`README.md:5`](README.md#L5) |');
  expect(markdown).toContain('<summary><b>4000 routes added</b></summary>');
  expect(markdown).toContain(
    `${rows.at(-1)}\n\n… and ${4000 - rows.length} more, left out to fit the size limit of a comment.\n\n</details>`,
  );
});

test('punctuation stays beside the code that it follows', () => {
  expect(renderComment(review({ notes: ['expected `a b`, got (`c`) from GET /pets.'] }))).toContain(
    '- Note: expected `a b`, got (`c`) from `GET /pets`.\n',
  );
});

test('no single text can push the comment over the limit', () => {
  expect(renderComment(filledWith('名/'.repeat(8000))).length).toBeLessThanOrEqual(MAX_COMMENT_LENGTH);
});

test('a saved report reads back as it was, and brings no markdown of its own', () => {
  const saved = filledWith('word');
  expect(parseReview('report.json', JSON.stringify({ ...JSON.parse(formatReview(saved)), markdown: '@team' }))).toEqual(
    saved,
  );
});

test.each([
  ['{"version": 2}', 'report.json has version 2, and this release reads version 1'],
  ['[]', 'report.json is not a saved report: it has no version'],
  ['x\n::error::y', "report.json is not a saved report: Unexpected token 'x'"],
  [formatReview(review({ head: '../../x' })), 'report.json is not a saved report: head is missing or wrong'],
])('a damaged report is refused: %#', (text, message) => {
  expect(() => parseReview('report.json', text)).toThrow(expect.objectContaining({ exitCode: 2, message }));
});
