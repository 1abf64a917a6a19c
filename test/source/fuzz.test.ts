import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { UsageError } from '../../src/support/errors.js';
import { featuremap, folder, PROJECT_ROOT } from '../support/repository.js';
import { routesOf } from '../support/routes.js';

// Whatever the source is, the answer is a table or a usage error.

const JAVASCRIPT = {
  entry: 'app.ts',
  header: `import express, { Router } from 'express'; import Fastify from 'fastify'; import { Hono } from 'hono'; import * as self from './app';
    const app = express(); app.get('/', () => {}); let a = [1], b = { a }; function f(x, ...y) { return f(y, x); }\n`,
  atoms: [
    'app',
    'Router()',
    'Fastify()',
    'new Hono()',
    'self',
    'a',
    'b',
    'f',
    'this',
    "'/x/:y'",
    "'{'",
    '1',
    'null',
    'undefined',
    'process.env.X',
    'unknown',
    '/(a+)+/',
    'Object',
    'Reflect',
    'require',
  ],
  members:
    'get use route register basePath push map concat flat join split replace match bind call apply prototype constructor __proto__ assign create entries length then'.split(
      ' ',
    ),
  forms: [
    'A(B)',
    'A(B, ...A)',
    'new (A)(B)',
    '(A + B)',
    '(A ?? B)',
    '(A ? B : a)',
    '[A, ...B]',
    '({ ...A, [B]: a })',
    'A[B]',
    '(a = A)',
    '(b.a = A)',
    '((x) => A)',
    '`${A}/${B}`',
    '(class extends (A) { x = B; get y() { return this.y; } })',
  ],
  statements: [
    'A;',
    'for (const x of A) B;',
    'while (A) B;',
    'if (A) B; else throw 1;',
    'try { A; } catch { B; }',
    '[a, ...b] = A;',
    'app.use(A, B);',
    'switch (A) { case B: break; }',
  ],
};
const PYTHON = {
  entry: 'app.py',
  header:
    'from fastapi import *\nfrom fastapi import FastAPI, APIRouter\nimport flask, os, app as me\napp = FastAPI()\napp.get("/")(print)\na = [1]\nb = {"a": a}\ndef f(x, *y, **z): return f(y, x)\n',
  atoms: [
    'app',
    'APIRouter()',
    'flask.Blueprint',
    'flask.Flask("x")',
    'me',
    'a',
    'b',
    'f',
    '"/x/{y}"',
    '"%s"',
    '1',
    'None',
    'os.environ',
    'unknown',
    'range',
    'getattr',
    'dict',
    'super()',
  ],
  members:
    'get mount include_router add_url_rule register_blueprint append extend update items format join split pop __init__ __class__ router'.split(
      ' ',
    ),
  forms: [
    'A(B)',
    'A(*B, **A)',
    'A(a, prefix=B)',
    '(A + B)',
    '(A % B)',
    '(A or B)',
    '(A if B else a)',
    '[A for x in B]',
    '{**A, B: a}',
    'A[B]',
    'A[B:]',
    '(a := A)',
    '(lambda x: A)',
    '(A in B)',
  ],
  statements: [
    'A',
    'for x in A: B',
    'while A: B',
    '@A\ndef g(): return B',
    'class C(A):\n  x = B\nC()',
    'with A as x: B',
    'a, *b = A',
    'app.include_router(A, prefix=B)',
  ],
};

function programs({ header, atoms, members, forms, statements }) {
  const fill = ([form, a, b]) => form.replace(/\b[AB]\b/g, (hole) => (hole === 'A' ? a : b));
  const { expression } = fc.letrec((tie) => ({
    expression: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(...atoms),
      fc.tuple(fc.constantFrom(...forms), tie('expression'), tie('expression')).map(fill),
      fc
        .tuple(
          fc.constantFrom(...members).map((name) => `(A).${name}(B, a)`),
          tie('expression'),
          tie('expression'),
        )
        .map(fill),
    ),
  }));
  const statement = fc.tuple(fc.constantFrom(...statements), expression, expression).map(fill);
  return fc.array(statement, { minLength: 4, maxLength: 10 }).map((lines) => `${header}${lines.join('\n')}\n`);
}

const survives = (entry: string) => async (source: string) => {
  const outcome = await routesOf({ [entry]: source }).catch((error) => error);
  if (!Array.isArray(outcome) && !(outcome instanceof UsageError)) throw outcome;
};

test.each([JAVASCRIPT, PYTHON])('random programs in $entry', (language) =>
  fc.assert(fc.asyncProperty(programs(language), survives(language.entry)), {
    seed: 9,
    numRuns: Number(process.env.FUZZ_RUNS ?? 80),
    endOnFailure: true,
  }),
);

test.each([
  ['app.ts', readFileSync(join(PROJECT_ROOT, 'example/src/routes/jobs.ts'), 'utf8')],
  ['app.py', fc.sample(programs(PYTHON), { seed: 1, numRuns: 3 }).join('')],
])('damaged text in %s', (entry, text) => {
  const damaged = fc
    .tuple(fc.nat(text.length), fc.nat(60), fc.string())
    .map(([at, length, noise]) => text.slice(0, at) + noise + text.slice(at + length));
  return fc.assert(fc.asyncProperty(damaged, survives(entry)), { seed: 9, numRuns: 100 });
});

const EXPRESS = "const app = require('express')();\napp.get('/a', () => {});\n";

test.each([
  [
    'deep nesting',
    `${EXPRESS}x = ${'['.repeat(50_000)}${']'.repeat(50_000)};`,
    2,
    'app.js:1 does not parse: it nests too deeply',
  ],
  [
    'endless work',
    `${EXPRESS}for (let a = 0; a < 400; a++) for (let b = 0; b < 400; b++) for (let c = 0; c < 400; c++);`,
    0,
    'takes more than 5000000 steps',
  ],
  [
    'doubling text and lists',
    `${EXPRESS}let s = '/x', l = [1];\nfor (let n = 0; n < 99; n++) { s += s; l = [...l, ...l]; }\napp.get(s, f);`,
    0,
    'the path or method is not known',
  ],
])('%s is refused within a small heap', (_, source, expected, message) => {
  const { root } = folder({ 'app.js': source });
  const { status, stdout, stderr } = featuremap(['routes', '--entry', 'app.js'], {
    cwd: root,
    env: { NODE_OPTIONS: '--max-old-space-size=256' },
  });
  expect(stdout + stderr).toContain(message);
  expect(status).toBe(expected);
});
