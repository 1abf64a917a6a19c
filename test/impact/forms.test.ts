import { describe, expect, test } from 'vitest';
import { MAP } from './small-servers.js';
import { selectedBy } from './support.js';

/** What an edit selects. It is written `«before¦after»`, and only the route `/a` runs `run`. */
function selectedIn(file: string, server: string, others = {}) {
  const version = (side: string) => server.replace(/«([^]*?)¦([^]*?)»/g, side);
  const files = { ...MAP, ...others, 'featuremap.yaml': `entry: ${file}\n`, [file]: version('$1') };
  return selectedBy(files, { [file]: version('$2') });
}

describe('Python', () => {
  const selected = (code: string) =>
    selectedIn(
      'main.py',
      `from fastapi import FastAPI\napp = FastAPI()\n${code}
@app.get('/a')\ndef a(): return run()\n@app.get('/b')\ndef b(): return 0\n`,
    );
  const inBody = (body: string) => selected(`async def run():\n    ${body.replaceAll('\n', '\n    ')}`);

  test.each([
    'return «[1, 2]¦(1, 2)»',
    'return «[1]¦{1}»',
    'return «[x for x in y]¦(x for x in y)»',
    'return «[x for x in y]¦{x for x in y}»',
    'return [x «¦async »for x in y]',
    'return «1¦1.0»',
    'return «9007199254740992¦9007199254740993»',
    'return «¦b»"a"',
    String.raw`return «¦r»"\bword"`,
    String.raw`return «¦r»"(a)\1"`,
    'return f"{y«¦=»}"',
    'return y[1«¦,»]',
    'return y[«1:¦:1», 2]',
    'raise E()«¦ from None»',
    '«¦async »with y(): pass',
    '«¦async »for x in y(): pass',
    'with y()«, z(): pass¦: z()»',
    'for x in y: break\n«¦else: »z()',
    'try: y()«; z()\nexcept E: pass¦\nexcept E: pass\nelse: z()»',
    'try: y()\nexcept«¦*» E: pass',
    'def f(x«¦, /»): pass',
  ])('%j is a change', async (body) => {
    expect(await inBody(body)).toBe('F01');
  });

  test.each([
    'return «1, 2¦(1, 2)»',
    'return «1.0¦1.00»',
    'return «1000¦1_000»',
    'return «f¦»"a"',
    'return «b"a"¦B\'a\'»',
  ])('%j is none', async (body) => {
    expect(await inBody(body)).toBe('');
  });

  test.each([
    ['the last of two declarations', '«N = 1\nN = 2¦N = 2\nN = 1»\ndef run(): return N'],
    ['the width of a format', 'N = «1¦2»\ndef run(): return f"{1:{N}}"'],
    ['the cause of an error', 'def cause(): return «1¦2»\ndef run(): raise E() from cause()'],
    [
      'a constant before one that counts',
      'from enum import Enum, auto\nclass E(Enum):\n    «¦N = auto()\n    »A = auto()\ndef run(): return E.A.value',
    ],
  ])('%s counts', async (_, code) => {
    expect(await selected(code)).toBe('F01');
  });
});

describe('JavaScript', () => {
  const selected = (code: string, other = '0') =>
    selectedIn(
      'main.tsx',
      `import express from 'express';\nconst app = express();\n${code}
app.get('/a', () => run());\napp.get('/b', () => ${other});\napp.listen(1);`,
    );

  test.each([
    '«while (x()) y();¦do y(); while (x());»',
    'outer: for (;;) for (;;) break«¦ outer»;',
    'for «¦await »(const x of y) z(x);',
    'for («const ¦»x of y) z(x);',
    '«const¦using» x = y();',
    '«¦await »using x = y();',
    'return String.raw`«\\n¦\\x0a»`;',
    'return <p>«{x} cats¦cats {x}»</p>;',
    'class K extends B { «declare ¦»n: number; }',
  ])('%j is a change', async (body) => {
    expect(await selected(`async function run() { ${body} }`)).toBe('F01');
  });

  test("an arrow in place of a field's function is one", async () => {
    expect(
      await selected('class K { go = «function ()¦() =>» { return this; } }\nconst run = () => new K().go();'),
    ).toBe('F01');
  });

  test("the order of an object's properties counts where it is used whole", async () => {
    const code = 'const sizes = { «a: 1, b: 2¦b: 2, a: 1» };\nconst run = () => Object.keys(sizes);';
    expect(await selected(code, 'sizes.a')).toBe('F01');
  });
});

test("the type of a Go package's variable is a change", async () => {
  const server = `package main
import "net/http"
var count «int8¦int64»
func a(w http.ResponseWriter, r *http.Request) { count++ }
func b(w http.ResponseWriter, r *http.Request) {}
func main() {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /a", a)
	mux.HandleFunc("GET /b", b)
	http.ListenAndServe(":1", mux)
}`;
  expect(await selectedIn('main.go', server, { 'go.mod': 'module shop\n\ngo 1.22\n' })).toBe('F01');
});
