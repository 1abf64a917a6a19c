import { CALL, endsWith, stepsOf, type Term } from '../../source/symbols/terms.js';
import { getOrCreate } from '../../support/collections.js';
import type { SymbolGraph } from './graph.js';
import type { Sym } from './symbols.js';
import { isFunction } from './values.js';

/**
 * What declaring a symbol runs. A variable's value is worked out as the server starts, but only the code that reads the
 * variable can tell, unless the work changes something else on the way.
 */
export class Loading {
  /** Every symbol that has been found to be declared, or to run for a declaration. */
  readonly seen = new Set<Sym>();
  private readonly effects = new Map<Sym, Term[]>();

  constructor(private readonly graph: SymbolGraph) {}

  /** The symbol, and the functions and constructors that it calls. */
  codeOf(symbol: Sym): Sym[] {
    const found = new Set([symbol]);
    for (const code of found) {
      this.seen.add(code);
      for (const target of this.graph.uses(code).called) {
        if (isFunction(target)) found.add(target);
        else if (target.unit.kind === 'class') for (const part of this.graph.initialisersOf(target)) found.add(part);
      }
    }
    return [...found];
  }

  hasEffects(symbol: Sym): boolean {
    return this.codeOf(symbol).some((code) => this.effectsOf(code).length > 0);
  }

  /** Calling a function of ours is no effect in itself. */
  effectsOf(symbol: Sym): Term[] {
    const isOurs = (term: Term): boolean =>
      endsWith(term, CALL) &&
      this.graph.linker
        .valuesOf(symbol.file, stepsOf(term).slice(0, -1))
        .every(
          (callee) => callee.kind === 'symbol' && ['function', 'closure', 'class'].includes(callee.symbol.unit.kind),
        );
    return getOrCreate(this.effects, symbol, () => symbol.unit.effects?.filter((term) => !isOurs(term)) ?? []);
  }
}

/** Whether its code runs as its module loads. */
export function isDeclaredOnLoad({ unit }: Sym): boolean {
  return unit.kind === 'field' ? unit.shared === true : ['value', 'property', 'class'].includes(unit.kind);
}
