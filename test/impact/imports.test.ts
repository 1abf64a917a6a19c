import { describe, expect, test } from 'vitest';
import { MAP } from './small-servers.js';
import { affectedBy, selectedBy, type Edits } from './support.js';

type Row = [name: string, edits: Edits, expected: string];

describe('Python', () => {
  const files = {
    ...MAP,
    'featuremap.yaml': 'entry: main.py\n',
    'tools.py': 'class Pet: pass\ndef used(): return 1\ndef unused(): pass\nA = 1\nB = A + 1\n',
    'main.py': `import json
from typing import TYPE_CHECKING
from fastapi import FastAPI
from tools import Pet
from tools import B, unused, used
app = FastAPI()
@app.get('/a')
def a(): return json.dumps(used())
@app.get('/b')
def b(pet: Pet): return 0
def count(pet: Pet): return B
@app.get('/c')
def c(): return count(None)
`,
  };
  const forChecker = (line: string): Edits => ({ 'main.py': [line, `if TYPE_CHECKING:\n    ${line}`] });

  test.each<Row>([
    ['an import that goes while it is used', { 'main.py': ['import json\n', ''] }, 'F01'],
    ['one that is left to the type checker', forChecker('import json'), 'F01'],
    ['the same for an annotation that the framework reads', forChecker('from tools import Pet'), 'F02'],
    ['an unused one that goes', { 'main.py': ['unused, ', ''] }, ''],
    ['a new one of a name that is not there', { 'main.py': ['unused, ', 'unused, other, '] }, 'all'],
    ['a constant that moves above one that it needs', { 'tools.py': ['A = 1\nB = A + 1', 'B = A + 1\nA = 1'] }, 'F03'],
  ])('%s', async (_, edits, expected) => {
    expect(await selectedBy(files, edits)).toBe(expected);
  });

  test('a function that goes while it is still imported stops the server', async () => {
    const { families } = await affectedBy(files, { 'tools.py': ['def unused(): pass\n', ''] });
    const reason = {
      kind: 'global',
      chain: ['main.py'],
      file: 'main.py',
      note: 'line 5 imports tools.unused, which is not there',
    };
    expect(families.map(({ reasons }) => reasons)).toMatchObject([[reason], [reason], [reason]]);
  });
});

describe('JavaScript', () => {
  const files = {
    ...MAP,
    'featuremap.yaml': 'entry: main.ts\n',
    'used.ts': 'export const used = () => 1;\n',
    'unused.ts': 'export const unused = 1;\n',
    'main.ts': `import express from 'express';
import { used } from './used.js';
import { unused } from './unused.js';
const app = express();
app.get('/a', () => used());
app.get('/b', () => 0);
app.listen(1);`,
  };

  test.each<Row>([
    ['a value that is now imported as a type', { 'main.ts': ['{ used }', 'type { used }'] }, 'F01'],
    ['a file that goes while it is still imported', { 'unused.ts': null }, 'all'],
    ['a new import of generated code', { 'main.ts': ['const app', "import { T } from './made.js';\nconst app"] }, ''],
  ])('%s', async (_, edits, expected) => {
    expect(await selectedBy(files, edits)).toBe(expected);
  });
});
