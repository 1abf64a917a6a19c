import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readExchanges } from '../../src/runtime/exchanges.js';
import { removeRun } from '../../src/runtime/lifecycle.js';
import { redactorOf } from '../../src/runtime/redact.js';
import { readRun } from '../../src/runtime/run.js';
import { everythingIn, EXAMPLE, project, tinyServer } from './support.js';

const SECRET = 'hunter two/"é\\&😀+tail';
const json = (text: string) => JSON.stringify(text).slice(1, -1);
const asciiJson = (text: string) =>
  json(text).replace(/[^ -~]|&/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

const ENCODINGS: Record<string, (text: string) => string> = {
  plain: (text) => text,
  url: encodeURIComponent,
  'url, leaving slashes': encodeURI,
  'url in lower case': (text) => encodeURIComponent(text).replace(/%../g, (escape) => escape.toLowerCase()),
  'url twice': (text) => encodeURIComponent(encodeURIComponent(text)),
  form: (text) => new URLSearchParams({ a: text }).toString().slice(2),
  json,
  'json in ASCII': asciiJson,
  'json with escaped slashes': (text) => json(text).replaceAll('/', '\\/'),
  'json twice': (text) => json(json(text)),
  'json in a url': (text) => encodeURIComponent(json(text)),
};

test.each(Object.entries(ENCODINGS))('a secret is found as %s', (_name, encode) => {
  expect(redactorOf([SECRET]).text(`a=${encode(SECRET)};`)).toBe('a=[redacted];');
  fc.assert(
    fc.property(fc.string({ unit: 'binary', maxLength: 12 }), fc.string({ maxLength: 12 }), (unusual, ascii) => {
      const secret = `sk${unusual}${ascii}end`;
      expect(redactorOf([secret]).text(`<${encode(secret)}>`)).toBe('<[redacted]>');
    }),
    { numRuns: 30 },
  );
});

test('keys, numbers, overlapping secrets and single lines are redacted, and nothing else', () => {
  const { json: redact, text } = redactorOf([
    'abcd',
    'abcdef',
    '123456',
    'no',
    '',
    'acted',
    'BEGIN\nthe-long-middle-line\nEND',
  ]);
  expect(redact({ abcd: ['abcdef', 123456, 12, null, 'no'] })).toEqual({
    '[redacted]': ['[redacted]', '[redacted]', 12, null, 'no'],
  });
  expect(text(text('BEGIN the-long-middle-line'))).toBe('BEGIN [redacted]');
});

test('a long secret, such as a key file, is found', () => {
  const file = JSON.stringify({ lines: Array.from({ length: 400 }, (_, line) => `${line}: a/b+c=`) }, null, 2);
  expect(redactorOf([file]).text(`<${json(file)}>`)).toBe('<[redacted]>');
});

test('no key or secret is printed or kept, though assertions see them', async () => {
  const { verb, root } = project({ server: EXAMPLE, secrets: ['TOKEN'] }, {}, { TOKEN: SECRET });
  const { run, key } = (await verb('launch --unsafe-unredacted')).json;
  const body = JSON.stringify({ task: { type: 'echo', text: `${SECRET} ${key}` } });
  const calls = [
    await verb('api POST /jobs --save F01.a/post --json', body, '--check', 'task.text', 'contains', SECRET),
    await verb('api POST /jobs --max-chars 36 --json', body, '--check', 'task.text', 'eq', SECRET),
    await verb('api GET /jobs --field items.0.task.text'),
    await verb(`api GET /nope/${key} -q`, `token=${SECRET}`),
    await verb('api GET /info --auth', SECRET),
    await verb(`logs --wait 20 --expect-min 1 --grep ${key}`),
    await verb('exec -- sh -c', 'echo "$TOKEN"; echo $FEATUREMAP_KEY >&2'),
    await verb('restart --rotate-key'),
    await verb('api GET /jobs --save F01.a/list'),
  ];
  expect(calls.map(({ exitCode }) => exitCode)).toEqual([0, 1, 0, 1, 2, 0, 0, 0, 0]);
  expect(calls[2]?.value).toBe('[redacted] [redacted]');
  const shown = await verb('api GET /jobs --field items.0.task.text --unsafe-unredacted --save F01.a/open');
  expect(shown.value).toBe(`${SECRET} ${key}`);

  const exchanges = readExchanges(readRun(run));
  await verb('stop');
  const evidence = everythingIn(join(root, '.featuremap'));
  expect(evidence).toContain('/nope/[redacted]?token=[redacted]');
  expect(JSON.stringify([calls, exchanges, evidence])).not.toMatch(new RegExp(`hunter|${key.slice(0, 12)}`));
});

test('state that is kept for debugging holds none of our own records', async () => {
  const { verb } = project({ server: { start: 'node server.cjs' } }, tinyServer());
  const run = readRun((await verb('launch --field run')).value);
  await removeRun(run, { keepState: true });
  const kept = readdirSync(run.dir);
  rmSync(run.dir, { recursive: true });
  expect(kept).toEqual(['home', 'state', 'tmp']);
});
