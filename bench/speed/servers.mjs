// Generated servers: a router, a service and a model for each resource, over a few shared modules.

const OPERATIONS = [
  ['get', '', 'list'],
  ['post', '', 'create'],
  ['get', '/{id}', 'read'],
  ['patch', '/{id}', 'update'],
  ['delete', '/{id}', 'remove'],
  ['post', '/{id}/archive', 'archive'],
];

const repeat = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('\n');

function resources(routes, families) {
  return Array.from({ length: families }, (_, index) => ({
    name: `thing${index}`,
    operations: OPERATIONS.slice(0, Math.floor(routes / families) + (index < routes % families ? 1 : 0)),
  }));
}

function typescript(all) {
  const files = {
    'package.json': '{ "type": "module", "dependencies": { "fastify": "^5" } }\n',
    'tsconfig.json': '{ "compilerOptions": { "strict": true, "module": "nodenext", "target": "es2022" } }\n',
    'src/settings.ts': "export const settings = { base: process.env.BASE ?? '/api', pageSize: 50 };\n",
    'src/checks.ts': repeat(
      20,
      (n) => `export function check${n}(value: unknown): boolean {\n  return String(value).length > ${n};\n}`,
    ),
    'src/main.ts': `import Fastify from 'fastify';
import { settings } from './settings.js';
${all.map(({ name }) => `import { ${name}Routes } from './${name}/routes.js';`).join('\n')}

const app = Fastify();
${all.map(({ name }) => `await app.register(${name}Routes, { prefix: \`\${settings.base}/${name}\` });`).join('\n')}
await app.listen({ port: Number(process.env.PORT) });
`,
  };
  for (const { name, operations } of all) {
    files[`src/${name}/model.ts`] = `export interface Item {\n${repeat(20, (n) => `  field${n}: string;`)}\n}
export const schema = {\n${repeat(20, (n) => `  field${n}: { type: 'string', maxLength: ${n + 10} },`)}\n};\n`;
    const method = (action) => `  /** Applies the rules of ${action}. */
  async ${action}(input: Partial<Item>): Promise<Item[]> {
${repeat(6, (n) => `    if (!checks.check${n}(input.field${n})) {\n      throw new Error(\`field${n} of ${name} is too short: \${input.field${n}}\`);\n    }`)}
    return this.items.filter((item) => item.field0 === input.field0);
  }`;
    files[`src/${name}/service.ts`] = `import * as checks from '../checks.js';\nimport type { Item } from './model.js';
export class Service {\n  private readonly items: Item[] = [];\n${operations.map(([, , action]) => method(action)).join('\n')}\n}\n`;
    const route = ([
      verb,
      path,
      action,
    ]) => `  app.${verb}('${path.replace('{id}', ':id') || '/'}', { schema: { querystring: { properties: schema } } }, async (request, reply) => {
    const items = await service.${action}(request.query as object);
    if (items.length === 0) return reply.code(404).send({ detail: 'edition 0' });
    return { items: items.slice(0, settings.pageSize), total: items.length };
  });`;
    files[`src/${name}/routes.ts`] = `import type { FastifyInstance } from 'fastify';
import { settings } from '../settings.js';\nimport { schema } from './model.js';\nimport { Service } from './service.js';
export async function ${name}Routes(app: FastifyInstance): Promise<void> {\n  const service = new Service();\n${operations.map(route).join('\n')}\n}\n`;
  }
  return { entry: 'src/main.ts', files };
}

function python(all) {
  const files = {
    'pyproject.toml': '[project]\nname = "shop"\ndependencies = ["fastapi"]\n',
    'shop/__init__.py': '',
    'shop/settings.py':
      'from pydantic_settings import BaseSettings\n\nclass Settings(BaseSettings):\n    base: str = "/api"\n    page_size: int = 50\n\nsettings = Settings()\n',
    'shop/checks.py': repeat(20, (n) => `def check${n}(value: object) -> bool:\n    return len(str(value)) > ${n}\n`),
    'shop/main.py': `from fastapi import FastAPI
from shop.settings import settings
${all.map(({ name }) => `from shop.${name}.routes import router as ${name}_router`).join('\n')}

app = FastAPI(openapi_url=None)
${all.map(({ name }) => `app.include_router(${name}_router, prefix=settings.base)`).join('\n')}
`,
  };
  for (const { name, operations } of all) {
    files[`shop/${name}/__init__.py`] = '';
    files[`shop/${name}/model.py`] =
      `from pydantic import BaseModel, Field\n\nclass Item(BaseModel):\n${repeat(20, (n) => `    field${n}: str = Field("", max_length=${n + 10})`)}\n`;
    const method = (action) => `    async def ${action}(self, given: Item) -> list[Item]:
        """Applies the rules of ${action}."""
${repeat(6, (n) => `        if not checks.check${n}(given.field${n}):\n            raise ValueError(f"field${n} of ${name} is too short: {given.field${n}}")`)}
        return [item for item in self.items if item.field0 == given.field0]
`;
    files[`shop/${name}/service.py`] =
      `from shop import checks\nfrom .model import Item\n\nclass Service:\n    items: list[Item] = []\n\n${operations.map(([, , action]) => method(action)).join('\n')}`;
    const route = ([verb, path, action]) => `@router.${verb}("${path}", responses={404: {"description": "Not found"}})
async def ${action}_items(given: Item, service: Service = Depends(Service)) -> dict:
    items = await service.${action}(given)
    if not items:
        raise HTTPException(404, detail="edition 0")
    return {"items": items[: settings.page_size], "total": len(items)}
`;
    files[`shop/${name}/routes.py`] = `from fastapi import APIRouter, Depends, HTTPException
from shop.settings import settings\nfrom .model import Item\nfrom .service import Service

router = APIRouter(prefix="/${name}")\n\n${operations.map(route).join('\n')}`;
  }
  return { entry: 'shop/main.py', files };
}

export function generateServer(language, { routes, families }) {
  return { typescript, python }[language](resources(routes, families));
}
