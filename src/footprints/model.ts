import { compareText, getOrCreate, groupBy, isRecord, uniqueBy } from '../support/collections.js';
import { versioned } from '../support/json.js';

export const FOOTPRINTS_VERSION = 1;

/** Something in the repository, as it was during a replay. */
export interface Mark {
  /** A folder that was listed ends in `/`. */
  file: string;
  /** The file's blob id, or the hash of the names in the folder. */
  content: string;
  /** For code: which function. Its hash outlives edits to the rest of the file. */
  code?: { name: string; hash: string };
}

/**
 * - `ran`: functions that ran, and the top level of each file that was loaded.
 * - `unsure`: functions of which the runtime said nothing, since a compiler inlined or dropped them.
 * - `read`: files that were read, and folders that were listed.
 * - `setup`: files that decide how the replay goes, though no recorded process need read them.
 */
export const MARK_KINDS = ['ran', 'unsure', 'read', 'setup'] as const;
type MarkKind = (typeof MARK_KINDS)[number];

/** What one family's replay used. */
export interface Footprint extends Record<MarkKind, Mark[]> {
  /** The hash of its recipes and of how its server is launched. */
  replay: string;
}

/** The `replay` of a footprint that a later replay failed to renew. It clears nothing, and may still add its family. */
export const WITHDRAWN = 'withdrawn';

/** By family id. */
export type Footprints = Map<string, Footprint>;

/** The stored form. Each mark stands once, and families name marks by ranges of their positions, such as `0-7,12`. */
export interface PackedFootprints {
  version: typeof FOOTPRINTS_VERSION;
  families: Record<string, Record<MarkKind | 'replay', string>>;
  /** A mark is `HASH NAME` for code, and empty for the whole file. */
  files: [file: string, content: string, marks: string[]][];
}

const markText = ({ code }: Mark): string => (code ? `${code.hash} ${code.name}` : '');
const fileKey = ({ file, content }: Mark): string => `${file}\0${content}`;
const markKey = (mark: Mark): string => `${fileKey(mark)}\0${mark.code?.name ?? '\0'}`;

export function packFootprints(footprints: Footprints): PackedFootprints {
  const families = [...footprints].sort(([a], [b]) => compareText(a, b));
  const all = families.flatMap(([, footprint]) => MARK_KINDS.flatMap((kind) => footprint[kind]));
  const marks = uniqueBy(all, markKey).sort((a, b) => compareText(markKey(a), markKey(b)));
  const positions = new Map(marks.map((mark, position) => [markKey(mark), position]));
  const ranges = (some: Mark[]): string => formatRanges(some.map((mark) => positions.get(markKey(mark)) ?? 0));
  return {
    version: FOOTPRINTS_VERSION,
    families: Object.fromEntries(
      families.map(([id, { replay, ran, unsure, read, setup }]) => [
        id,
        { replay, ran: ranges(ran), unsure: ranges(unsure), read: ranges(read), setup: ranges(setup) },
      ]),
    ),
    files: [...groupBy(marks, fileKey).values()].map((group) => {
      const [{ file, content }] = group as [Mark];
      return [file, content, group.map(markText)];
    }),
  };
}

/** One line for each family and each file. */
export function formatFootprints(footprints: Footprints): string {
  const { version, families, files } = packFootprints(footprints);
  const familyLines = Object.entries(families).map(([id, family]) => `${JSON.stringify(id)}:${JSON.stringify(family)}`);
  const fileLines = files.map((file) => JSON.stringify(file));
  return `{"version":${version},"families":{\n${familyLines.join(',\n')}\n},"files":[\n${fileLines.join(',\n')}\n]}\n`;
}

/** Undefined for a value that is damaged. `name` is for messages. */
export function unpackFootprints(name: string, value: unknown): Footprints | undefined {
  const { families, files } = versioned(name, value, FOOTPRINTS_VERSION) ?? {};
  if (!isRecord(families) || !Array.isArray(files) || !files.every(isPackedFile)) return undefined;
  const marks = files.flatMap(([file, content, texts]) =>
    texts.map((text): Mark => {
      const space = text.indexOf(' ');
      return {
        file,
        content,
        code: space < 0 ? undefined : { hash: text.slice(0, space), name: text.slice(space + 1) },
      };
    }),
  );
  const footprints: Footprints = new Map();
  for (const [id, family] of Object.entries(families)) {
    if (!isRecord(family) || typeof family.replay !== 'string') return undefined;
    const [ran, unsure, read, setup] = MARK_KINDS.map((kind) => pickRanges(marks, family[kind]));
    if (!ran?.length || !unsure || !read || !setup) return undefined;
    footprints.set(id, { replay: family.replay, ran, unsure, read, setup });
  }
  return footprints;
}

/** Both together. Where both have a function or a file, the mark of `newer` stands. */
export function unite(newer: Footprint, older: Footprint): Footprint {
  const placeOf = ({ file, code }: Mark): string => `${file}\0${code?.name ?? '\0'}`;
  const both = (kind: MarkKind): Mark[] => uniqueBy([...newer[kind], ...older[kind]], placeOf);
  const ran = both('ran');
  const sure = new Set(ran.map(placeOf));
  return { ...newer, ran, unsure: both('unsure').filter((mark) => !sure.has(placeOf(mark))), read: both('read') };
}

/** The names of the functions among the marks, by file. */
export function namesByFile(marks: readonly Mark[]): Map<string, Set<string>> {
  const names = new Map<string, Set<string>>();
  for (const { file, code } of marks) if (code) getOrCreate(names, file, () => new Set<string>()).add(code.name);
  return names;
}

function isPackedFile(entry: unknown): entry is PackedFootprints['files'][number] {
  if (!Array.isArray(entry) || !Array.isArray(entry[2])) return false;
  return [entry[0], entry[1], ...(entry[2] as unknown[])].every((part) => typeof part === 'string');
}

function formatRanges(positions: number[]): string {
  const all = new Set(positions);
  const starts = [...all].filter((position) => !all.has(position - 1)).sort((a, b) => a - b);
  const range = (start: number): string => {
    let end = start;
    while (all.has(end + 1)) end += 1;
    return end === start ? `${start}` : `${start}-${end}`;
  };
  return starts.map(range).join(',');
}

function pickRanges(marks: Mark[], ranges: unknown): Mark[] | undefined {
  if (typeof ranges !== 'string') return undefined;
  const picked: Mark[][] = [];
  let next = 0;
  for (const range of ranges === '' ? [] : ranges.split(',')) {
    const [start = NaN, end = start] = range.split('-').map((number) => parseInt(number));
    if (!(next <= start && start <= end && end < marks.length)) return undefined;
    picked.push(marks.slice(start, (next = end + 1)));
  }
  return picked.flat();
}
