import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { unique } from '../../src/support/collections.js';
import { runInBash } from './bash.js';
import { alarmsOf, callsOf, read } from './support.js';

// Each case is `=== title`, a script, and `--- the calls that it makes`.
const cases = readFileSync(new URL('valid.txt', import.meta.url), 'utf8')
  .split(/^=== /m)
  .slice(1)
  .map((text) => /^(?<title>[^\n]*)\n(?<code>.*)\n---(?<calls>[^\n]*)\n$/s.exec(text)!.groups!)
  .map(({ title, code, calls }) => ({ title, code: code!, calls: calls!.trim().split(', ').filter(Boolean) }));

test.each(cases)('$title', ({ code, calls }) => {
  const script = read(code);
  expect(alarmsOf(script)).toEqual([]);
  expect(script.bugMarkers).toEqual([]);
  expect(unique(callsOf(script))).toEqual(calls);

  const real = runInBash(code);
  expect(real).toMatchObject({ status: 0, stderr: '' });
  expect(unique(real.calls)).toEqual(calls.map((call) => expect.stringMatching(`^${call.replaceAll('…', '.+')}$`)));
});
