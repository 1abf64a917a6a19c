// A small project that gives every command something to say, and every stored format something to hold.
import { family, TINY_SERVER } from '../replay/support.js';
import { repository } from '../support/repository.js';

const server = (routes: string) => `import express from 'express';
const app = express();
app.use(express.json());
app.get('/pets', function list(req, res) { res.json([]); });
${routes}
app.get(unknown(), (req, res) => res.end());
app.listen(process.env.PORT);
`;

const document = (type: string, more: object) =>
  JSON.stringify({
    openapi: '3.1.0',
    info: { title: 'Pets', version: '1' },
    paths: {
      '/pets': {
        get: {
          parameters: [{ name: 'limit', in: 'query', schema: { type } }],
          responses: { 200: { description: '' } },
        },
      },
      ...more,
    },
  });

const operation = { responses: { 200: { description: '' } } };

const RECIPES = [
  { id: 'list', code: 'featuremap api GET /pets --save F01.list/all' },
  { id: 'bug', marker: 'known bug #3', code: 'featuremap api GET /pets --expect 201  # bug' },
  { id: 'later', marker: 'blocked: no key', code: 'true' },
  { id: 'fails', code: 'featuremap api GET /pets --check name eq rex' },
];

/** Its second commit removes one route, adds another and breaks the contract. */
export function project() {
  const repo = repository({
    '.gitignore': '.featuremap\n',
    'featuremap.yaml': JSON.stringify({
      version: 1,
      entry: 'src/app.js',
      openapi: 'openapi.json',
      server: { start: TINY_SERVER },
    }),
    'src/app.js': server("app.get('/old', (req, res) => res.end());"),
    'openapi.json': document('string', { '/old': { get: operation } }),
    'upstream.json': document('boolean', { '/toys': { get: operation } }),
    ...family('F01', RECIPES, { header: 'Routes: `GET /pets`, `GET /old`' }),
    ...family('F02', [{ id: 'client', code: 'python3 client.py || true' }]),
  });
  const base = repo.git('rev-parse', 'HEAD');
  repo.commit({
    'src/app.js': server("app.post('/new', (req, res) => res.end());"),
    'openapi.json': document('integer', { '/new': { post: operation } }),
    'feature-map/README.md': `# Map\n\n[One](F01-family.md), [two](F02-family.md)\n\nMaintenance baseline: main@${base} (2026-01-02)\n`,
  });
  return repo;
}
