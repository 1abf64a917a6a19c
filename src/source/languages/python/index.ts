import type { Language } from '../language.js';
import { loading } from './loading.js';
import { packaging } from './packages/index.js';
import { PythonResolver } from './resolver.js';
import { scanImports } from './scan-imports.js';
import { semantics } from './semantics.js';
import { symbols } from './symbols.js';

export const python: Language = {
  isSource: (path) => path.endsWith('.py'),
  projectFiles: ['pyproject.toml', 'setup.py', 'requirements.txt'],
  registration: /^\s*@[\w.]+\.(get|post|put|patch|delete|head|options|route|api_route|websocket)\(/m,
  scanImports,
  handlers: 'decorated',
  loadParser: async () => (await import('./parser/summarise.js')).loadPythonParser(),
  createResolver: (tree) => new PythonResolver(tree),
  loadRequestReader: async () => (await import('./requests/index.js')).readRequests,
  programFolders: ['.venv/bin', 'venv/bin'],
  semantics,
  symbols,
  loading,
  packaging,
};
