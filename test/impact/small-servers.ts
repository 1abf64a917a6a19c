import { family, selectedBy, type Sources } from './support.js';

export const MAP = { ...family('F01', ['GET /a']), ...family('F02', ['GET /b']), ...family('F03', ['GET /c']) };

/** The families that changing the word `old` selects. */
export async function selected(file: string, text: string, others: Sources = {}) {
  const files = { ...MAP, ...others, 'featuremap.yaml': `entry: ${file}\n`, [file]: text };
  return (await selectedBy(files, { [file]: ['old', 'new'] })).replaceAll('?', '').split(' ').sort().join(' ');
}

export const express = (top: string, ...answers: string[]) =>
  selected(
    'main.ts',
    `import express from 'express';\nconst app = express();\n${top}
${[...'abc'].map((name, at) => `app.get('/${name}', (req, res) => res.json(${answers[at] ?? 0}));`).join('\n')}
app.listen(1);`,
  );

export const fastapi = (top: string, ...answers: string[]) =>
  selected(
    'main.py',
    `from fastapi import FastAPI\napp = FastAPI()\n${top}
${[...'abc'].map((name, at) => `@app.get('/${name}')\ndef ${name}():\n    return ${answers[at] ?? 0}`).join('\n')}
`,
  );
