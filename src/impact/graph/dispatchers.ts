import { CALL, dottedName, stepsOf, type Term } from '../../source/symbols/terms.js';
import type { SymbolGraph } from './graph.js';
import type { Sym } from './symbols.js';
import { symbolsAmong } from './values.js';

/** The code that hands a request to the server's own routes, as `app.inject(...)` does. Any route may answer it. */
export function dispatchersIn(graph: SymbolGraph): Set<Sym> {
  const { dispatchers } = graph.wiring;
  if (!dispatchers) return new Set();
  const isRouter = ({ file }: Sym, steps: string[]): boolean =>
    symbolsAmong(graph.linker.valuesOf(file, steps)).some((symbol) => graph.holders.routers.has(symbol));
  const dispatches = (symbol: Sym, term: Term): boolean =>
    stepsOf(term).some((step, index, steps) => {
      if (step !== CALL || !dispatchers.test(`app.${steps[index - 1]}`)) return false;
      return (
        dispatchers.test(dottedName(steps.slice(0, index).join('|'))) || isRouter(symbol, steps.slice(0, index - 1))
      );
    });
  return new Set(graph.symbols.filter((symbol) => symbol.unit.refs.some((term) => dispatches(symbol, term))));
}
