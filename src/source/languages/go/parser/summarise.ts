import type { Summariser } from '../../language.js';
import { loadGrammar, partsOf } from '../../tree-sitter.js';
import { topLevel } from './declarations.js';

export async function loadGoParser(): Promise<Summariser> {
  const summarise = await loadGrammar('go', (root) => partsOf(root).flatMap(topLevel));
  return (path, text) => {
    const summary = summarise(path, text);
    // Since Go 1.26 `new` takes a value too, which the grammar accepts only of a function with another name.
    return summary.error
      ? summarise(path, text.replace(/\bnew\((?![[*]|map\[|chan |func\(|struct\b)/g, 'any('))
      : summary;
  };
}
