import type { SourceFunction } from '../functions.js';
import { getOrCreate, groupBy } from '../../support/collections.js';

/** A function that a runtime reported, placed in the lines of its source. */
export interface Sighting {
  /** Where its own code starts and ends. */
  line: number;
  lastLine: number;
  name: string;
  /** How many of the functions around it start on the same line. */
  depth: number;
  ran: boolean;
}

/** What one process said of one source file that it loaded. */
export interface LoadedSource {
  file: string;
  sightings: Sighting[];
  /** A compiler stood in between, so a function that was not sighted may have run as part of another. */
  isCompiled: boolean;
}

/** Which of a file's functions ran, and which may have, by their indexes. The rest did not. */
export function locateSightings(
  functions: readonly SourceFunction[],
  { sightings, isCompiled }: LoadedSource,
): { ran: Set<number>; unsure: Set<number> } {
  const lines = new FunctionLines(functions);
  const [ran, idle, unsure] = [new Set([0]), new Set<number>(), new Set<number>()];
  for (const sighting of sightings) {
    const matches = lines.matching(sighting);
    if (!sighting.ran) {
      for (const index of matches) idle.add(index);
      continue;
    }
    // What matches no function is a compiler's helper, and runs as part of the function around it.
    for (const index of matches.length > 0 ? matches : [lines.around(sighting)])
      for (const holder of lines.withParents(index)) ran.add(holder);
  }
  for (const [index, { parent = 0 }] of functions.entries()) {
    const mayExist = ran.has(parent) || unsure.has(parent);
    if (isCompiled && mayExist && !ran.has(index) && !idle.has(index)) unsure.add(index);
  }
  return { ran, unsure };
}

/** Summaries have lines and no columns, so functions that share a line are told apart by name and by nesting. */
class FunctionLines {
  private readonly startingOn: Map<number, number[]>;
  private readonly named = new Map<string, number[]>();

  constructor(private readonly functions: readonly SourceFunction[]) {
    this.startingOn = groupBy([...functions.keys()].slice(1), (index) => this.at(index).line);
    for (const [index, { ownName }] of functions.entries())
      if (ownName !== undefined) getOrCreate(this.named, ownName, () => []).push(index);
  }

  /** Several where they cannot be told apart. */
  matching(sighting: Sighting): number[] {
    const { line, name, depth, ran } = sighting;
    const holds = (index: number): boolean => this.holds(index, sighting);
    const starting = this.startingOn.get(line)?.filter(holds) ?? [];
    const namesakes = starting.filter((index) => this.at(index).ownName === name);
    if (namesakes.length > 0) return namesakes;
    // Decorators put a method's first line above its code, and V8 calls a constructor by the name of its class.
    const written = [name, name.replace(/^[gs]et /, '')].flatMap((word) => this.named.get(word) ?? []).filter(holds);
    const decorated = written.length > 0 ? written.slice(-1) : this.constructorOf(sighting);
    const nested = starting.filter((index) => (ran ? this.depthOf(index) <= depth : this.depthOf(index) === depth));
    return decorated.length > 0 && (!ran || nested.length === 0) ? decorated : nested;
  }

  /** The innermost function that holds it. */
  around(sighting: Sighting): number {
    return Math.max(
      0,
      this.functions.findLastIndex((_, index) => this.holds(index, sighting)),
    );
  }

  withParents(index: number): number[] {
    const { parent } = this.at(index);
    return parent === undefined ? [index] : [index, ...this.withParents(parent)];
  }

  private constructorOf(sighting: Sighting): number[] {
    const index = this.around(sighting);
    return this.at(index).name.endsWith(`${sighting.name}.constructor`) && sighting.name !== '' ? [index] : [];
  }

  private depthOf(index: number): number {
    const { line } = this.at(index);
    return this.withParents(index).filter((other) => other > 0 && this.at(other).line === line).length - 1;
  }

  private holds(index: number, { line, lastLine }: Sighting): boolean {
    return this.at(index).line <= line && lastLine <= this.at(index).endLine;
  }

  private at(index: number): SourceFunction {
    return this.functions[index] as SourceFunction;
  }
}
