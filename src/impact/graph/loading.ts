import { SCRIPT_BLOCK } from '../../source/symbols/model.js';
import { BUILTIN, CALL, endsWith, stepsOf, type Term } from '../../source/symbols/terms.js';
import { getOrCreate } from '../../support/collections.js';
import type { SymbolGraph } from './graph.js';
import type { Fate } from './holders.js';
import type { Sym } from './symbols.js';
import { isFunction } from './values.js';

/** `taken` is by a runner or a framework, which may do anything with it. */
export type LoadRole = 'runs' | 'evaluated' | 'taken' | 'listing' | 'provider';

/**
 * What declaring a symbol runs. A variable's value is worked out as the server starts, but only the code that reads the
 * variable can tell, unless the work changes something else on the way.
 */
export class Loading {
  /** Every symbol that has been found to be declared, or to run for a declaration. */
  readonly seen = new Set<Sym>();
  private readonly effects = new Map<Sym, Term[]>();

  constructor(private readonly graph: SymbolGraph) {}

  /** What loading its file does with a symbol. Undefined where it is only declared. */
  roleOf(symbol: Sym): LoadRole | undefined {
    const { kind, name, registers, sites } = symbol.unit;
    if (kind === 'effect' ? name !== SCRIPT_BLOCK || symbol.file.path === this.graph.table.entry : registers)
      return 'runs';
    if (kind === 'listing' || kind === 'provider') return kind;
    if (kind === 'method' && symbol.file.traits.library?.subclassHooks?.test(symbol.name)) return 'runs';
    if (sites) return undefined;
    if (this.isTakenFromOutside(symbol)) return 'taken';
    return isDeclaredOnLoad(symbol) && this.hasEffects(symbol) ? 'evaluated' : undefined;
  }

  /** A registration belongs to its route, but the functions that make its arguments run now. These have effects. */
  makersOf(symbol: Sym): Sym[] {
    if (symbol.unit.kind !== 'site' || symbol.unit.id !== undefined) return [];
    return this.graph.uses(symbol).called.filter((maker) => isFunction(maker) && this.hasEffects(maker));
  }

  /** What its decorators do with it as its file loads. Undefined where they do nothing. */
  fateOfDeclared(symbol: Sym): Fate | undefined {
    const { kind, sites, decorators, consumes } = symbol.unit;
    if (kind === 'closure' || (!decorators?.length && !consumes)) return undefined;
    const fate = this.graph.holders.fateOfDecorated(symbol);
    // A package that is given a handler runs it for its route. It finds another method on an object, once one is made.
    const answers = sites !== undefined || this.graph.isController(symbol);
    const holders = answers ? fate.holders.filter(({ unit }) => unit.made === BUILTIN) : fate.holders;
    const runs = fate.runs === true && kind !== 'method' && !answers;
    return runs || holders.length > 0 ? { runs, holders } : undefined;
  }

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

  /** Nothing of ours uses it, so it is there for its effects, or for a runner or a framework to pick up. */
  private isTakenFromOutside(symbol: Sym): boolean {
    const { graph } = this;
    const { file, owner, unit } = symbol;
    if (owner || unit.id !== undefined || unit.kind === 'type' || graph.isUsed(symbol)) return false;
    if (file.path === graph.table.entry || (unit.kind === 'value' && unit.active)) return true;
    return graph.table.loadedFiles.includes(file.path) && !file.symbols.some((other) => graph.isHandler(other));
  }
}

/** Whether its code runs as its module loads. */
export function isDeclaredOnLoad({ unit }: Sym): boolean {
  return unit.kind === 'field' ? unit.shared === true : ['value', 'property', 'class'].includes(unit.kind);
}
