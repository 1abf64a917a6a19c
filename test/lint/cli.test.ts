import { expect, test } from 'vitest';
import { declared, family, INDEX, index, PETS, project } from '../../rules/sample.js';
import { githubAnnotations } from '../../src/report/github.js';
import { sarifLog } from '../../src/report/sarif.js';
import { checkFiles } from '../support/lint.js';
import { folder } from '../support/repository.js';

const STALE = project({ [PETS]: family({ routes: '`GET /pets`, `GET /pet`' }) });
const MESSAGE = 'F01 owns GET /pet, which the server does not serve';
const HELP = 'did you mean GET /pets (featuremap.yaml:2)?';
const NO_BASE = 'note: skipped map/removed-id: there is no base to compare with; pass --base REV';

test('a finding as text, JSON, an annotation and SARIF', () => {
  const as = (format: string) => folder(STALE).featuremap('check', '--format', format);
  expect(as('text')).toMatchObject({
    status: 1,
    stdout: `error route/stale  ${MESSAGE}
  --> feature-map/F01-pets.md:5:23
   |
 5 | Routes: \`GET /pets\`, \`GET /pet\`
   |                       ^^^^^^^^
  help: ${HELP}

${NO_BASE}
failed: 1 error, 0 warnings (1 family, 1 recipe, 1 route)
`,
  });
  const place = { file: PETS, line: 5, column: 23, endLine: 5, endColumn: 31 };
  expect(as('json').json().findings).toEqual([
    {
      rule: 'route/stale',
      severity: 'error',
      message: MESSAGE,
      ...place,
      related: [],
      help: HELP,
      family: 'F01',
      fixable: false,
    },
  ]);
  expect(as('github').stdout).toBe(
    `::error file=${PETS},line=5,col=23,endColumn=31,title=route/stale::${MESSAGE}%0A${HELP}\n`,
  );

  const { version, runs } = as('sarif').json();
  const artifactLocation = { uri: PETS, uriBaseId: '%SRCROOT%' };
  expect([version, runs[0].tool.driver.rules[runs[0].results[0].ruleIndex].id]).toEqual(['2.1.0', 'route/stale']);
  expect(runs[0].results).toEqual([
    {
      ...{
        ruleId: 'route/stale',
        ruleIndex: expect.any(Number),
        level: 'error',
        message: { text: `${MESSAGE}\n${HELP}` },
      },
      locations: [
        {
          physicalLocation: { artifactLocation, region: { startLine: 5, startColumn: 23, endLine: 5, endColumn: 31 } },
        },
      ],
      relatedLocations: [],
      partialFingerprints: {
        'featuremap/v1': expect.stringMatching(/^\w+:1$/),
        primaryLocationLineHash: expect.stringMatching(/^\w+:1$/),
      },
    },
  ]);
});

test('an annotation escapes its text and its properties', () => {
  const finding = {
    rule: 'a/b',
    severity: 'warn' as const,
    message: '100%\r\n::error::x',
    file: 'a,b:c.md',
    line: 1,
    column: 1,
    related: [],
  };
  expect(githubAnnotations([finding])).toEqual([
    '::warning file=a%2Cb%3Ac.md,line=1,col=1,title=a/b::100%25%0D%0A::error::x',
  ]);
});

test('SARIF doubles braces, which would start a placeholder', async () => {
  const result = await checkFiles(project({ [PETS]: family({ routes: '`GET /pets`, `PUT /toys/{id}`' }) }));
  const [{ message }] = (sarifLog(result, []) as { runs }).runs[0].results;
  expect(message.text).toMatch(/^F01 owns PUT \/toys\/\{\{id\}\}, which/);
});

test('SARIF fingerprints differ between findings, and hold when lines move', async () => {
  const fingerprints = async (lead: string) => {
    const result = await checkFiles(
      project({ [PETS]: lead + family({ routes: '`GET /pets`, `GET /a`, `GET /a`, `GET /b`' }) }),
    );
    return (sarifLog(result, []) as { runs }).runs[0].results.map(
      (entry) => entry.partialFingerprints.primaryLocationLineHash,
    );
  };
  const before = await fingerprints('');
  expect([new Set(before).size, await fingerprints('\n\n')]).toEqual([3, before]);
});

test('--fix --dry-run shows the diff and writes nothing; --fix writes it', () => {
  const wrong = index('| F01 | [Pets](F01-pets.md) | 2 |');
  const disk = folder(project({ [INDEX]: wrong }));
  const diff =
    '-| F01 | [Pets](F01-pets.md) | 2 |\n+| F01 | [Pets](F01-pets.md) | 1 |\n\nwould fix 1 finding in 1 file\n';
  expect(disk.featuremap('check', '--fix', '--dry-run')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining(diff),
  });
  expect(disk.read(INDEX)).toBe(wrong);
  expect([disk.featuremap('check', '--fix').status, disk.read(INDEX)]).toEqual([0, index()]);
});

test('snapshot writes a route a line, and check then notices a change', () => {
  const disk = folder(project());
  expect(disk.featuremap('snapshot').stdout).toBe('wrote 1 route to snapshots/routes.json\n');
  expect(disk.read('snapshots/routes.json')).toBe(
    '{\n  "version": 1,\n  "routes": [\n    {"route":"GET /pets"}\n  ]\n}\n',
  );
  disk.write(declared('GET /pets', 'HEAD /pets'));
  expect(disk.featuremap('check').stdout).toContain('error route/snapshot  the snapshot lacks HEAD /pets\n');
});

test("--rules loads a team's rule for check and explain; --accept records its finding", () => {
  const rule =
    "export default { name: 'team/no', summary: 'Never.', check: ({ report }) => report({ file: 'x', message: 'no' }) };";
  const disk = folder(project({ 'rules.mjs': rule }));
  const check = (...flags: string[]) => disk.featuremap('check', '--rules', 'rules.mjs', ...flags).status;
  expect([check(), check('--accept'), check()]).toEqual([1, 0, 0]);
  expect(disk.featuremap('explain', 'team/no', '--rules', 'rules.mjs').stdout).toBe(
    '# team/no\n\nNever. Default: error.\n',
  );
  expect(disk.featuremap('explain', 'stale')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('did you mean route/stale?'),
  });
});

test('a wrong option is an error in JSON too', () => {
  const { status, json } = folder().featuremap('check', '--bogus', '--format', 'json');
  expect([status, json()]).toEqual([2, { version: 1, ok: false, error: { message: "unknown option '--bogus'" } }]);
});
