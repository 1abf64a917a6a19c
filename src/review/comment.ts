import type { PhrasingContent, RootContent } from 'mdast';
import { inFolder } from '../repo/paths.js';
import { count, shellQuote } from '../support/text.js';
import { code, command, list, paragraph, plain, prose, stringify } from '../support/markdown.js';
import { MARKER_LENGTH, withMarker } from './marker.js';
import { introducesErrors, touchesNothing, type Review } from './model.js';
import { codeList, guardTotals, routeTotals, sections, type Layout } from './sections.js';
import { selectionWords } from './selection.js';
import { NOTHING_UNPROVEN, unprovenRows, unprovenTotals } from './unproven.js';

/** GitHub refuses a longer comment. */
export const MAX_COMMENT_LENGTH = 65_536;
/** More rows than this never fit. */
const MAX_ROWS = 4096;
const INTERPOLATIONS = 8;
const MAX_IN_HEADLINE = 3;
const MAX_NOTES = 10;
const MAX_COMMAND_LENGTH = 1000;

export interface CommentOptions {
  /** Tells this comment from those of other maps. Default: the map's folder. */
  key?: string;
  /** The address that a file's path is added to. Without it, links are relative to the repository root. */
  linkBase?: string;
}

/** The pull-request comment. Where it would be too long, every list is cut to the most rows that fit. */
export function renderComment(review: Review, { key, linkBase }: CommentOptions = {}): string {
  const { folder = '' } = review.selection;
  const urlOf = (file: string, line?: number): string =>
    `${linkBase?.replace(/\/*$/, '/') ?? ''}${encodePath(inFolder(folder, file))}${line === undefined ? '' : `#L${line}`}`;
  const render = (maxRows: number): string => stringify(document(review, { maxRows, urlOf }));
  return withMarker(key ?? inFolder(folder, review.map), longestWithin(MAX_COMMENT_LENGTH - MARKER_LENGTH, render));
}

/** Rendering is slow and rows are mostly alike, so the first tries interpolate. Bisection bounds the rest. */
function longestWithin(room: number, render: (rows: number) => string): string {
  const attempt = (rows: number): { rows: number; text: string } => ({ rows, text: render(rows) });
  let over = attempt(MAX_ROWS);
  if (over.text.length <= room) return over.text;
  let under = attempt(0);
  for (let tries = 0; over.rows - under.rows > 1; tries++) {
    const share = tries < INTERPOLATIONS ? (room - under.text.length) / (over.text.length - under.text.length) : 0.5;
    const next = attempt(under.rows + Math.max(1, Math.floor(share * (over.rows - under.rows))));
    if (next.text.length <= room) under = next;
    else over = next;
  }
  return under.text;
}

function document(review: Review, layout: Layout): RootContent[] {
  const { map, base, preexistingErrors, notes } = review;
  const since = base === undefined ? [] : [plain(' since '), code(base.slice(0, 8))];
  const old =
    preexistingErrors > 0 ? ` The base already had ${count(preexistingErrors, 'error')}, not shown here.` : '';
  return [
    { type: 'heading', depth: 3, children: [plain(verdict(review)), ...firstUnproven(review), ...doubt(review)] },
    ...missingResults(review),
    ...(touchesNothing(review) && !review.replay ? [] : sections(review, layout)),
    ...(review.replayable && review.families.length > 0
      ? [paragraph(plain('Replay it:')), command(replayCommand(review))]
      : []),
    ...(notes.length > 0 ? [list(notes.slice(0, MAX_NOTES).map((note) => [plain('Note: '), ...prose(note)]))] : []),
    paragraph(
      plain('Changes to the map in '),
      code(inFolder(review.selection.folder ?? '', map) || '.'),
      ...since,
      plain(`.${old}`),
    ),
  ];
}

function missingResults({ missingResults: causes = [] }: Review): RootContent[] {
  if (causes.length === 0) return [];
  const lead = paragraph(plain('Results of the replay are missing, so a failure may not show here:'));
  return [lead, list(causes.slice(0, MAX_NOTES).map((cause) => prose(cause)))];
}

function doubt({ unplaced = [] }: Review): PhrasingContent[] {
  if (unplaced.length === 0) return [];
  const verb = unplaced.length === 1 ? 'affects' : 'affect';
  return [plain('; cannot tell which families '), ...codeList(unplaced, MAX_IN_HEADLINE), plain(` ${verb}`)];
}

/** The totals end with what is unproven, and the first of it is named after them. */
function firstUnproven({ unproven = NOTHING_UNPROVEN }: Review): PhrasingContent[] {
  const names = unprovenRows(unproven).map(({ name }) => name);
  return names.length > 0 ? [plain(': '), ...codeList(names, MAX_IN_HEADLINE)] : [];
}

function verdict(review: Review): string {
  if (touchesNothing(review)) return '✅ featuremap: this change touches no family';
  const { findings, families, breaking, replay, unowned, unplaced = [], deleted = [], guards = [] } = review;
  const unproven = unprovenTotals(review.unproven ?? NOTHING_UNPROVEN);
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  const warnings = findings.length - errors;
  const [failed, unstarted] = [replay?.failures.length ?? 0, replay?.errors.length ?? 0];
  const isIncomplete = (review.missingResults?.length ?? 0) > 0;
  const parts = [
    errors > 0 ? count(errors, 'new error') : 'no new errors',
    warnings > 0 && count(warnings, 'new warning'),
    failed > 0 && count(failed, 'failed recipe'),
    unstarted > 0 && `${count(unstarted, 'family', 'families')} not replayed`,
    isIncomplete && 'replay incomplete',
    breaking.length > 0 && count(breaking.length, 'breaking change'),
    `${count(families.length, 'family', 'families')} touched`,
    deleted.length > 0 && `${count(deleted.length, 'file')} of theirs deleted`,
    routeTotals(review),
    guardTotals(review),
    unproven,
  ];
  const isUnguarded = guards.some(({ removed }) => removed.length > 0);
  const doubtful =
    warnings + breaking.length + unowned.length + unplaced.length + deleted.length > 0 ||
    isUnguarded ||
    unproven !== '';
  const sign = introducesErrors(review) || failed + unstarted > 0 || isIncomplete ? '❌' : doubtful ? '⚠️' : '✅';
  return `${sign} featuremap: ${parts.filter(Boolean).join(', ')}`;
}

function replayCommand({ families, selection, base }: Review): string {
  const options = selectionWords(selection);
  const affected = ['--affected', ...(base === undefined ? ['--staged'] : ['--base', base.slice(0, 12)])];
  const ids = families.map(({ id }) => id);
  const line = (words: string[]): string => ['featuremap', 'run', ...words].map(shellQuote).join(' ');
  const byName = ids.some((id) => id.startsWith('-')) ? [] : [line([...ids, ...options])];
  return (
    [...byName, line([...affected, ...options])].find(({ length }) => length <= MAX_COMMAND_LENGTH) ?? line(affected)
  );
}

/** Leaves nothing that could end the link, or lead it out of the repository. */
function encodePath(file: string): string {
  const segments = Buffer.from(file)
    .toString()
    .split('/')
    .filter((segment) => !['', '.', '..'].includes(segment));
  return segments.map((segment) => encodeURIComponent(segment).replaceAll('(', '%28').replaceAll(')', '%29')).join('/');
}
