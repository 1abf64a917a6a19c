import { format } from 'prettier';
import { remark } from 'remark';
import remarkGfm from 'remark-gfm';
import { expect, test } from 'vitest';
import { loadMap } from '../../src/map/load.js';
import { memoryWorkspace } from '../support/repository.js';
import { INDEX, meaningOf, PETS, PETS_FILE } from './sample.js';

async function meaning(save: (text: string) => string | Promise<string>) {
  const files = { [PETS_FILE]: await save(PETS), 'feature-map/README.md': await save(INDEX) };
  return meaningOf(await loadMap(await memoryWorkspace(files)));
}

const joinHeaders = (text: string) => text.replace(/\n(\n(?:Needs|Launch|Routes):)/g, '$1');
const wrap = (text: string, printWidth: number) =>
  format(text, { parser: 'markdown', proseWrap: 'always', printWidth });

const FORMS: Record<string, (text: string) => string | Promise<string>> = {
  'a byte-order mark': (text) => `\ufeff${text}`,
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  'no final newline': (text) => text.trimEnd(),
  'blank lines at the top': (text) => `\n\n${text}`,
  'trailing spaces': (text) => text.replace(/^(?! ).+$/gm, '$&  '),
  'star bullets': (text) => text.replace(/^- /gm, '* '),
  'numbered bullets': (text) => text.replace(/^ {2}/gm, '   ').replace(/^- /gm, '1. '),
  'bullets indented by four': (text) => text.replace(/^ {2}/gm, '    ').replace(/^- /gm, '-   '),
  'bullets indented by a tab': (text) => text.replace(/^ {2}/gm, '\t').replace(/^- /gm, '-\t'),
  'tilde fences': (text) => text.replaceAll('```', '~~~'),
  'underscores for bold': (text) => text.replace(/^(- |The map has )\*\*(.*?)\*\*/gm, '$1__$2__'),
  'front matter': (text) => `---\ntitle: x\n# Routes: none\n---\n${text}`,
  'headings in capitals': (text) => text.replace(/^## (Driving it with|.*)/gm, (heading) => heading.toUpperCase()),
  'headings in lower case': (text) => text.replace(/^## .*/gm, (heading) => heading.toLowerCase()),
  'closed headings': (text) => text.replace(/^(#+) .*/gm, '$& $1'),
  'underlined headings': (text) => text.replace(/^# (.*)/gm, '$1\n===').replace(/^## (.*)/gm, '$1\n---'),
  'third-level sections': (text) => text.replace(/^## /gm, '### '),
  ':id parameters': (text) => text.replace('{id}', ':id'),
  'lower-case methods': (text) => text.replace('Routes: `POST', 'Routes: `post'),
  'bold keywords': (text) => text.replace(/(Source|Needs|Launch|Routes|Requires|Maintenance baseline):/g, '**$1:**'),
  'a lower-case keyword in a recipe': (text) => text.replace('Requires:', 'requires:'),
  'lower-case keywords': (text) =>
    joinHeaders(text).replace(/^(Source|Needs|Launch|Routes):/gm, (word) => word.toLowerCase()),
  'header lines with no blank line between': joinHeaders,
  'header lines as bullets': (text) => text.replace(/^(Source|Needs|Launch|Routes):/gm, '- $&'),
  'routes as a list': (text) => text.replace(/Routes: (.*), (.*),\n/, 'Routes:\n\n- $1\n- $2\n- '),
  'headers without backticks': (text) =>
    text.replace(/^(Source|Launch|Routes):.*(\n`.*)?/gm, (line) => line.replaceAll('`', '')),
  'a route wrapped inside its backticks': (text) => text.replace('`GET /pets/{id}`', '`GET\n/pets/{id}`'),
  'no-break spaces': (text) => text.replace(/(Source:|Routes:|`GET|Driving|Not) (?!a recipe|\/openapi)/g, '$1\u00a0'),
  'Prettier, wrapping narrowly': (text) => wrap(text, 24),
  'Prettier, joining the header lines': (text) => wrap(joinHeaders(text), 200),
  remark: async (text) => String(await remark().use(remarkGfm).process(text)),
};

test.each(Object.keys(FORMS))('a map saved with %s means the same', async (name) => {
  expect(await FORMS[name](PETS + INDEX)).not.toBe(PETS + INDEX);
  expect(await meaning(FORMS[name])).toEqual(await meaning((text) => text));
});

test('paths may hold spaces and letters of any script', async () => {
  const workspace = await memoryWorkspace(
    {
      'карта функций/F07-pets für alle.md': PETS.replace('src/store.ts', 'src/小 店.ts'),
      'карта функций/README.md': INDEX.replace('F07-pets.md', 'F07-pets%20f%C3%BCr%20alle.md'),
    },
    { map: './карта функций/' },
  );
  const { families, index } = await loadMap(workspace);
  expect(families[0].sources[1].text).toBe('src/小 店.ts');
  expect(index?.links.map(({ file }) => file)).toEqual([families[0].file]);
});
