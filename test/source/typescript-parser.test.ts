import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { ts as whole } from 'ts-morph';
import { expect, test } from 'vitest';
import { PROJECT_ROOT } from '../support/repository.js';

const cut = createRequire(import.meta.url)(join(PROJECT_ROOT, 'dist/chunks/typescript-parser.cjs')) as typeof whole;

/** Each node with its place, and the syntax errors. */
function parsed(ts: typeof whole, path: string, text: string): string {
  const file = ts.createSourceFile(path, text, ts.ScriptTarget.Latest);
  const { parseDiagnostics } = file as unknown as { parseDiagnostics: whole.Diagnostic[] };
  const lines = parseDiagnostics.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, ' '));
  const visit = (node: whole.Node): void => {
    const { line } = file.getLineAndCharacterOfPosition(node.getStart(file));
    lines.push(`${node.kind} ${line} ${ts.isIdentifier(node) ? node.text : node.getText(file).length}`);
    node.forEachChild(visit);
  };
  visit(file);
  return lines.join('\n');
}

test('the parser that the build cuts out reads whole and broken files as TypeScript does', () => {
  const folder = join(PROJECT_ROOT, 'src/source/evaluate');
  for (const name of readdirSync(folder)) {
    const text = readFileSync(join(folder, name), 'utf8');
    for (const path of ['a.ts', 'a.tsx', 'a.js', 'a.json']) {
      const source = path === 'a.ts' ? text : text.slice(0, 1500);
      expect(parsed(cut, path, source), `${name} as ${path}`).toBe(parsed(whole, path, source));
    }
  }
});

test('and JSON with comments', () => {
  expect(cut.parseConfigFileTextToJson('tsconfig.json', '{ /* why */ "a": [1,], }').config).toEqual({ a: [1] });
});
