import fc from 'fast-check';
import { expect, test } from 'vitest';
import { familyRoutes } from '../../src/impact/family-routes.js';
import { loadGraph } from '../../src/impact/graph/load.js';
import { Tracer } from '../../src/impact/tracer.js';
import { loadMap } from '../../src/map/load.js';
import { loadCalls } from '../../src/project/calls.js';
import { memoryWorkspace } from '../support/repository.js';
import { expressServer } from './differential/express-servers.js';
import { family, SHOP, type Sources } from './support.js';

const PYTHON = {
  'featuremap.yaml': 'entry: main.py\n',
  'main.py': `from fastapi import Depends, FastAPI
app = FastAPI()
LIMIT = 10
TASKS = {}
def task(work):
    TASKS[work.__name__] = work
    return work
@task
def tally(): return capped(1)
def capped(number): return min(number, LIMIT)
def page(size: int = 5): return size
@app.get("/a")
def a(size = Depends(page)): return capped(size)
@app.get("/b")
def b(): return TASKS["tally"]()
`,
  ...family('F01', ['GET /a']),
  ...family('F02', ['GET /b']),
};

async function tracerOf(files: Sources) {
  const workspace = await memoryWorkspace(files);
  const [map, calls, graph] = [await loadMap(workspace), await loadCalls(workspace), await loadGraph(workspace)];
  return new Tracer(graph, () => familyRoutes(map, calls, graph.table.routes), workspace.config.server?.ready);
}

/** Requires each symbol that has a slice to be traced as a search of the whole server traces it, and names them. */
async function slicedIn(files: Sources) {
  const [sliced, whole] = [await tracerOf(files), await tracerOf(files)];
  void whole.graph.startUp;
  const symbols = sliced.graph.symbols.filter((symbol) => sliced.graph.sliceOf(symbol));
  for (const symbol of symbols) expect(sliced.trace(symbol)).toEqual(whole.trace(whole.graph.symbols[symbol.id]));
  return symbols.map(({ name }) => name);
}

test('what only handlers lead to is traced without start-up', async () => {
  expect(await slicedIn(PYTHON)).toEqual(['app', 'page', 'a', 'b']);
  expect(await slicedIn(SHOP)).toEqual(expect.arrayContaining(['RATE', 'withTax', 'listToys', 'guard']));
});

test('a slice gives the answer of the whole search, whatever the indirection', async () => {
  for (const { entry, files, paths } of fc.sample(expressServer, { seed: 3, numRuns: 8 })) {
    const map = paths.map((path, index) => family(`F${index + 10}`, [`GET ${path}`]));
    expect(await slicedIn(Object.assign({ 'featuremap.yaml': `entry: ${entry}\n` }, files, ...map))).not.toEqual([]);
  }
});
