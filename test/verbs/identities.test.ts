// `--as`, against a server that forgets its sessions when it restarts.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readExchanges } from '../../src/runtime/exchanges.js';
import { readRun } from '../../src/runtime/run.js';
import { readProgram } from '../../src/recipes/read.js';
import { alarmsOf, callsOf } from '../recipes/support.js';
import { family, project as replayed } from '../replay/support.js';
import { PROJECT_ROOT } from '../support/repository.js';
import { everythingIn, project } from './support.js';

const SERVER = `
const sessions = new Set(process.env.LASTING ? ['session-lasting'] : []);
let logins = 0;
const isKnown = ({ headers }) => sessions.has((headers.authorization ?? headers.cookie ?? '').replace(/^(Bearer |sid=)/, ''));
const server = require('node:http').createServer((request, response) => {
  if (request.url === '/login') {
    const id = 'session-' + (process.env.LASTING ? 'lasting' : Math.random());
    sessions.add(id), logins++;
    return response.setHeader('set-cookie', 'sid=' + id).end(JSON.stringify({ id }));
  }
  response.statusCode = request.url === '/me' && !isKnown(request) ? 401 : 200;
  response.end(JSON.stringify({ logins, sent: request.headers.authorization }));
}).listen(process.env.PORT, '127.0.0.1');
new (require(${JSON.stringify(join(PROJECT_ROOT, 'node_modules/ws'))}).WebSocketServer)({ server, verifyClient: ({ req }) => isKnown(req) });`;
const LOGIN = 'featuremap api POST /login --field id';

async function launched(identities: object, env = {}) {
  const made = project({ server: { start: 'node server.cjs', env }, identities }, { 'server.cjs': SERVER });
  return { ...made, run: readRun((await made.verb('launch --field run')).value) };
}

test('calls share one login, which is renewed once a restart has voided it', async () => {
  const { verb, run } = await launched({ ann: { login: LOGIN } });
  const logins = async () => (await verb('api GET /me --as ann --field logins')).value;
  expect(await Promise.all([logins(), logins()])).toEqual(['1', '1']);
  expect((await verb('ws listen /socket --as ann --count 0')).exitCode).toBe(0);
  await verb('restart');
  expect((await verb('api GET /me --as ann --expect 401')).exitCode).toBe(0);
  expect([await logins(), await logins()]).toEqual(['1', '1']);
  const byLogin = readExchanges(run).filter(({ login }) => login === 'ann');
  expect(byLogin.map(({ answered }) => answered?.path)).toEqual(['/login', '/login']);
});

test('a login that outlives a restart is kept', async () => {
  const { verb } = await launched({ ann: { login: LOGIN } }, { LASTING: 1 });
  await verb('api GET /me --as ann');
  await verb('restart');
  expect((await verb('api GET /me --as ann --field logins')).value).toBe('0');
});

test('an identity can go by cookie, and then sends no key', async () => {
  const { verb } = await launched({
    jar: { login: 'featuremap api POST /login', cookies: true },
    header: { login: LOGIN, header: 'Cookie: sid=${CREDENTIAL}' },
  });
  expect((await verb('api GET /me --as jar --field .')).value).toBe('{"logins":1}');
  expect((await verb('api GET /me --as header --field .')).value).toBe('{"logins":2}');
  await verb('restart');
  expect((await verb('ws listen /socket --as jar --count 0')).exitCode).toBe(0);
});

test.each([
  ['echo token-1234; echo why >&2; exit 4', 3, 'the login of ann failed with exit code 4:\nwhy'],
  [`${LOGIN} --expect 201`, 3, expect.stringContaining('"id": "[redacted]"')],
  ['true', 3, 'the login of ann printed no credential'],
  ['echo a; echo b', 3, 'the login of ann printed several lines'],
  ['featuremap api GET /me --as ann', 3, expect.stringContaining('the login of ann needs itself: ann -> ann')],
])('the login `%s` is an error', async (login, exitCode, message) => {
  const { verb } = await launched({ ann: { login } });
  expect(await verb('api GET /me --as ann')).toMatchObject({ exitCode, json: { error: { message } } });
  expect((await verb('api GET /me --as anne')).json.error).toEqual({
    message: 'there is no identity "anne"',
    help: 'did you mean ann?',
  });
});

test('a replay captures several values, and keeps no credential', async () => {
  const config = { server: { start: 'node server.cjs' }, identities: { ann: { login: LOGIN } } };
  const capture = (flags: string) => `eval "$(featuremap api GET /me ${flags})"`;
  const { replay, root, lineOf } = replayed({
    'featuremap.yaml': JSON.stringify(config),
    'server.cjs': SERVER,
    ...family('F01', [
      {
        id: 'a',
        code: `${capture('--as ann --capture N=logins --capture S=sent')}\necho "$S"\n[[ $N$S == "1Bearer s"* ]]`,
      },
      { id: 'b', code: `${capture('--capture N=logins')}\necho after` },
    ]),
  });
  const { statuses, results } = await replay();
  expect(statuses).toEqual({ 'F01.a': 'pass', 'F01.b': 'fail' });
  expect(results[1]?.failure).toMatchObject({ line: lineOf('F01', '/me --capture'), actual: 'status 401' });
  expect(everythingIn(join(root, '.featuremap'))).not.toContain('session-0');
});

test('the linter knows the names, what a login calls, and what --capture sets', () => {
  const code = [
    'featuremap api GET /me --as ann',
    'eval "$(featuremap api GET /pets --as ann --expect 200 --capture ID=0.id)"',
    'featuremap ws listen "/pets/$ID" --as bob',
    'echo "$OTHER"',
  ].join('\n');
  const recipes = [{ blocks: [{ code, line: 1, indent: 0 }] }];
  const [script] = readProgram({ preconditions: [], recipes } as never, {}, { ann: { login: LOGIN } }).recipes;
  expect(callsOf(script!)).toEqual(['POST /login', 'GET /me', 'GET /pets', expect.stringMatching(/^WS \/pets\/\W/)]);
  expect(script!.calls.map(({ login }) => login)).toEqual(['ann', undefined, undefined, undefined]);
  expect(alarmsOf(script!)).toEqual(['3 there is no identity "bob"', '4 unset OTHER']);
});
