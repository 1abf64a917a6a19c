import type { Language } from '../language.js';
import { loading } from './loading.js';
import { packaging } from './packages/index.js';
import { launchCommands } from './launch.js';
import { loadSyntax } from './parser/compiler.js';
import { summariseTypeScript } from './parser/summarise.js';
import { JavaScriptResolver } from './resolver.js';
import { scanImports } from './scan-imports.js';
import { semantics } from './semantics.js';
import { symbols } from './symbols.js';

/** JavaScript and TypeScript. A JSON file is a module that exports its value. */
export const javascript: Language = {
  isSource: (path) => /\.([cm]?[jt]s|[jt]sx)$|(^|\/)bin\/www$/.test(path) && !/\.d\.[cm]?ts$/.test(path),
  isData: (path) => path.endsWith('.json'),
  projectFiles: ['package.json'],
  registration:
    /\.(get|post|put|patch|delete|all|use|route|register)\s*(<[^(]{0,400}>)?\(\s*['"`]\/|\.openapi\(|\b(app|router)\.(get|post|put|patch|delete|all|use|route|register)\(/i,
  scanImports,
  handlers: 'argument',
  loadParser() {
    loadSyntax();
    return summariseTypeScript;
  },
  createResolver: (tree, cache) => new JavaScriptResolver(tree, cache),
  loadRequestReader: async () => (await import('./requests/index.js')).readRequests,
  launchCommands,
  semantics,
  symbols,
  loading,
  packaging,
};
