import type { ScriptFunction } from '../../recorders/protocol.js';
import { getOrCreate } from '../../support/collections.js';
import type { Script, Stretch } from './compiled.js';
import type { Sighting } from './sightings.js';

interface Nested {
  start: number;
  end: number;
  name: string;
  ran: boolean;
  parent?: Nested;
  children: Nested[];
  first?: Stretch;
}

/** Places V8's functions in the script's sources. By the index of the source. */
export function sightingsIn(script: Script, reported: readonly ScriptFunction[]): Map<number, Sighting[]> {
  const sightings = new Map<number, Sighting[]>();
  for (const one of nest(reported)) {
    const own = script.isMapped ? ownStretches(script.stretches, one) : outerLines(script.stretches, one);
    const [first] = own;
    if (!first) continue;
    one.first = first;
    let depth = 0;
    for (let outer = one.parent; outer; outer = outer.parent)
      if (outer.first?.source === first.source && outer.first.line === first.line) depth += 1;
    // Code that a compiler moved in from elsewhere is no sign of where the function ends.
    const last = own.findLast(({ source, line }) => source === first.source && line >= first.line) ?? first;
    const sighting = { line: first.line, lastLine: last.line, name: one.name, depth, ran: one.ran };
    getOrCreate(sightings, first.source, () => []).push(sighting);
  }
  return sightings;
}

/** Outermost first, without the top level and what V8 makes up, such as `<instance_members_initializer>`. */
function nest([, ...reported]: readonly ScriptFunction[]): Nested[] {
  const distinct = new Map<string, Nested>();
  for (const [start, end, name, ran] of reported) {
    if (name.startsWith('<')) continue;
    getOrCreate(distinct, `${start} ${end}`, () => ({ start, end, name, ran, children: [] })).ran ||= ran;
  }
  const all = [...distinct.values()].sort((a, b) => a.start - b.start || b.end - a.end);
  let open: Nested | undefined;
  for (const one of all) {
    while (open && open.end < one.end) open = open.parent;
    one.parent = open;
    open?.children.push(one);
    open = one;
  }
  return all;
}

/** Those that start in the function, and in none of its children. */
function ownStretches(stretches: readonly Stretch[], { start, end, children }: Nested): Stretch[] {
  const resumptions = [start, ...children.map((child) => child.end)];
  return resumptions.flatMap((from, index) =>
    stretches.slice(firstFrom(stretches, from), firstFrom(stretches, children[index]?.start ?? end)),
  );
}

function outerLines(lines: readonly Stretch[], { start, end }: Nested): Stretch[] {
  return [start + 1, Math.max(start + 1, end)].flatMap((offset) => lines[firstFrom(lines, offset) - 1] ?? []);
}

/** The index of the first stretch that starts at `offset` or later. */
function firstFrom(stretches: readonly Stretch[], offset: number): number {
  let [low, high] = [0, stretches.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((stretches[middle] as Stretch).offset < offset) low = middle + 1;
    else high = middle;
  }
  return low;
}
