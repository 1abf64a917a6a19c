import { dottedName, stepsOf, type Term } from '../../source/symbols/terms.js';
import type { SymbolGraph } from './graph.js';
import type { FileSymbols } from './symbols.js';

export interface BrokenImport {
  path: string;
  line: number;
  name: string;
}

/** The imports that a change leaves with nothing to load. One stops the server, even if no code uses it. */
export function brokenImports(before: SymbolGraph, after: SymbolGraph, changed: ReadonlySet<string>): BrokenImport[] {
  return [...after.files.values()].flatMap((file) => {
    const { path } = file;
    const old = before.files.get(path);
    if (!changed.has(path) && !old?.source.loads.some((other) => changed.has(other))) return [];
    const earlier = new Set(old?.source.outline.loadOrder?.map(([term]) => term));
    const isBroken = (term: Term): boolean => {
      const lack = lacks(after, file, term);
      if (lack && old && earlier.has(term)) return !lacks(before, old, term);
      // A module that was never found may be generated, or hold only types.
      return lack === 'member';
    };
    return (file.source.outline.loadOrder ?? [])
      .filter(([term]) => isBroken(term))
      .map(([term, line]) => ({ path, line, name: dottedName(term) }));
  });
}

function lacks({ names }: SymbolGraph, file: FileSymbols, term: Term): 'module' | 'member' | undefined {
  const [root = '', member] = stepsOf(term);
  const [module] = names.root(file, root);
  if (module?.kind === 'missing') return 'module';
  // `import *` may bring any name.
  const isClosed = module?.kind === 'module' && module.file?.source.outline.stars.length === 0;
  return isClosed && member && names.member(module, member)[0]?.kind === 'missing' ? 'member' : undefined;
}
