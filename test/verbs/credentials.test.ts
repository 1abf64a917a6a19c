// Credentials that no config names.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { maskJson, maskText } from '../../src/runtime/credentials.js';
import { family, project } from '../replay/support.js';
import { everythingIn, tinyServer } from './support.js';

test.each([
  ['got eyJhbGciOiJIUzI1NiJ9.eyJhIjoxfQ.c2ln here', 'got # here'],
  [`--header 'Authorization: Basic YTpi' --expect 200`, `--header 'Authorization: Basic #' --expect 200`],
  [`--header "Authorization: Bearer $TOKEN" --form password=$PW`, undefined],
  [`--cookie 'a=1; b=2' --header 'X-Auth-Token: abc'`, `--cookie 'a=#; b=#' --header 'X-Auth-Token: #'`],
  ['--cookie sid=1 --expect 200', '--cookie sid=# --expect 200'],
  ['< Set-Cookie: sid=abc; Path=/; HttpOnly', '< Set-Cookie: sid=#; Path=/; HttpOnly'],
  ['{"set-cookie":["sid=abc; Path=/"]}', '{"set-cookie":["sid=#; Path=/"]}'],
  ['{"user": "ann", "newPassword": "a \\" b"}', '{"user": "ann", "newPassword": "#"}'],
  ['"{\\"access_token\\":\\"abc\\"}"', '"{\\"access_token\\":\\"#\\"}"'],
  [`{ password: 'ann', 'client_secret': 'b' }`, `{ password: '#', 'client_secret': '#' }`],
  [`GET /a?api_key=k&page=2 --form 'password=a b'`, `GET /a?api_key=#&page=2 --form 'password=#'`],
  ['postgres://ann:pw@db:5432/a and curl -u ann:pw', 'postgres://ann:#@db:5432/a and curl -u ann:#'],
  ['Unexpected token: } in a Bearer authentication; "max_tokens": 5, "token_type": "bearer"', undefined],
])('in the text %s', (text, masked = text) => {
  expect(maskText(text)).toBe(masked.replaceAll('#', '[redacted]'));
  expect(maskText(maskText(text))).toBe(maskText(text));
});

test('in JSON, a field is known by its name', () => {
  const kept = { max_tokens: 5, hasPassword: true, jwt: null, secret: '', key: 'a' };
  const given = { ...kept, pin_token: 1234, tokens: ['a'], token: { value: 'b', type: 'c' } };
  expect(maskJson(given, () => '#')).toEqual({
    ...kept,
    pin_token: '#',
    tokens: ['#'],
    token: { value: '#', type: 'c' },
  });
});

test('a recipe gets its credentials, and nothing that is kept has them, even when the login fails', async () => {
  const server = tinyServer(`request.on('data', (body) => console.log('tried ' + JSON.parse(body).password));
    request.on('end', () => response.setHeader('set-cookie', 'sid=cookie-77; Path=/').end('{"access_token": "tok-" }'.replace('-', '-4711')))`);
  const login = `featuremap api POST /login --json '{"password": "wrong-password"}'`;
  const { replay, root } = project({
    'featuremap.yaml': JSON.stringify({ server: { start: 'node server.cjs' } }),
    ...server,
    ...family('F01', [
      {
        id: 'uses',
        code: `T=$(${login} --field access_token --save F01.uses/login)\necho "got $T"\n[[ $T == tok-47?? ]]\n[[ $(${login}) == *tok-47* ]]`,
      },
      { id: 'bug', marker: 'known bug', code: `${login} --expect 401 # bug: response.body.access_token matches ^tok` },
      { id: 'wrong-password', code: `${login} --all-headers --check . eq 1 --check-header set-cookie missing` },
    ]),
  });
  const { statuses, results } = await replay();
  expect(statuses).toEqual({ 'F01.uses': 'pass', 'F01.bug': 'xfail', 'F01.wrong-password': 'fail' });
  expect(results[2]?.failure?.actual).toBe(
    'header set-cookie "sid=[redacted]; Path=/"; body {"access_token":"[redacted]"}',
  );
  expect(everythingIn(join(root, '.featuremap'))).not.toMatch(/4711|cookie-77|[" ]wrong-password/);
});
