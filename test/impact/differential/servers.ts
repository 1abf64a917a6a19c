import { once } from 'node:events';
import { createRequire } from 'node:module';
import fc from 'fast-check';
import ts from 'typescript';
import { expect } from 'vitest';
import { findAffected } from '../../../src/impact/affected.js';
import { memoryTree } from '../../../src/repo/memory-tree.js';
import { workspaceAt } from '../../../src/workspace/workspace.js';
import { memoryWorkspace } from '../../support/repository.js';
import { family, type Sources } from '../support.js';

export interface Server {
  entry: string;
  files: Sources;
  paths: string[];
  /** Besides those of each marked string. */
  edits: Sources[];
}

/** Some of the indirections, of which a later one may call an earlier, and two routes for each. */
export function plan(indirections: string[]) {
  const texts = fc.shuffledSubarray(indirections, { minLength: 4, maxLength: 4 });
  return fc.tuple(texts, fc.array(fc.nat(5), { minLength: 4, maxLength: 4 })).map(([chosen, inners]) => ({
    parts: chosen.map((text, index) => ({ text, inner: inners[index] < index ? inners[index] : undefined })),
    routes: chosen.flatMap((_, part) => ['use', 'direct'].map((way) => ({ path: `/${way}${part}`, part, way }))),
  }));
}

/**
 * Runs each server before and after each edit, and requires that every route whose answer changed is selected.
 * Gives the share of the other routes that were left out, for selecting everything is safe too.
 */
export async function checkAgainstRealRuns(servers: fc.Arbitrary<Server>, seed: number, count: number) {
  let [unchanged, spared] = [0, 0];
  for (const server of fc.sample(servers, { seed, numRuns: count })) {
    const ids = server.paths.map((_, index) => `F${index + 10}`);
    const map = server.paths.map((path, index) => family(ids[index], [`GET ${path}`]));
    const files = Object.assign({ 'featuremap.yaml': `entry: ${server.entry}\n` }, server.files, ...map);
    const base = await memoryWorkspace(files);
    const before = await answersOf(server, files);
    expect(before.filter((answer) => !answer.startsWith('200'))).toEqual([]);

    for (const edit of [...markerEdits(server.files), ...server.edits]) {
      const after = await answersOf(server, { ...files, ...edit });
      const { families } = await findAffected(await workspaceAt(base, memoryTree({ ...files, ...edit })), {
        workspace: base,
      });
      const left = ids.filter((id) => !families.some((selected) => selected.id === id));
      const changed = ids.filter((_, index) => before[index] !== after[index]);
      const missed = left.filter((id) => changed.includes(id)).map((id) => server.paths[ids.indexOf(id)]);
      expect(missed, JSON.stringify(edit, null, 2).replaceAll('\\n', '\n')).toEqual([]);
      unchanged += ids.length - changed.length;
      spared += left.length;
    }
  }
  return spared / unchanged;
}

function markerEdits(files: Sources): Sources[] {
  return Object.entries(files).flatMap(([path, text]) =>
    [...text.matchAll(/'#/g)].map(({ index }) => ({
      [path]: `${text.slice(0, index)}'EDITED${text.slice(index + 2)}`,
    })),
  );
}

async function answersOf({ entry, paths }: Server, files: Sources): Promise<string[]> {
  delete process.env.MODE;
  const listener = await Promise.resolve()
    .then(() => load(files, entry, new Map()))
    .catch(() => undefined);
  if (!listener) return paths.map(() => 'it does not start');
  try {
    if (!listener.listening) await once(listener, 'listening');
    await new Promise(setImmediate);
    const { address, port } = listener.address();
    expect(address).toBe('127.0.0.1');
    const answers: string[] = [];
    for (const path of paths) {
      const response = await fetch(`http://${address}:${port}${path}`);
      const body = await response.text();
      answers.push(response.ok ? `200 ${body}` : `${response.status}`);
    }
    return answers;
  } finally {
    delete process.env.MODE;
    listener.close();
    listener.closeAllConnections();
  }
}

const requirePackage = createRequire(import.meta.url);
const compiled = new Map<string, string>();
const compilerOptions = {
  module: ts.ModuleKind.CommonJS,
  target: ts.ScriptTarget.ES2021,
  experimentalDecorators: true,
  emitDecoratorMetadata: true,
};

function load(files: Sources, path: string, modules: Map<string, { exports }>) {
  if (modules.has(path)) return modules.get(path).exports;
  const text = files[path];
  if (!compiled.has(text))
    compiled.set(text, path.endsWith('.ts') ? ts.transpileModule(text, { compilerOptions }).outputText : text);
  const module = { exports: {} };
  modules.set(path, module);
  const require = (name: string) =>
    name.startsWith('./') ? load(files, `src/${name.slice(2)}${path.slice(-3)}`, modules) : requirePackage(name);
  new Function('require', 'module', 'exports', compiled.get(text))(require, module, module.exports);
  return module.exports;
}
