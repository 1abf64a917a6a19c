// A small server with a login, that starts in milliseconds, and its OpenAPI document.
import { draft } from '../../src/draft/run/draft.js';
import { init } from '../../src/init/init.js';
import { openWorkspace } from '../../src/workspace/workspace.js';
import { folder } from '../support/repository.js';

export const PETS = 'feature-map/F01-pets.md';

const SERVER = `import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
const pets = new Map();
const token = randomUUID();
function answer(method, [, top, id, action], body, headers) {
  if (top === 'login') return body.password === 'open-sesame' ? [200, { token }] : [401, { error: 'wrong' }];
  if (top === 'health') return [200, { status: 'up', started: Date.now(), dice: Math.random() }];
  if (headers.authorization !== 'Bearer ' + token) return [401, { error: 'log in' }];
  if (method === 'GET' && !id) return [200, { items: [...pets.values()] }];
  if (method === 'POST' && !id) {
    if (typeof body.name !== 'string') return [422, { error: 'name is required' }];
    const pet = { id: randomUUID(), ...body, state: 'new', createdAt: new Date() };
    pets.set(pet.id, pet);
    return [201, pet];
  }
  if (!pets.has(id)) return [404, { error: 'no such pet' }];
  if (action === 'feed') return [500, { error: 'boom' }];
  if (action === 'scare') process.exit(1);
  if (method === 'PATCH') Object.assign(pets.get(id), body);
  return method === 'DELETE' ? [pets.delete(id) && 204] : [200, pets.get(id)];
}
createServer(async (request, response) => {
  const sent = await text(request);
  const [status, body] = answer(request.method, request.url.split('/'), JSON.parse(sent || '{}'), request.headers);
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}).listen(process.env.PORT, '127.0.0.1');
`;

const json = (schema) => ({ content: { 'application/json': { schema } } });
const name = { type: 'string' };
const pet = json({ properties: { id: name, name, state: name } });
const takes = (required, properties) => ({ requestBody: json({ type: 'object', required, properties }) });

export function shopFiles(morePaths = {}) {
  const open = { security: [], responses: { 200: {} } };
  const paths = {
    '/pets': { get: { responses: { 200: {} } }, post: { ...takes(['name'], { name }), responses: { 201: pet } } },
    '/pets/{id}': {
      get: { responses: { 200: pet } },
      patch: { ...takes([], { name }), responses: { 200: pet } },
      delete: { responses: { 204: {} } },
    },
    '/login': { post: { ...open, ...takes(['password'], { password: name }) } },
    '/health': { get: open },
    ...morePaths,
  };
  const components = { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } };
  return {
    'server.mjs': SERVER,
    'openapi.json': JSON.stringify({ openapi: '3.1.0', security: [{ token: [] }], components, paths }),
    'featuremap.yaml': `entry: openapi.json
server: { start: node server.mjs, ready: /health }
identities:
  keeper:
    login: |
      featuremap api POST /login --json '{"password": "open-sesame"}' --field token
`,
  };
}

/** The shop with the map from `init`. */
export async function shop(morePaths = {}) {
  const disk = folder(shopFiles(morePaths));
  const open = () => openWorkspace({ cwd: disk.root });
  await init(await open());
  return {
    ...disk,
    open,
    draft: async (options = {}) => draft(await open(), options),
    edit: (file, from, to) => disk.write({ [file]: disk.read(file).replace(from, to) }),
    /** Each recipe's first ID with its marker, and its commands, each on one line. */
    recipes: (file = PETS) =>
      [...disk.read(file).matchAll(/^- \*\*.*?\(`(\S+)`\)(.*?)\.\*\*[^]*?```sh\n([^]*?)\n *```/gm)].map(
        ([, id, marker, script]) => [
          id + marker,
          ...script
            .replace(/\\\n */g, '')
            .split('\n')
            .map((line) => line.trim().replace('featuremap api ', ''))
            .filter((line) => !line.startsWith('# draft')),
        ],
      ),
  };
}

export const statuses = ({ families }) =>
  Object.fromEntries(families.flatMap(({ recipes }) => recipes.map(({ id, status }) => [id, status])));
