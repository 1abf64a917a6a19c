// Which families a mutant makes fail. Every family is replayed with every mutant, and outcomes are kept on disk.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { digest, overlap } from './mutants.mjs';

export class Truth {
  constructor(subject, families, store) {
    this.subject = subject;
    this.families = families;
    this.store = store;
    mkdirSync(store, { recursive: true });
  }

  /** Gives each mutant `failing` and `starts`. */
  async settle(mutants) {
    const fresh = mutants.filter((mutant) => !existsSync(this.fileOf(mutant)));
    await this.replay(fresh);
    for (const mutant of fresh)
      writeFileSync(this.fileOf(mutant), JSON.stringify({ failing: mutant.failing.sort(), starts: mutant.starts }));
    for (const mutant of mutants) Object.assign(mutant, JSON.parse(readFileSync(this.fileOf(mutant), 'utf8')));
  }

  /**
   * A family is replayed alone with each mutant that footprints select it for. It is expected to pass with the others,
   * so it gets those all at once, and they are halved only if it fails.
   */
  async replay(mutants) {
    for (const mutant of mutants) {
      const { footprints: selected } = mutant.selected;
      Object.assign(mutant, { failing: [], starts: true });
      if (selected.length > 0) this.note(mutant, await this.subject.replay([mutant], selected));
    }
    for (const family of this.families) {
      const rest = mutants.filter(({ starts, selected }) => starts && !selected.footprints.includes(family));
      for (const group of apart(rest)) await this.search(family, group);
    }
  }

  async search(family, mutants) {
    const outcome = await this.subject.replay(mutants, [family]);
    if (outcome.failing.length === 0) return;
    if (mutants.length === 1) return this.note(mutants[0], outcome);
    await this.search(family, mutants.slice(0, mutants.length >> 1));
    await this.search(family, mutants.slice(mutants.length >> 1));
  }

  /** A server that does not start fails every family. */
  note(mutant, { failing, starts }) {
    Object.assign(mutant, { starts, failing: starts ? [...mutant.failing, ...failing] : [...this.families] });
  }

  fileOf({ file, start, end, replacement }) {
    return join(this.store, `${digest(JSON.stringify([this.subject.identity, file, start, end, replacement]))}.json`);
  }
}

/** Groups in which no two mutants edit the same text. */
function apart(mutants) {
  const groups = [];
  for (const mutant of mutants) {
    const group = groups.find((others) => !others.some((other) => overlap(mutant, other)));
    if (group) group.push(mutant);
    else groups.push([mutant]);
  }
  return groups;
}
