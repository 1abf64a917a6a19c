import fc from 'fast-check';
import { expect, test } from 'vitest';
import { groupRoutes } from '../../src/init/group.js';

const crud = (path) => [`GET ${path}`, `POST ${path}`, `GET ${path}/{id}`, `DELETE ${path}/{id}`];
const actions = (path, amount) => Array.from({ length: amount }, (_, at) => `POST ${path}/do${at}`);
const served = (routes, file?) =>
  routes.map((route) => {
    const [method, path] = route.split(' ');
    return { method, path, file: file ?? 'app.js', handler: file && { file } };
  });
const sizes = (routes) => Object.fromEntries(groupRoutes(routes).map(({ name, routes }) => [name, routes.length]));

test('a base path is no resource', () => {
  const routes = [...crud('/shop/api/pets'), ...crud('/shop/api/v2/toys'), 'GET /shop'];
  expect(sizes(served(routes))).toEqual({ pets: 4, toys: 4, server: 1 });
});

test('a large resource gives up its largest parts until it fits', () => {
  const parts = [...actions('/pets/{id}/toys', 12), ...crud('/pets/{id}/tags'), ...actions('/pets/{id}', 10)];
  expect(sizes(served([...crud('/pets'), ...parts]))).toEqual({ pets: 18, 'pets-toys': 12 });
});

test('resources of one name are told apart by their prefix', () => {
  const admin = [...crud('/admin/users'), ...actions('/admin/jobs', 24)];
  const routes = [...admin, ...crud('/users'), ...actions('/pets', 20)];
  expect(sizes(served(routes))).toEqual({ 'admin-users': 4, jobs: 24, pets: 20, users: 4 });
});

test('a stray route goes with the others of its file', () => {
  const routes = [
    ...served([...crud('/pets'), 'GET /adopt'], 'pets.js'),
    ...served(['POST /login', 'POST /logout', 'POST /signup'], 'authRoutes.js'),
    ...served(['GET /health'], 'health.js'),
  ];
  expect(sizes(routes)).toEqual({ pets: 5, auth: 3, server: 1 });
});

test('every route gets one family, and no family has more than 25', () => {
  const segments = fc.array(fc.constantFrom('a', 'b', 'c', 'd', 'api', '{id}'), { maxLength: 4 });
  const route = fc.tuple(fc.constantFrom('GET', 'POST', 'DELETE'), segments).map(([m, s]) => `${m} /${s.join('/')}`);
  const property = fc.property(fc.uniqueArray(route, { maxLength: 200, size: 'max' }), (written) => {
    const groups = groupRoutes(served(written));
    const owned = groups.flatMap(({ routes }) => routes.map(({ method, path }) => `${method} ${path}`));
    expect(owned.sort()).toEqual(written.toSorted());
    expect(new Set(groups.map(({ name }) => name)).size).toBe(groups.length);
    expect(groups.filter(({ routes }) => routes.length > 25)).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});
