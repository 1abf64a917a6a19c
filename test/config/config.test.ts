import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { configJsonSchema } from '../../src/config/json-schema.js';
import { memoryWorkspace, PROJECT_ROOT } from '../support/repository.js';

const configOf = async (text: string) => (await memoryWorkspace({ 'featuremap.yaml': text })).config;
const CLEAN = 'map: docs/map\nserver:\n  start: node main.js\n';

test.each([
  ['a byte-order mark and CRLF', `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`],
  ['another spelling of a path', CLEAN.replace('docs/map', '.\\docs\\map/')],
  ['a key whose lines are commented out', `${CLEAN}rules:\n#  route/undriven: off\n`],
  ['JSON', JSON.stringify(parse(CLEAN))],
])('%s changes nothing', async (_, text) => {
  expect(await configOf(text)).toEqual({ map: 'docs/map', server: { start: 'node main.js' } });
});

test.each(['version: 1', 'version: "1"'])('%s is this format', async (text) => {
  expect(String((await configOf(text)).version)).toBe('1');
});

test('the file may end in .yml', async () => {
  expect(await memoryWorkspace({ 'featuremap.yml': 'map: a' })).toMatchObject({
    configFile: 'featuremap.yml',
    config: { map: 'a' },
  });
});

test('a number may stand in quotes', async () => {
  expect(await configOf(`run: { jobs: "3", timeout: '1.5', keep: 7 }`)).toEqual({
    run: { jobs: 3, timeout: 1.5, keep: 7 },
  });
});

test.each([
  [
    'run:\n  timeout: 30s\n',
    'featuremap.yaml:2: run.timeout: Invalid input: expected number, received string',
    undefined,
  ],
  ['run:\n  jobs: "0"\n', 'featuremap.yaml:2: run.jobs: Too small: expected number to be >0', undefined],
  ['server:\n  strat: x\n', 'featuremap.yaml:2: unknown key server.strat', /^did you mean start\?/],
  ['map: ../other\n', 'featuremap.yaml:1: map: expected a path inside the repository, from its root', undefined],
  ['version: 2\n', 'featuremap.yaml:1: version: this release reads version 1 only; upgrade featuremap', undefined],
  [`\`\`\`yaml\n${CLEAN}\`\`\`\n`, 'featuremap.yaml:1: a markdown fence is not YAML', /^remove/],
  [
    CLEAN.replace('start: ', 'start:\u00a0'),
    'featuremap.yaml:3: a no-break space stands where YAML needs a plain one',
    /^retype/,
  ],
  [
    CLEAN.replace('  start', '\u00a0\u00a0start'),
    'featuremap.yaml:3: a no-break space stands where YAML needs a plain one',
    /^retype/,
  ],
  [CLEAN.replace('  start', '\tstart'), 'featuremap.yaml:3: Tabs are not allowed as indentation', /^mend the YAML/],
])('%j names its cause', async (text, message, help) => {
  await expect(configOf(text)).rejects.toMatchObject({
    exitCode: 2,
    message,
    help: help && expect.stringMatching(help),
  });
});

test('the JSON Schema is current (`npm test -- -u` rewrites it), and judges configs as we do', async () => {
  const schema = configJsonSchema();
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(
    join(PROJECT_ROOT, 'featuremap.schema.json'),
  );
  const validate = new Ajv({ strict: false, validateFormats: false }).compile(schema);
  const configs = [readFileSync(join(PROJECT_ROOT, 'featuremap.yaml'), 'utf8'), 'server:\n  strat: x\n'];
  expect(configs.map((text) => validate(parse(text)))).toEqual([true, false]);
});
