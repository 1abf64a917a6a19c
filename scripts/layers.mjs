// The one order of the source's folders, and the ESLint rule that holds imports to it.
import { dirname, join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

/**
 * A folder imports only earlier ones, so there can be no circle. A file belongs to the deepest folder that is listed.
 * Only those marked `io` may touch the disk, the network or processes, and only those marked `parses` a parser.
 */
export const LAYERS = [
  { folder: 'src/support', io: true, parses: true },
  { folder: 'src/repo', io: true },
  { folder: 'src/routes' },
  { folder: 'src/config' },
  { folder: 'src/workspace', io: true },
  { folder: 'src/grammar' },
  { folder: 'src/map', parses: true },
  { folder: 'src/recipes', parses: true },
  { folder: 'src/contract' },
  { folder: 'src/source/syntax' },
  { folder: 'src/source/evaluate' },
  { folder: 'src/source/symbols' },
  { folder: 'src/source/languages', parses: true },
  { folder: 'src/source/modules' },
  { folder: 'src/source/frameworks' },
  { folder: 'src/source/pages' },
  { folder: 'src/source' },
  { folder: 'src/citations' },
  { folder: 'src/project' },
  { folder: 'src/lint' },
  { folder: 'src/draft' },
  { folder: 'rules' },
  { folder: 'src/check', io: true },
  { folder: 'src/footprints', io: true },
  { folder: 'src/impact' },
  { folder: 'src/init', io: true, parses: true },
  { folder: 'src/recorders', io: true },
  { folder: 'src/runtime', io: true },
  { folder: 'src/footprints/record', io: true },
  { folder: 'src/verbs', io: true },
  { folder: 'src/replay', io: true },
  { folder: 'src/draft/run', io: true },
  { folder: 'src/review', io: true, parses: true },
  { folder: 'src/report', io: true, parses: true },
  { folder: 'src/cli', io: true },
  { folder: 'src/index.ts' },
];

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const IO = /^(node:)?(fs|child_process|http|https|net|vm|worker_threads)(\/|$)/;
const PARSER = /^(ts-morph|typescript|web-tree-sitter|unbash|mdast)/;

function layerOf(file) {
  const path = `${relative(ROOT, file).replaceAll(sep, '/').replace(/\.js$/, '.ts')}/`;
  const around = LAYERS.filter(({ folder }) => path.startsWith(`${folder}/`));
  return around.sort((a, b) => b.folder.length - a.folder.length)[0];
}

/** Why `file` may not import `specifier`. Undefined where it may. */
export function importFault(file, specifier) {
  const own = layerOf(file);
  if (!own) return 'This folder has no place among the layers: list it in scripts/layers.mjs.';
  if (IO.test(specifier) && !own.io) return `${own.folder} reads through the Tree only.`;
  if (PARSER.test(specifier) && !own.parses) return `${own.folder} works on summaries, not syntax trees.`;
  const other = specifier.startsWith('.') ? layerOf(join(dirname(file), specifier)) : undefined;
  if (LAYERS.indexOf(other) > LAYERS.indexOf(own)) return `${own.folder} comes before ${other.folder}.`;
  return undefined;
}

export const layersRule = {
  create: (context) => ({
    'ImportDeclaration, ExportNamedDeclaration, ExportAllDeclaration, ImportExpression, TSImportType'({ source }) {
      const message = typeof source?.value === 'string' && importFault(context.filename, source.value);
      if (message) context.report({ node: source, message });
    },
  }),
};
