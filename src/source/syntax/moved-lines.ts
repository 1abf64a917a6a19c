import { getOrCreate, isRecord } from '../../support/collections.js';
import type { PackedSummary, Part } from './packed-summary.js';

/** The later number of each line that a node starts or ends on. */
export type MovedLines = ReadonlyMap<number, number>;

/** Within a JSON string these quotes would be escaped, so only keys match. */
const LINE = /(?<=[{,]"(?:line|endLine)":)\d+/g;

/**
 * Compares two summaries of a file as far as a reader of the earlier one looked. If only lines differ, and they keep
 * their order, it says where they went and which parts of the later one that reader would look at.
 */
export function compareOpened(
  before: PackedSummary,
  after: PackedSummary,
  opened: readonly number[],
): { lines: MovedLines; opened: number[] } | undefined {
  // Line 1 also stands for a whole file, so it has to stay.
  const lines = new Map([[1, 1]]);
  const wasOpened = new Set(opened);
  const successors = new Map([[0, 0]]);
  for (const [earlier, later] of successors) {
    const [old, now] = [before[earlier] as Part, after[later] as Part];
    if (old.text.replace(LINE, '') !== now.text.replace(LINE, '')) return undefined;
    const laterLines = linesIn(now);
    const agrees =
      linesIn(old).every((line, index) => pair(lines, line, laterLines[index])) &&
      old.functions.every(
        ([, body], index) => !wasOpened.has(body) || pair(successors, body, now.functions[index]?.[1]),
      );
    if (!agrees) return undefined;
  }
  const inOrder = [...lines].sort(([a], [b]) => a - b).map(([, moved]) => moved);
  const keepsOrder = inOrder.every((line, index) => line > (inOrder[index - 1] ?? 0));
  return keepsOrder ? { lines, opened: [...successors.values()] } : undefined;
}

/** A copy of a JSON value with its places moved. Undefined if one of them is on a line whose fate is not known. */
export function movePlaces<T>(value: T, byFile: ReadonlyMap<string, MovedLines>): T | undefined {
  const copy = JSON.parse(JSON.stringify(value)) as T;
  const move = (node: unknown): boolean => {
    if (Array.isArray(node)) return node.every(move);
    if (!isRecord(node)) return true;
    const lines = typeof node.file === 'string' ? byFile.get(node.file) : undefined;
    for (const key of ['line', 'endLine']) {
      if (!lines || !(key in node)) continue;
      node[key] = lines.get(node[key] as number);
      if (node[key] === undefined) return false;
    }
    return Object.values(node).every(move);
  };
  return move(copy) ? copy : undefined;
}

/** False if `earlier` already has another partner. */
function pair(partners: Map<number, number>, earlier: number, later: number | undefined): boolean {
  return later !== undefined && getOrCreate(partners, earlier, () => later) === later;
}

function linesIn({ text }: Part): number[] {
  return text.match(LINE)?.map(Number) ?? [];
}
