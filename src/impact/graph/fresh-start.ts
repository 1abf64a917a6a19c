import { CALL, INSTANCE, stepsOf, type Term } from '../../source/symbols/terms.js';
import type { SymbolGraph } from './graph.js';
import type { Uses } from './linker.js';
import type { Reach } from './reach.js';
import type { Sym } from './symbols.js';

/**
 * What a symbol uses when the server starts with no stored state, as it does for each family.
 * Servers resume stored work by looping over what requests left behind and calling the code that requests call; on a
 * fresh server that loop has no rounds. Whatever else a loop's body uses still counts.
 */
export function usesOnFreshStart(graph: SymbolGraph, byRequests: Reach, symbol: Sym): Uses {
  const all = graph.uses(symbol);
  const { loops, refs } = symbol.unit;
  if (!loops) return all;
  const isState = (term: Term): boolean => {
    const steps = stepsOf(term);
    const { symbols, called } = graph.usesOf(symbol, [term]);
    const isField = steps[1] === INSTANCE && steps.length > 2 && symbols.length === 0;
    return isField || (steps.includes(CALL) && called.some((source) => byRequests.has(source)));
  };
  const resuming = new Set(loops.filter(({ over }) => over.some(isState)).flatMap((loop) => loop.refs));
  const certain = new Set(loops.filter(({ over }) => !over.some(isState)).flatMap((loop) => loop.refs));
  if (resuming.size === 0) return all;

  const eager = graph.usesOf(
    symbol,
    refs.filter((term) => !resuming.has(term) || certain.has(term)),
  );
  const later = graph.usesOf(symbol, [...resuming]);
  const runs = (target: Sym): boolean =>
    eager.symbols.includes(target) || !later.symbols.includes(target) || !byRequests.has(target);
  const mayRun = (name: string): boolean =>
    eager.guesses.includes(name) || !graph.methodsNamed(name).some((method) => byRequests.has(method));
  return { ...all, symbols: all.symbols.filter(runs), guesses: all.guesses.filter(mayRun) };
}
