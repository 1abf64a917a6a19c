import { findAffected } from '../../src/impact/affected.js';
import { workspaceAt } from '../../src/workspace/workspace.js';
import { memoryTree } from '../../src/repo/memory-tree.js';
import { memoryWorkspace } from '../support/repository.js';

export type Sources = Record<string, string>;
/** By path: new content, null to delete, or a replacement within the file. */
export type Edits = Record<string, string | null | [from: string, to: string]>;

export function family(id: string, routes: string[], { source = ['nowhere/'], shell = 'true' } = {}): Sources {
  const ticked = (items: string[]) => items.map((item) => `\`${item}\``).join(', ');
  const text = `# Family ${id}

Source: ${ticked(source)}

Routes: ${ticked(routes) || 'none'}

## Sub-features

- \`${id}.works\`: it works.

## How to get to it (agent POV)

- REST.

## Driving it with featuremap

- **Works (\`${id}.works\`).** Try it.
  \`\`\`sh
  ${shell}
  \`\`\`

## Gotchas

- None.
`;
  return { [`feature-map/${id}-family.md`]: text };
}

export function edited(files: Sources, edits: Edits): Sources {
  const result = { ...files };
  for (const [path, edit] of Object.entries(edits)) {
    if (edit === null) delete result[path];
    else if (typeof edit === 'string') result[path] = edit;
    else if (result[path]?.includes(edit[0])) result[path] = result[path].replace(edit[0], () => edit[1]);
    else throw new Error(`${path} does not hold ${edit[0]}`);
  }
  return result;
}

export async function affectedBy(files: Sources, edits: Edits) {
  const workspace = await memoryWorkspace(edited(files, edits));
  return findAffected(workspace, { workspace: await workspaceAt(workspace, memoryTree(files)) });
}

/** `F01 F02?` for a direct and an indirect family, and `all` when a global reason holds. */
export async function selectedBy(files: Sources, edits: Edits) {
  const { families } = await affectedBy(files, edits);
  if (families.some(({ reasons }) => reasons.some(({ kind }) => kind === 'global'))) return 'all';
  return families.map(({ id, kind }) => (kind === 'direct' ? id : `${id}?`)).join(' ');
}

/** F01 and F02 share a router file, F03 is behind a hook, F04 calls F01's route, and F05 has no routes. */
export const SHOP: Sources = {
  'featuremap.yaml': 'entry: src/main.ts\nserver:\n  start: bash scripts/start.sh\n  ready: /health\n',
  'package.json': '{"name": "shop", "type": "module"}',
  'package-lock.json': '{"lockfileVersion": 3}',
  'README.md': '# Shop\n',
  'scripts/start.sh': 'node src/main.ts\n',
  'src/main.ts': `import Fastify from 'fastify';
import { adminRoutes } from './admin/routes.js';
import { config } from './config.js';
import { shopRoutes } from './routes.js';
const app = Fastify();
app.get('/health', () => 'ok');
app.get('/report', () => config.title);
await app.register(shopRoutes);
await app.register(adminRoutes, { prefix: '/admin' });
await app.listen({ port: config.port });
`,
  'src/config.ts': `export const config = { port: 3000, title: 'Shop' };\n`,
  'src/routes.ts': `import { slug, withTax } from './lib/index.js';
import { Shelf } from './lib/shelf.js';
const shelf = new Shelf();
function listToys() {
  return shelf.all();
}
export async function shopRoutes(app) {
  const petSchema = { body: { type: 'object' } };
  app.post('/pets', { schema: petSchema }, (request) => {
    return withTax(request.body.price);
  });
  app.get('/toys', listToys);
  app.get('/toys/:name', (request) => slug(request.params.name));
}
`,
  'src/lib/index.ts': `export * from './tax.js';\nexport { slug } from './slug.js';\n`,
  'src/lib/tax.ts': `const RATE = 0.2;\nexport function withTax(price: number) {\n  return price * (1 + RATE);\n}\n`,
  'src/lib/slug.ts': `export const slug = (name: string) => name.toLowerCase();\n`,
  'src/lib/shelf.ts': `export class Shelf {
  items = ['ball'];
  all() {
    return this.sorted();
  }
  sorted() {
    return this.items.toSorted();
  }
  purge() {
    return 0;
  }
}
`,
  'src/admin/routes.ts': `import { readFileSync } from 'node:fs';
import { guard } from './guard.js';
export async function adminRoutes(app) {
  app.addHook('onRequest', guard);
  app.post('/purge', (request) => request.shelf.purge());
  app.get('/motd', () => readFileSync('src/admin/motd.txt'));
}
`,
  'src/admin/guard.ts': `export async function guard(request) {\n  if (!request.headers.key) throw new Error('no');\n}\n`,
  'src/admin/motd.txt': 'Hello\n',
  'client/cli.js': `console.log('shop');\n`,
  ...family('F01', ['POST /pets'], { source: ['src/routes.ts', 'src/pets/'] }),
  ...family('F02', ['GET /toys', 'GET /toys/{name}'], { source: ['src/routes.ts', 'src/toys/'] }),
  ...family('F03', ['POST /admin/purge', 'GET /admin/motd'], { source: ['src/admin/routes.ts'] }),
  ...family('F04', ['GET /report', 'GET /health'], { shell: 'featuremap api POST /pets --json-file test/pet.json' }),
  ...family('F05', [], { source: ['client/'] }),
};
