import { defineRule } from '../../src/lint/rule.js';
import { filesOfSource } from '../../src/map/sources.js';
import { nameOf } from '../../src/repo/paths.js';
import type { Tree } from '../../src/repo/tree.js';
import { nearest } from '../../src/support/suggest.js';
import { family, PETS, project } from '../sample.js';

const sourced = (source: string): Record<string, string> => project({ [PETS]: family({ source }) });

export const sourceMissing = defineRule({
  name: 'map/source-missing',
  summary: 'A `Source:` path that matches no file.',
  description: `The code has moved or is gone, so a change to it no longer selects the family. Paths are from the repository root, and files that git ignores do not count. In a prose family it is a warning.

Correct the path, or delete it.`,
  examples: [
    {
      title: 'A moved file',
      files: sourced('`lib/pets.js`'),
      findings: ['feature-map/F01-pets.md:3:10 the source lib/pets.js of F01 matches no file'],
    },
    { title: 'A folder, a prefix and a glob', files: sourced('`src/`, `src/pet*`, `**/*.js`'), findings: [] },
  ],
  async check({ workspace: { tree }, loadMap, report }) {
    for (const { id, file, style, sources } of (await loadMap()).families) {
      for (const source of sources.filter((entry) => filesOfSource(tree, entry).length === 0)) {
        const meant = likelyFile(tree, source.text);
        report({
          file,
          ...source.span,
          family: id,
          tentative: style === 'prose',
          message: `the source ${source.text} of ${id} matches no file`,
          help: meant ? `did you mean ${meant}?` : 'correct the path, from the repository root, or delete it',
        });
      }
    }
  },
});

/** The one file of that name, or a path that is spelt nearly the same. */
function likelyFile(tree: Tree, path: string): string | undefined {
  const namesakes = tree.list().filter((file) => nameOf(file) === nameOf(path));
  return namesakes.length === 1 ? namesakes[0] : nearest(path, tree.list(), 2);
}
