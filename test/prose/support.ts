export const MAP = '.cursor/skills/verify-x/features';
export const NOTES = `${MAP}/notes.md`;

/** A family with the four sections. `head` is on line 3, and `driving` starts on line 15. */
export function family(
  driving: string,
  { head = 'About notes.', ids = '- `note-add` adds one.', way = '- The menu.' } = {},
) {
  const sections = ['## Sub-features', ids, '## How to get to it (user POV)', way, '## Driving it with Playwright'];
  return `${['# Notes', head, ...sections, driving, '## Gotchas', '- None.'].join('\n\n')}\n`;
}

export function express(...statements: string[]) {
  const lines = ["import express from 'express';", 'const app = express();', ...statements, 'app.listen(3000);'];
  return { 'server/app.js': `${lines.join('\n')}\n` };
}

export function manifest(dependency: string, folder = '') {
  return { [`${folder}package.json`]: JSON.stringify({ dependencies: { [dependency]: '*' } }) };
}

export const NEXT = {
  ...manifest('next'),
  'app/layout.tsx': 'export default ({ children }) => <body>{children}</body>;\n',
  'app/notes/page.tsx': "import { NoteList } from '../../src/NoteList';\nexport default () => <NoteList />;\n",
  'app/tags/page.tsx': 'export default () => <p />;\n',
  'src/NoteList.tsx': 'export const NoteList = () => <ul data-testid="note-list" />;\n',
};

/** Findings without their rule and file. These maps have no index. */
export function said({ findings }) {
  return findings
    .filter(({ rule }) => rule !== 'map/index')
    .map(({ severity, line, message }) => `${severity} ${line} ${message}`);
}
