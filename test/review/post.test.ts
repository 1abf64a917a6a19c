import { expect, test } from 'vitest';
import { renderComment } from '../../src/review/comment.js';
import { postComment } from '../../src/review/github/post.js';
import { ACTIONS, github, HEAD, person, TOKEN } from '../support/github.js';
import { addedRoutes, review } from '../support/review.js';

const comment = (routes: number, map = 'feature-map') => renderComment(review({ map, added: addedRoutes(routes) }));
const [OLD, NEW] = [comment(1), comment(2)];

/** Posts without waiting, and says how long it would have. */
async function post({ target }, body = NEW, options = {}) {
  const waits: number[] = [];
  const wait = async (seconds: number) => void waits.push(seconds);
  const outcome = await postComment(target, body, { ...options, wait }).catch(
    (e) => `${e.exitCode} ${e.message} / ${e.help}`,
  );
  return { outcome, waits };
}

test('one comment is opened, left alone and updated; another map has its own', async () => {
  const api = await github();
  const outcomes = [];
  for (const body of [OLD, OLD, comment(1, 'other-map'), NEW]) outcomes.push((await post(api, body)).outcome);
  expect(outcomes).toEqual(['created', 'unchanged', 'created', 'updated']);
  expect(api.comments.map(({ body }) => body)).toEqual([NEW, comment(1, 'other-map')]);
  expect(api.writes()).toEqual(['POST /issues/7/comments', 'POST /issues/7/comments', 'PATCH /issues/comments/1000']);
});

test('a comment that the forge trimmed is unchanged; one that was edited is restored', async () => {
  const api = await github();
  const ours = api.add(NEW.trim().replaceAll('\n', '\r\n'), ACTIONS);
  expect((await post(api)).outcome).toBe('unchanged');
  ours.body += 'All fine!';
  expect([(await post(api)).outcome, ours.body]).toEqual(['updated', NEW]);
});

test('our comment is the 117th of 130: one update and no new comment', async () => {
  const api = await github();
  for (let n = 1; n <= 130; n++) api.add(n === 117 ? OLD : `comment ${n}`, n === 117 ? ACTIONS : undefined);
  await post(api);
  expect(api.requests).toEqual([
    'GET /issues/7/comments?per_page=100',
    'GET /issues/7/comments?per_page=100&page=2',
    'GET /user',
    'PATCH /issues/comments/1116',
  ]);
});

test.each([
  ['an app', { self: ACTIONS }, [OLD]],
  ['a person', { self: person('maintainer') }, [OLD]],
  ['a person who may not ask who they are', { self: person('maintainer'), maySeeSelf: false }, []],
])('with the token of %s, quoted and pasted copies are left alone', async (_, options, exactCopies) => {
  const api = await github(options);
  const copies = [OLD.replace(/^/gm, '> '), `See:\n${OLD}`, `${OLD}\nIs this right?`, ...exactCopies];
  for (const copy of copies) api.add(copy);
  expect([(await post(api, OLD)).outcome, (await post(api)).outcome]).toEqual(['created', 'updated']);
  expect(api.comments.map(({ body }) => body)).toEqual([...copies, NEW]);
});

test('updateOnly opens no comment, but corrects an earlier one', async () => {
  const api = await github();
  expect((await post(api, NEW, { updateOnly: true })).outcome).toBe('skipped');
  api.add(OLD, ACTIONS);
  expect((await post(api, NEW, { updateOnly: true })).outcome).toBe('updated');
});

test('4,000 added routes are one comment that the API takes', async () => {
  const api = await github();
  expect([(await post(api, comment(4000))).outcome, api.comments.length]).toEqual(['created', 1]);
});

const inSeconds = (seconds: number) => String(Math.floor(Date.now() / 1000) + seconds);
const spent = (seconds: number) => ({ 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': inSeconds(seconds) });

test.each([
  ['retry-after comes first', () => ({ status: 403, headers: { 'retry-after': '7', ...spent(90) } }), 7, 7],
  ['then the reset time', () => ({ status: 403, headers: spent(90) }), 75, 90],
  ['a bare 429 takes a minute', () => ({ status: 429 }), 60, 60],
  ['so does a secondary limit', () => ({ status: 403, message: 'You have exceeded a secondary rate limit' }), 60, 60],
  ['a server error takes a second', () => ({ status: 502 }), 1, 1],
])('%s', async (_, fault, least, most) => {
  for (const method of ['GET', 'POST']) {
    const api = await github();
    api.faults.push({ method, ...fault() });
    const { outcome, waits } = await post(api);
    expect([outcome, api.comments.length, waits.map((wait) => least <= wait && wait <= most)]).toEqual([
      'created',
      1,
      [true],
    ]);
  }
});

test('a write that failed but took effect is not made twice', async () => {
  const api = await github();
  api.faults.push({ method: 'POST', status: 502, applied: true });
  expect([(await post(api)).outcome, api.writes()]).toEqual(['created', ['POST /issues/7/comments']]);
});

test('tries and waits are bounded', async () => {
  const api = await github();
  api.faults.push(...Array(4).fill({ method: 'POST', status: 500 }), {
    method: 'POST',
    status: 429,
    headers: { 'retry-after': '3000' },
  });
  expect(await post(api)).toEqual({
    outcome: '3 GitHub answered 500 for acme/pets#7: Error / run the job again later',
    waits: [1, 2, 4],
  });
  expect(await post(api)).toEqual({
    outcome:
      '3 GitHub answered 429 for acme/pets#7: Error / the rate limit lasts another 3000 s; run the job again then',
    waits: [],
  });
});

test('a read-only token is refused once', async () => {
  const api = await github({ readOnly: true });
  expect([await post(api), api.writes().length]).toEqual([{ outcome: 'refused', waits: [] }, 1]);
});

test('other failures name their cure, and never the token', async () => {
  const api = await github();
  const failure = async (change) => (await post({ target: { ...api.target, ...change } })).outcome;
  expect(await failure({ token: `${TOKEN}x` })).toBe(
    '3 GitHub answered 401 for acme/pets#7: Bad credentials: token *** / GITHUB_TOKEN is wrong or has expired',
  );
  expect(await failure({ number: 8 })).toMatch(
    /^3 GitHub answered 404 for acme\/pets#8: Not Found \/ check --repo and --pr/,
  );
  await api.close();
  expect(await failure({})).toMatch(/^3 cannot reach http:\/\/127\.0\.0\.1:\d+\/api\/v3: /);
});

test("a report is posted only to the pull request that is at the run's commit", async () => {
  const api = await github();
  expect((await post(api, NEW, { expectedHead: 'c'.repeat(40) })).outcome).toBe('outdated');
  expect((await post(api, NEW, { expectedHead: HEAD })).outcome).toBe('created');
});
