import { describe, expect, test } from 'vitest';
import { family, selectedBy, type Sources } from './support.js';

const MAP = { ...family('F01', ['GET /a']), ...family('F02', ['GET /b']), ...family('F03', ['GET /c']) };

/** The families that changing the word `old` selects. */
async function selected(file: string, text: string, others: Sources = {}) {
  const files = { ...MAP, ...others, 'featuremap.yaml': `entry: ${file}\n`, [file]: text };
  return (await selectedBy(files, { [file]: ['old', 'new'] })).replaceAll('?', '').split(' ').sort().join(' ');
}

const express = (top: string, ...answers: string[]) =>
  selected(
    'main.ts',
    `import express from 'express';\nconst app = express();\n${top}
${[...'abc'].map((name, at) => `app.get('/${name}', (req, res) => res.json(${answers[at] ?? 0}));`).join('\n')}
app.listen(1);`,
  );

const fastapi = (top: string, ...answers: string[]) =>
  selected(
    'main.py',
    `from fastapi import FastAPI\napp = FastAPI()\n${top}
${[...'abc'].map((name, at) => `@app.get('/${name}')\ndef ${name}():\n    return ${answers[at] ?? 0}`).join('\n')}
`,
  );

test('a timer may call by name the objects that a request lets loose', async () => {
  const top = `const open = [];
class Session { close() { return 'old'; } }
setInterval(() => { for (const one of open) one.close(); }, 10);`;
  expect(await express(top, 'open.push(new Session())', '0', 'new Session().close()')).toBe('F01 F03');
});

describe('a factory of the class', () => {
  const python = `class Base:
    @classmethod
    def create(cls):
        return cls()
class Pdf(Base):
    def __init__(self):
        self.kind = print('old')`;
  const script = `class Base { static create() { return new this(); } }
class Pdf extends Base { constructor() { super(); console.log('old'); } }`;

  test('runs the constructor of the subclass that it is called on', async () => {
    expect(await fastapi(python, 'Pdf.create()', '0', 'Pdf()')).toBe('F01 F03');
    expect(await express(script, 'Pdf.create()', '0', 'new Pdf()')).toBe('F01 F03');
  });

  test('runs its own constructor', async () => {
    expect(await fastapi(python.replace('class Pdf(Base):\n', ''), 'Base.create()', '0', 'Base()')).toBe('F01 F03');
    const own = "class Base { constructor() { console.log('old'); } static create() { return new this(); } }";
    expect(await express(own, 'Base.create()', '0', 'new Base()')).toBe('F01 F03');
  });
});
