import { unique } from '../../support/collections.js';
import type { Sym } from './symbols.js';

/** What some code uses. */
export interface Uses {
  symbols: Sym[];
  /** Those that it calls, and does not only pass on. */
  called: Sym[];
  /** The classes whose objects it makes, has a package make, or takes whole. */
  made: Sym[];
  /** The classes whose objects it lets go where their type is no longer known. */
  loose: Sym[];
  /** Members of objects whose class is not known: each may be the member of that name of any loose class. */
  guesses: string[];
  /** It takes in all that a module or a class has, whatever the names. */
  isOpen: boolean;
}

export const SYMBOL_LISTS = ['symbols', 'called', 'made', 'loose'] as const;

export function noUses(): Uses {
  return { symbols: [], called: [], made: [], loose: [], guesses: [], isOpen: false };
}

export function withoutRepeats(uses: Uses): Uses {
  for (const list of SYMBOL_LISTS) if (uses[list].length > 1) uses[list] = unique(uses[list]);
  return { ...uses, guesses: unique(uses.guesses) };
}
