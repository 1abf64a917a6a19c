import { describe, expect, test } from 'vitest';
import { featuremap, repository, scratchFolder } from '../support/repository.js';
import { edited, SHOP } from './support.js';

const NEW_RATE = { 'src/lib/tax.ts': edited(SHOP, { 'src/lib/tax.ts': ['0.2', '0.25'] })['src/lib/tax.ts']! };

describe('affected', () => {
  test('compares from the merge base, and prints the chains', () => {
    const repo = repository(SHOP);
    const start = repo.git('rev-parse', '--short=8', 'HEAD');
    repo.commit({ 'package-lock.json': '{}' });
    repo.git('checkout', '--quiet', '-b', 'work', start);
    repo.commit(NEW_RATE);
    expect(repo.featuremap('affected', '--base', 'main')).toMatchObject({
      status: 0,
      stdout: `F01 Family F01
  direct    tax.ts RATE -> withTax -> POST /pets -> F01
F04 Family F04
  indirect  tax.ts RATE -> withTax -> POST /pets -> F04 (its recipes call the route)

2 of 5 families affected by 1 changed file since main (${start})
`,
    });
    expect(repo.featuremap('affected', '--base', 'main', '--rev', 'main', '--format', 'json').json()).toMatchObject({
      ok: true,
      families: [],
    });
  });

  test('names the changed files that nothing links to the server', () => {
    const repo = repository(SHOP);
    repo.write({ Dockerfile: '', 'db/a.sql': '', 'db/b.sql': '', 'db/c.sql': '', 'docs/a.md': '' });
    expect(repo.featuremap('affected', '--base', 'HEAD').stderr).toBe(
      'note: nothing links Dockerfile, db/a.sql, db/b.sql and 1 other file to the server; list what it needs under impact.global\n',
    );
  });

  test("--rev judges a commit with today's map when it has none, or on request", () => {
    const isOurs = ([path]: [string, string]) => path.startsWith('feature');
    const repo = repository(Object.fromEntries(Object.entries(SHOP).filter((file) => !isOurs(file))));
    const unmapped = repo.commit(NEW_RATE);
    repo.commit(SHOP);
    expect(repo.featuremap('affected', '--rev', unmapped, '--format', 'ids')).toMatchObject({
      stdout: 'F01\nF04\n',
      stderr: `note: ${unmapped} has no feature map, so the current one is used\n`,
    });

    repo.commit(NEW_RATE);
    repo.write({ 'feature-map/F04-family.md': null });
    const ids = (...args: string[]) => repo.featuremap('affected', '--rev', 'HEAD', '--format', 'ids', ...args).stdout;
    expect([ids('--base', 'HEAD^'), ids('--current-map')]).toEqual(['F01\nF04\n', 'F01\n']);
  });

  test('--staged sees the index alone', () => {
    const repo = repository(SHOP);
    repo.write(NEW_RATE);
    repo.git('add', '--all');
    repo.write({ 'src/admin/motd.txt': 'Bye' });
    expect(repo.featuremap('affected', '--staged', '--format', 'ids').stdout).toBe('F01\nF04\n');
    expect(repo.featuremap('affected', '--base', 'HEAD', '--format', 'ids').stdout).toBe('F01\nF03\nF04\n');
  });

  test('a shallow clone without the merge base gets exit 3 and the cure', () => {
    const repo = repository(SHOP);
    repo.git('branch', 'work');
    repo.commit({ 'README.md': 'main' });
    repo.git('checkout', '--quiet', 'work');
    repo.commit(NEW_RATE);
    const clone = scratchFolder();
    repo.git('clone', '--quiet', '--depth=1', '--no-single-branch', `file://${repo.root}`, clone);
    const { status, stdout, stderr } = featuremap(['affected', '--base', 'origin/main'], { cwd: clone });
    expect([status, stdout]).toEqual([3, '']);
    expect(stderr).toContain('--unshallow');
  });
});

describe('owners', () => {
  test('by Source:, by handlers and by references, and the server files that nobody owns', () => {
    const repo = repository({ ...SHOP, 'src/orphan.ts': 'export const x = 1;' });
    const paths = ['routes.ts', 'main.ts', 'src/lib/tax.ts', 'admin/motd.txt', 'orphan.ts', '../README.md'];
    const { files, unowned } = featuremap(['owners', ...paths, '--format', 'json'], { cwd: `${repo.root}/src` }).json();
    expect(
      files.map(({ path, owners }: { path: string; owners: object[] }) => [
        path,
        ...owners.map((owner) => Object.values(owner).join(' ')),
      ]),
    ).toEqual([
      ['src/routes.ts', 'F01 source src/routes.ts', 'F02 source src/routes.ts'],
      ['src/main.ts', 'F04 handler GET /health'],
      ['src/lib/tax.ts', 'F01 reference tax.ts withTax -> POST /pets'],
      ['src/admin/motd.txt', 'F03 reference routes.ts:6 -> GET /admin/motd'],
      ['src/orphan.ts'],
      ['README.md'],
    ]);
    expect(unowned).toEqual(['src/orphan.ts']);
  });

  test('--base looks a deleted file up where it still was', () => {
    const repo = repository(SHOP);
    repo.write({ 'src/lib/slug.ts': null });
    expect(repo.featuremap('owners', '--base', 'HEAD').stdout).toBe(
      'src/lib/slug.ts\n  F02  used: slug.ts slug -> GET /toys/{name}\n',
    );
    expect(repo.featuremap('owners', '../elsewhere').status).toBe(2);
  });
});

describe('baseline', () => {
  const INDEX = 'feature-map/README.md';
  const today = () => new Date().toISOString().slice(0, 10);

  test('is set, read, and used as the base', () => {
    const repo = repository({ ...SHOP, [INDEX]: '# Map\n\nFamilies.\n' });
    expect(repo.featuremap('baseline', '--format', 'json').json()).toEqual({ version: 1, ok: true, baseline: null });
    const commit = repo.git('rev-parse', 'HEAD');
    expect(repo.featuremap('baseline', '--set').status).toBe(0);
    expect(repo.read(INDEX)).toBe(
      `# Map\n\nMaintenance baseline: main@${commit.slice(0, 12)} (${today()})\n\nFamilies.\n`,
    );
    repo.commit();
    repo.commit(NEW_RATE);
    expect(repo.featuremap('baseline', '--format', 'json').json().baseline).toEqual({
      file: INDEX,
      commit,
      branch: 'main',
      date: today(),
      ahead: 2,
      behind: 0,
    });
    expect(repo.featuremap('affected', '--format', 'ids').stdout).toBe('F01\nF04\n');
  });

  test.each([
    [
      '\ufeff# Map\r\n\r\nMaintenance baseline: main@0123456 (2020-01-01), by the é pass.\r\n',
      '\ufeff# Map\r\n\r\nMaintenance baseline: MARK, by the é pass.\r\n',
    ],
    [
      '# Map\n\nMaintenance baseline: `main@0123456` (2020-01-01, full pass). More.\n',
      '# Map\n\nMaintenance baseline: MARK. More.\n',
    ],
  ])('--set changes nothing else in %j', (before, after) => {
    const repo = repository({ ...SHOP, [INDEX]: before });
    expect(repo.featuremap('baseline', '--set', 'no-such-revision').status).toBe(2);
    expect(repo.read(INDEX)).toBe(before);
    expect(repo.featuremap('baseline', '--set', 'main').status).toBe(0);
    expect(repo.read(INDEX)).toBe(
      after.replace('MARK', `main@${repo.git('rev-parse', '--short=12', 'HEAD')} (${today()})`),
    );
  });
});
