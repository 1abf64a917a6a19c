import { expect, test } from 'vitest';
import { RouteMatcher, UNKNOWN_PART } from '../../src/routes/match.js';
import { formatRoute, parseRoute } from '../../src/routes/route.js';

const matcher = new RouteMatcher(
  [
    'GET /pets/{id}',
    'GET /pets/mine',
    'PUT /pets/{id}',
    'GET /pets/{id}.json',
    'ALL /files/{rest:path}',
    'GET /files/{name}/size',
    'WS /feed',
  ].map(parseRoute),
);

test.each([
  ['GET /pets/7?full=1', ['GET /pets/{id}']],
  ['GET /pets/mine', ['GET /pets/mine']],
  ['HEAD /pets/mine', ['GET /pets/mine']],
  ['GET /pets/7.json', ['GET /pets/{id}.json']],
  ['GET /pets/$', ['GET /pets/{id}']],
  ['$ /pets/7', ['GET /pets/{id}', 'PUT /pets/{id}']],
  ['GET /files/a/size', ['GET /files/{name}/size']],
  ['POST /files/a/b/c', ['ALL /files/{rest:path}']],
  ['GET /pets/', []],
  ['GET /feed', []],
])('%s reaches %j', (call, expected) => {
  const [method, path] = call.replaceAll('$', UNKNOWN_PART).split(' ');
  expect(matcher.match(method, path).map(formatRoute)).toEqual(expected);
});

test.each(['get /a/:id/*', 'GET /a/<int:id>/<path:path>', ' GET  /a/{id:int}/{path:path} '])(
  '%j is read as people mean it',
  (text) => {
    expect(parseRoute(text)).toEqual({ method: 'GET', path: '/a/{id}/{path:path}' });
  },
);

test('a route that takes either slash is reached by both spellings, after one that is spelt as the call', () => {
  const [bare, slashed] = ['/pets', '/pets/'].map((path) => ({ method: 'GET', path, eitherSlash: true }));
  expect(new RouteMatcher([bare!]).match('GET', '/pets/')).toEqual([bare]);
  expect(new RouteMatcher([slashed!]).match('GET', '/pets')).toEqual([slashed]);
  expect(new RouteMatcher([bare!, slashed!]).match('GET', '/pets/')).toEqual([slashed]);
});
