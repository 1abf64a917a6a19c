import { endsWith, KEPT, lastMember, stepsOf, type Term } from '../source/symbols/terms.js';
import { getOrCreate } from '../support/collections.js';
import type { SymbolGraph } from './graph/graph.js';
import type { Sym } from './graph/symbols.js';
import type { Uses } from './graph/uses.js';
import { symbolsAmong } from './graph/values.js';

const LOGGER = /(\b|_)log(ger|ging)|Logg(er|ing)/;

/** A log is no answer, so a new constant of an enum does not count for a logger that lists the enum. */
export class EnumConstants {
  /** For each enum that a logger lists, the other code that does. */
  private readonly listers = new Map<Sym, Sym[] | undefined>();

  constructor(private readonly graph: SymbolGraph) {}

  /** The code to trace in place of a new symbol. Undefined unless it is such a constant. */
  usersOf(constant: Sym): Sym[] | undefined {
    const { graph } = this;
    const { owner, unit, name } = constant;
    if (!owner || unit.refs.length > 0 || unit.kind === 'method' || !this.isEnum(owner)) return undefined;
    const listers = getOrCreate(this.listers, owner, () => this.findListers(owner));
    const names = (user: Sym): boolean =>
      graph.uses(user).symbols.includes(constant) && user.unit.refs.some((term) => lastMember(term) === name);
    return listers && [...listers, ...graph.symbols.filter(names)];
  }

  private isEnum(type: Sym): boolean {
    return (
      type.unit.kind === 'object' || this.graph.hierarchy.foreignBasesOf(type).some((base) => base.endsWith('Enum'))
    );
  }

  private findListers(type: Sym): Sym[] | undefined {
    const { graph } = this;
    const aliases = new Set(graph.symbols.filter((symbol) => graph.linker.originalOf(symbol) === type));
    const isTested = (user: Sym, term: Term): boolean =>
      endsWith(term, KEPT) &&
      symbolsAmong(graph.linker.valuesOf(user.file, stepsOf(term).slice(0, -1))).some((one) => aliases.has(one));
    const lists = (user: Sym, terms: readonly Term[], { symbols, loose }: Uses): boolean =>
      loose.includes(type) ||
      symbols.includes(type) ||
      (symbols.some((one) => aliases.has(one)) && terms.some((term) => isTested(user, term)));
    const all = graph.symbols.filter((user) => !aliases.has(user) && lists(user, user.unit.refs, graph.uses(user)));
    const others = all.filter((user) => {
      const { name, refs, logged = [] } = user.unit;
      if (LOGGER.test(`${user.file.path} ${name}`) && !graph.isHandler(user)) return false;
      const unlogged = refs.filter((term) => !logged.includes(term));
      return logged.length === 0 || lists(user, unlogged, graph.usesOf(user, unlogged));
    });
    return others.length < all.length ? others : undefined;
  }
}
