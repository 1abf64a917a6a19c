import { expect, test } from 'vitest';
import { fix } from '../../src/check/fix.js';
import { respell } from '../../src/routes/respell.js';
import { openWorkspace } from '../../src/workspace/workspace.js';
import { family } from '../replay/support.js';
import { repository } from '../support/repository.js';

const MAP = 'feature-map/F01-family.md';
const PETS = `export default function pets(app) {
  app.get('/pets/search', () => 'found');
  app.get('/pets/:id', ({ params }) => params.id);
  app.get('/pets/:id/tag', () => 'tag');
}
`;
const APP = `import Fastify from 'fastify';\nimport pets from './routes/pets.js';\nconst app = Fastify();\npets(app);\napp.listen({});\n`;

function mapText({ search = '/pets/search', tag = 'tag', source = 'src/routes/pets.js' } = {}) {
  const header = `Routes: \`GET ${search}\`, \`GET /pets/{id}\`, \`GET /pets/{id}/${tag}\``;
  const code = `ID=7\nfeaturemap api GET ${search}?q=1\nfeaturemap api GET /pets/7\ncurl -f "$FEATUREMAP_URL/pets/$ID/${tag}"`;
  return family('F01', [{ id: 'all', code }], { header })[MAP].replace('featuremap.yaml', source);
}

function project(source?: string) {
  const repo = repository({ 'src/app.js': APP, 'src/routes/pets.js': PETS, [MAP]: mapText({ source }) });
  const mend = async () => {
    const { result } = await fix(await openWorkspace({ cwd: repo.root }));
    return result.findings.map(({ rule }) => rule).filter((rule) => rule !== 'map/index');
  };
  return { ...repo, mend };
}

test.each(['write', 'commit'] as const)('a renamed route keeps its claim and its calls, after a %s', async (save) => {
  const repo = project();
  repo[save]({ 'src/routes/pets.js': PETS.replace('/pets/search', '/search').replace('/tag', '/label') });
  expect(await repo.mend()).toEqual([]);
  expect(repo.read(MAP)).toBe(mapText({ search: '/search', tag: 'label' }));
});

test('a route with another handler is no rename', async () => {
  const repo = project();
  repo.write({ 'src/routes/pets.js': PETS.replace("/tag', () => 'tag'", "/owner', () => 'owner'") });
  expect(await repo.mend()).toEqual(expect.arrayContaining(['route/stale', 'recipe/unknown-route']));
  expect(repo.read(MAP)).toContain('/pets/$ID/tag');
});

test.each([
  ['a file', 'src/routes/pets.js', 'src/api/animals.js', 'src/api/animals.js'],
  ['a file with a line', 'src/routes/pets.js:2', 'src/api/pets.js', 'src/api/pets.js:2'],
  ['a folder', 'src/routes/', 'src/api/pets.js', 'src/api/'],
  ['a glob', 'src/routes/*.js', 'src/api/pets.js', 'src/api/*.js'],
])('Source: follows %s', async (_, source, moved, expected) => {
  const repo = project(source);
  repo.write({
    'src/routes': null,
    [moved]: `// Moved.\n${PETS}`,
    'src/app.js': APP.replace('routes/pets.js', moved.slice('src/'.length)),
  });
  expect(await repo.mend()).toEqual([]);
  expect(repo.read(MAP)).toBe(mapText({ source: expected }));
});

test.each([
  ['"/pets/$ID?full=1"', '/pets/{id}', '/animals/{petId}', '"/animals/$ID?full=1"'],
  ['/pets/"$(cat a/id)"/tag/', '/pets/{id}/tag', '/tags/{id}', '/tags/"$(cat a/id)"/'],
  ['/a/1/b/2', '/a/{x}/b/{y}', '/b/{y}/a/{x}', '/b/2/a/1'],
  ['"$PET/tag"', '/pets/{id}/tag', '/pets/{id}/label', '"$PET/label"'],
  ['/files/a/b.txt', '/files/{path:path}', '/v2/files/{path:path}', '/v2/files/a/b.txt'],
  ['"$PET/tag"', '/pets/{id}/tag', '/animals/{id}/tag', undefined],
  ['/pets', '/pets', '/shops/{shop}/pets', undefined],
  ['/pets', '/pets', '/$(id)', undefined],
])('%s, a call to %s, becomes one to %s', (word, from, to, expected) => {
  expect(respell(word, from, to)).toBe(expected);
});
