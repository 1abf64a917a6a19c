// `stored.json` holds one file of each format, as that release wrote it in the project.
import { expect, test } from 'vitest';
import stored from './873192b/stored.json';
import { project } from './project.js';

function upgraded() {
  const repo = project();
  repo.write(stored);
  return { ...repo, json: (...args: string[]) => repo.featuremap(...args, '--format', 'json').json() };
}

test('a route snapshot and accepted findings still hold', () => {
  const { findings, summary } = upgraded().json('check');
  expect(findings.filter(({ severity, file }) => severity === 'error' || file.startsWith('snapshots/'))).toEqual([]);
  expect(summary.accepted).toBe(JSON.parse(stored['snapshots/accepted.json']).findings.length);
});

test('a parity policy still holds', () => {
  expect(upgraded().json('contract', 'parity', 'upstream.json', '--policy', 'parity.yaml').ok).toBe(true);
});

test('results, history and evidence open whole', () => {
  const repo = upgraded();
  const current = (text: string) => ({ ...JSON.parse(text), version: expect.any(Number) });
  const latest = current(stored['.featuremap/latest.json']);
  expect(repo.json('results', 'show')).toMatchObject(latest);
  expect(repo.json('results', 'history').runs).toMatchObject([current(stored['.featuremap/history.jsonl'])]);
  expect(repo.featuremap('report').status).toBe(0);
  const page = repo.read('.featuremap/report.html');
  expect(page).toContain('a check failed: name');
  expect(page).toContain('F01.list/all');
  expect(repo.json('results', 'merge', '.featuremap/latest.json').results).toMatchObject(latest.results);
});

test('a saved comment opens whole', () => {
  const saved = { ...JSON.parse(stored['review.json']), version: expect.any(Number) };
  expect(upgraded().json('comment', '--from', 'review.json')).toMatchObject(saved);
});

test('an installed hook is recognised', () => {
  expect(upgraded().json('hook', 'uninstall').hooks).toMatchObject([{ hook: 'pre-commit', changed: true }]);
});
