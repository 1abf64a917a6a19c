import { ANY_MEMBER, endsWith, lastMember, WRITTEN } from '../../source/symbols/terms.js';
import { getOrCreate, groupBy, unique } from '../../support/collections.js';
import { once } from '../../support/once.js';
import type { SymbolGraph } from './graph.js';
import { identityOf, type Sym } from './symbols.js';
import { isVariable } from './values.js';

/** How many calls away the code may be that supplies an object whose method is chosen by a computed name. */
const CALLS_AWAY = 3;

/** Which members a guess may mean. */
export class Matches {
  private readonly known = new Map<string | Sym, readonly Sym[]>();
  private readonly byName = once(() => groupBy(this.graph.symbols.filter(isMatchable), ({ name }) => name));
  private readonly types = once(() =>
    groupBy(
      this.graph.symbols.filter(({ unit }) => unit.kind === 'type'),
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

  /** A guess is a name, perhaps with the interface that the object fits, or ANY_MEMBER. */
  of(guess: string, user: Sym): readonly Sym[] {
    if (guess === ANY_MEMBER) return getOrCreate(this.known, user, () => this.computedBy(user));
    return getOrCreate(this.known, guess, () => {
      const { hierarchy } = this.graph;
      const [name = '', identity] = guess.split(/ (.*)/s);
      const named = this.byName().get(name) ?? [];
      const [shape] = identity === undefined ? [] : (this.types().get(identity) ?? []);
      if (!shape) return named;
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
    const { symbols } = graph.uses(user);
    const receivers = user.unit.refs
      .filter((term) => term.includes(ANY_MEMBER))
      .map((term) => term.split(ANY_MEMBER)[0] ?? '');
    const read = graph.usesOf(
      user,
      receivers.map((term) => term.slice(0, -1)),
    );
    const fillers = [
      ...read.symbols.filter(isVariable).flatMap((variable) => [variable, ...(this.users().get(variable) ?? [])]),
      ...[...read.guesses, ...symbols.filter(({ unit }) => unit.kind === 'field').map(({ name }) => name)].flatMap(
        (name) => this.writers().get(name) ?? [],
      ),
    ];
    const nearby = new Set([user, ...read.called, ...fillers]);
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
