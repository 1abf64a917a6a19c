import { getOrCreate, groupBy } from '../../support/collections.js';
import { once } from '../../support/once.js';
import type { Templates } from '../files/templates.js';
import type { SymbolGraph } from './graph.js';
import type { Sym } from './symbols.js';

/** Members are also read by name from outside the code: by a template, and by a schema that is filled from an object. */
export class OutsideReaders {
  private readonly methods = once(() => groupBy(this.graph.symbols.filter(isPlainMethod), ({ name }) => name));
  private readonly byTemplate = new Map<string, string[]>();

  constructor(
    private readonly graph: SymbolGraph,
    private readonly templates: Templates | undefined,
  ) {}

  /** The guesses that a symbol makes through what it renders or declares. */
  guessesOf(symbol: Sym): readonly string[] {
    if (this.isFilledFromGetter(symbol)) return [symbol.name];
    return symbol.unit.renders?.flatMap((template) => this.methodsCalledBy(template)) ?? [];
  }

  private isFilledFromGetter({ unit, owner, name }: Sym): boolean {
    if (unit.kind !== 'field' || !owner) return false;
    const namesakes = this.methods().get(name) ?? [];
    return namesakes.some((method) => method.unit.getter) && this.graph.hierarchy.isSchema(owner);
  }

  private methodsCalledBy(template: string): string[] {
    return getOrCreate(this.byTemplate, template, () =>
      [...(this.templates?.membersReadBy(template) ?? [])].filter((name) => this.methods().has(name)),
    );
  }
}

function isPlainMethod({ unit, owner }: Sym): boolean {
  return unit.kind === 'method' && !unit.sites && owner?.unit.kind === 'class';
}
