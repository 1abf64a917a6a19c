import { ANY_MEMBER, endsWith, lastMember, stepsOf, UNKNOWN, WRITTEN } from '../../source/symbols/terms.js';
import { getOrCreate, groupBy, unique } from '../../support/collections.js';
import { once } from '../../support/once.js';
import type { SymbolGraph } from './graph.js';
import { identityOf, membersOf, type Sym } from './symbols.js';
import { isVariable } from './values.js';

/** How many calls away the code may be that supplies an object whose method is chosen by a computed name. */
const CALLS_AWAY = 3;

/** Which members a guess may mean. */
export class Matches {
  private readonly known = new Map<string | Sym, readonly Sym[]>();
  private readonly byName = once(() => groupBy(this.graph.symbols.filter(isMatchable), ({ name }) => name));
  private readonly types = once(() =>
    groupBy(
      this.graph.symbols.filter(({ unit }) => unit.kind === 'type' || unit.kind === 'class'),
      identityOf,
    ),
  );

  /** Who calls each function and class, and who refers to each variable. */
  private readonly users = once(() => {
    const users = new Map<Sym, Sym[]>();
    for (const user of this.graph.symbols) {
      const { symbols, called } = this.graph.uses(user);
      for (const target of symbols) if (isVariable(target)) getOrCreate(users, target, () => []).push(user);
      for (const target of called) getOrCreate(users, target, () => []).push(user);
    }
    return users;
  });

  /** Who assigns to a member of each name. */
  private readonly writers = once(() => {
    const writers = new Map<string, Sym[]>();
    for (const writer of this.graph.symbols) {
      for (const term of writer.unit.refs)
        if (endsWith(term, WRITTEN)) getOrCreate(writers, lastMember(term), () => []).push(writer);
    }
    return writers;
  });

  constructor(private readonly graph: SymbolGraph) {}

  /** A guess is a name or ANY_MEMBER, perhaps with the interface or the class that the object fits. */
  of(guess: string, user: Sym): readonly Sym[] {
    if (guess === ANY_MEMBER) return getOrCreate(this.known, user, () => this.computedBy(user));
    return getOrCreate(this.known, guess, () => {
      const { hierarchy } = this.graph;
      const [name = '', identity] = guess.split(/ (.*)/s);
      const named = (this.byName().get(name) ?? []).filter((member) => !this.graph.isConstructor(member));
      const [shape] = identity === undefined ? [] : (this.types().get(identity) ?? []);
      if (!shape) return named;
      if (name === ANY_MEMBER) return hierarchy.relatives(shape).flatMap(membersOf);
      const fits = (type: Sym): boolean => hierarchy.descendants(type).some((heir) => hierarchy.fits(heir, shape));
      return named.filter(({ owner }) => owner?.unit.kind !== 'class' || fits(owner));
    });
  }

  /**
   * `visitor[kind]()` may be any method of an object that comes from nearby: from the code's callers, or from the code
   * that fills what it reads.
   */
  private computedBy(user: Sym): Sym[] {
    const { graph } = this;
    const receivers = user.unit.refs.flatMap((term) => {
      const steps = stepsOf(term);
      return steps.includes(ANY_MEMBER) && steps.at(-1) !== ANY_MEMBER
        ? steps.slice(0, steps.indexOf(ANY_MEMBER)).join('|')
        : [];
    });
    const read = graph.usesOf(user, receivers);
    const variables = read.symbols.filter(isVariable);
    const nearby = new Set([
      ...(receivers.length === 0 || receivers.some((term) => term.startsWith(UNKNOWN)) ? [user] : []),
      ...read.called,
      ...variables.flatMap((variable) => [variable, ...(variable.unit.made ? (this.users().get(variable) ?? []) : [])]),
      ...[...read.guesses, ...variables.map(({ name }) => name)].flatMap((name) => this.writers().get(name) ?? []),
    ]);
    for (let round = 0; round < CALLS_AWAY; round++) {
      for (const code of [...nearby]) {
        const called = graph.isConstructor(code) && code.owner ? code.owner : code;
        const around = code.file.symbols[code.unit.within ?? -1] ?? [];
        for (const caller of [...(isVariable(code) ? [] : (this.users().get(called) ?? [])), around].flat())
          nearby.add(caller);
      }
    }
    const types = unique([...nearby].flatMap((code) => graph.uses(code).loose));
    return types
      .flatMap((type) => graph.hierarchy.allMembers(type))
      .filter((member) => member.unit.kind !== 'field' && isMatchable(member) && !graph.isConstructor(member));
  }
}

/** A named object's properties are reached through its name. */
function isMatchable({ owner }: Sym): boolean {
  return owner !== undefined && (owner.unit.kind === 'class' || owner.unit.id !== undefined);
}
