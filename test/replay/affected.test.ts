import { expect, test } from 'vitest';
import { config, family, project, TINY_SERVER } from './support.js';

const server = (pets: number, toys: number) => `import Fastify from 'fastify';
const app = Fastify();
app.get('/pets', async () => ${pets});
app.get('/toys', async () => ${toys});
app.listen({ port: 3000 });
`;

test('--affected replays the families that a change reaches, and says how many it left out', async () => {
  const repo = project({
    'featuremap.yaml': config(TINY_SERVER, { entry: 'server.js' }),
    'server.js': server(1, 1),
    ...family('F01', [{ id: 'pets', code: 'featuremap api GET /pets' }], { header: 'Routes: `GET /pets`' }),
    ...family('F02', [{ id: 'toys', code: 'featuremap api GET /toys' }], { header: 'Routes: `GET /toys`' }),
    ...family('F03', [{ id: 'client', code: 'featuremap exec -- node client.js' }]),
  });
  const affected = async (...args: string[]) => (await repo.cli(['run', '--affected', ...args])).stdout;
  const planned = async (...args: string[]) =>
    JSON.parse(await affected('--dry-run', '--format', 'json', ...args)).recipes.map(
      (one: { family: string }) => one.family,
    );
  expect(await affected('--base', 'main')).toBe('Left out 3 families.\nNothing was replayed.\n');

  repo.write({ 'server.js': server(2, 1) });
  repo.git('add', 'server.js');
  repo.write({ 'server.js': server(2, 2) });
  expect(await affected('--staged')).toMatch(
    /^Left out 2 families\. F03 may be affected too: add --uncertain to replay it\.\n1 pass in 1 family/,
  );
  expect(await planned('--base', 'main')).toEqual(['F01', 'F02']);
  expect(await planned('--staged', '--uncertain')).toEqual(['F01', 'F03']);
});
