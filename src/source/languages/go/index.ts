import type { Language } from '../language.js';
import { loading } from './loading.js';
import { packaging } from './packaging.js';
import { GoResolver, isGoSource } from './resolver.js';
import { semantics } from './semantics.js';
import { symbols } from './symbols.js';

export const go: Language = {
  isSource: isGoSource,
  projectFiles: ['go.mod'],
  registration:
    /\.(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|Any|Handle|HandleFunc|Mount|Route|Group|Subrouter|Methods?|MethodFunc|Match)\(|\.(Get|Post|Put|Patch|Delete|Add)\([^\n]*["`]\//,
  handlers: 'argument',
  hasMainFunction: true,
  loadParser: async () => (await import('./parser/summarise.js')).loadGoParser(),
  createResolver: (tree) => new GoResolver(tree),
  semantics,
  symbols,
  loading,
  packaging,
};
