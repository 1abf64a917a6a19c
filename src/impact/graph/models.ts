import { groupBy } from '../../support/collections.js';
import type { Hierarchy } from './classes.js';
import type { Sym } from './symbols.js';

/** As in `connection.models.Pet`. */
const REGISTRY = 'models';

/** An ORM finds a model by a string: the name that it was declared with, or the one that it was entered under. */
export class Models {
  private readonly declared: Map<string, Sym[]>;
  private readonly entered: Map<string | undefined, Sym[]>;

  constructor(
    symbols: readonly Sym[],
    private readonly hierarchy: Hierarchy,
  ) {
    this.declared = groupBy(symbols.filter(mayDeclareModel), ({ unit }) => unit.name);
    this.entered = groupBy(
      symbols.filter(({ unit }) => unit.model !== undefined),
      ({ unit }) => unit.model,
    );
  }

  named(name: string): Sym[] {
    const named = [...(this.declared.get(name) ?? []), ...(this.entered.get(name) ?? [])];
    return named.filter((symbol) => !this.hierarchy.isPlain(symbol) && !symbol.unit.sites);
  }

  /** Those that the steps of a term take from a registry. */
  takenBy(steps: readonly string[]): readonly Sym[] {
    return (steps.includes(REGISTRY) && this.entered.get(steps[steps.indexOf(REGISTRY) + 1])) || [];
  }
}

function mayDeclareModel({ unit: { kind, name, active } }: Sym): boolean {
  return (kind === 'class' || (kind === 'value' && active === true)) && /^[A-Z]/.test(name);
}
