import { afterEach, expect, test, vi } from 'vitest';
import { summarise, type RecipeResult, type RunResult } from '../../src/replay/results.js';
import { renderJunit } from '../../src/report/junit.js';
import { progressOn } from '../../src/report/run-progress.js';

const result = (id: string, more: Partial<RecipeResult>): RecipeResult => ({
  ...{ family: 'F01', ids: [id], title: 'Try', file: 'map/F01-a.md', line: 9 },
  ...{ status: 'pass', verdict: null, durationMs: 20, routes: [], evidence: [], ...more },
});

afterEach(() => void vi.unstubAllEnvs());

test('JUnit has a case for each recipe and for a server that would not start, and text stays text', () => {
  const failure = {
    line: 11,
    command: 'a <b',
    message: 'no "b"',
    exitCode: 1,
    output: '\x1b[1m]]>&',
    replay: 'featuremap run F01.b',
  };
  const results = [
    result('F01.a', {}),
    result('F01.b', { status: 'fail', verdict: 'regression', failure }),
    result('F01.c', { status: 'xfail', failure }),
    result('F02.a', { family: 'F02', status: 'skipped', reason: 'no server', durationMs: 0 }),
  ];
  const errors = [{ family: 'F02', message: 'it exited\nlog' }];
  expect(renderJunit({ results, errors, summary: summarise(results), durationMs: 1500 } as RunResult))
    .toBe(`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="featuremap" tests="5" failures="1" errors="1" skipped="2" time="1.500">
<testsuite name="F01" tests="3" failures="1" errors="0" skipped="1" time="0.060">
<testcase classname="F01" name="F01.a Try" file="map/F01-a.md" line="9" time="0.020"/>
<testcase classname="F01" name="F01.b Try" file="map/F01-a.md" line="9" time="0.020">
<failure type="regression" message="no &#34;b&#34;">map/F01-a.md:11: a &#60;b
replay: featuremap run F01.b
\ufffd[1m]]&#62;&#38;</failure>
</testcase>
<testcase classname="F01" name="F01.c Try" file="map/F01-a.md" line="9" time="0.020">
<skipped message="xfail: no &#34;b&#34;"/>
</testcase>
</testsuite>
<testsuite name="F02" tests="2" failures="0" errors="1" skipped="1" time="0.000">
<testcase classname="F02" name="Server">
<error message="it exited">it exited
log</error>
</testcase>
<testcase classname="F02" name="F02.a Try" file="map/F01-a.md" line="9" time="0.000">
<skipped message="skipped: no server"/>
</testcase>
</testsuite>
</testsuites>`);
});

test.for([
  ['', ['', '[0/2] F01.a', 'pass    F01.a Try (20 ms)\n[1/2] F01.a', ''].map((text) => `\r\x1b[2K${text}`).join('')],
  ['true', 'pass    F01.a Try (20 ms)\n'],
])('progress on a terminal with CI=%j', ([ci, expected]) => {
  vi.stubEnv('CI', ci);
  vi.stubEnv('TERM', 'xterm');
  let written = '';
  const terminal = { isTTY: true, columns: 80, hasColors: () => false, write: (text: string) => (written += text) };
  const report = progressOn(terminal as unknown as NodeJS.WriteStream);
  report({ kind: 'planned', recipes: 2 });
  report({ kind: 'started', family: 'F01', label: 'F01.a' });
  report({ kind: 'ended', result: result('F01.a', {}), transcript: '' });
  report({ kind: 'left', family: 'F01' });
  expect(written).toBe(expected);
});

test('JUnit has one skipped case where nothing was selected', () => {
  expect(
    renderJunit({ results: [], errors: [], durationMs: 5 } as unknown as RunResult)
      .split('\n')
      .slice(2, 6),
  ).toEqual([
    '<testsuite name="featuremap" tests="1" failures="0" errors="0" skipped="1" time="0.005">',
    '<testcase classname="featuremap" name="Nothing to replay" time="0.000">',
    '<skipped message="no family was selected"/>',
    '</testcase>',
  ]);
});
