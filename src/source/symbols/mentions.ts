import type { Expression, Spread } from '../syntax/summary.js';
import { textIn } from '../syntax/walk.js';
import { uniqueBy } from '../../support/collections.js';
import type { Channel, Destination, Handover, Unit } from './model.js';
import type { Local } from './scope.js';
import { BUILTIN, isParameter, parameterTerm, UNKNOWN, type Term } from './terms.js';

/** What the code of one unit has been found to mention and to do. */
export class Mentions {
  readonly terms = new Set<Term>();
  readonly effects = new Set<Term>();
  readonly annotations = new Set<Term>();
  readonly feeds: Channel[] = [];
  /** What each `return` gives. */
  readonly results = new Set<Term>();
  parameters: string[] = [];
  isRefused = false;
  readonly renders = new Set<string>();
  usesReceiver = false;
  model?: string;
  /** The names that it needs as values, although they are imported as types alone. */
  readonly absent = new Set<string>();
  /** How many calls that write to a log are being read. */
  logDepth = 0;
  private readonly unlogged = new Set<Term>();
  private readonly used = new Set<Term>();
  private readonly handovers: Handover[] = [];

  /** `closure` is the unit's term, if it is a function that the unit `around` it may pass on. */
  constructor(
    private readonly around?: Mentions,
    private readonly closure?: Term,
  ) {}

  /** Without a destination, the code uses it. */
  add(term: Term, to?: Destination): void {
    if (term === UNKNOWN || term === BUILTIN) return;
    if (!isParameter(term)) this.terms.add(term);
    if (this.logDepth === 0) this.unlogged.add(term);
    if (to) this.handovers.push({ what: term, to });
    else this.used.add(term);
  }

  /** A parameter or a closure of some unit is mentioned. Where a closure does that, it goes where the closure goes. */
  addLocal({ unit, what }: NonNullable<Local['of']>, to?: Destination): void {
    if (unit === this) this.add(what, to);
    else if (this.around !== unit && this.around) this.around.addLocal({ unit, what });
    else if (this.closure !== what)
      unit.add(what, this.closure ? { kind: 'closure', closure: this.closure } : undefined);
  }

  /** The template is named by the first of the nodes that is a string. */
  noteTemplate(nodes: readonly (Expression | Spread | undefined)[]): void {
    const texts = nodes.flatMap((node) => textIn(node) ?? []);
    this.renders.add(texts[0] ?? '');
  }

  mentionsParameter(name: string): boolean {
    const term = parameterTerm(name);
    return this.used.has(term) || this.handovers.some(({ what }) => what === term);
  }

  /** The parts of a unit that these fill. */
  facts(): Partial<Unit> & Pick<Unit, 'refs'> {
    const passed = this.handovers.filter(({ what }) => !this.used.has(what));
    const parameters = this.parameters.map((name) => (this.used.has(parameterTerm(name)) ? '' : name));
    const unlessEmpty = <T>(items: Iterable<T>): T[] | undefined => {
      const list = [...items];
      return list.length > 0 ? list : undefined;
    };
    return {
      refs: [...this.terms],
      handovers: unlessEmpty(uniqueBy(passed, (handover) => JSON.stringify(handover))),
      parameters: parameters.some(Boolean) ? parameters : undefined,
      effects: unlessEmpty(this.effects),
      feeds: unlessEmpty(this.feeds),
      logged: unlessEmpty([...this.terms].filter((term) => !this.unlogged.has(term) && !term.includes('()'))),
      renders: unlessEmpty(this.renders),
      usesReceiver: this.usesReceiver || undefined,
      model: this.model,
      refused: this.isRefused || undefined,
    };
  }
}
