import type { Summariser } from '../../language.js';
import { loadGrammar } from '../../tree-sitter.js';
import { block } from './statements.js';

export function loadPythonParser(): Promise<Summariser> {
  return loadGrammar('python', block);
}
