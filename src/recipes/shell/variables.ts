import { unique } from '../../support/collections.js';
import type { Field } from './values.js';

export interface Variable {
  /** One for a string, any number for an array. Absent when not even their number is known. */
  items?: readonly Pick<Field, 'text' | 'spread'>[];
  /** Indexes of the recipes that may have set it last. */
  setBy: readonly number[];
  exported?: boolean;
}

/** Variables by name, as some code left them; undefined for one that it unset. */
export type Changes = Map<string, Variable | undefined>;

/** A shell's variables. Subshells and branches are undone from a journal, so they cost only what they change. */
export class Variables {
  private readonly current: Changes = new Map();
  private journal?: Changes;

  get(name: string): Variable | undefined {
    return this.current.get(name);
  }

  set(name: string, variable: Variable | undefined): void {
    if (this.journal && !this.journal.has(name)) this.journal.set(name, this.current.get(name));
    this.current.set(name, variable);
  }

  names(): string[] {
    return [...this.current.keys()].filter((name) => this.current.get(name));
  }

  /** Runs `action`, undoes what it changed, and returns that. */
  isolate(action: () => void): Changes {
    const outer = this.journal;
    const journal: Changes = (this.journal = new Map<string, Variable | undefined>());
    action();
    this.journal = outer;
    const changes: Changes = new Map();
    for (const [name, before] of journal) {
      changes.set(name, this.current.get(name));
      this.current.set(name, before);
    }
    return changes;
  }

  /** Goes on after one of the branches, not knowing which. A value on which they differ becomes unknown. */
  join(branches: readonly Changes[]): void {
    const versions = new Map<string, (Variable | undefined)[]>();
    for (const changes of branches) {
      for (const [name, variable] of changes) {
        if (!versions.get(name)?.push(variable)) versions.set(name, [variable]);
      }
    }
    for (const [name, changed] of versions) {
      this.set(name, merge(changed.length < branches.length ? [...changed, this.get(name)] : changed));
    }
  }
}

function merge(versions: readonly (Variable | undefined)[]): Variable | undefined {
  const set = versions.filter((version) => version !== undefined);
  if (set.length === 0) return undefined;
  const agreed = unique(versions.map((version) => JSON.stringify(version?.items))).length === 1;
  return {
    items: agreed ? set[0]?.items : undefined,
    setBy: unique(set.flatMap(({ setBy }) => setBy)),
    exported: set.some(({ exported }) => exported),
  };
}
