import type { RecipeName, RecipeResult, RunHeader, RunResult, Status } from '../replay/results.js';
import { isBad, STATUSES } from '../replay/results.js';
import { count } from '../support/text.js';
import { columns, type Palette } from './terminal.js';

const COLOURS: Record<Status, keyof Palette> = {
  pass: 'green',
  fail: 'red',
  xfail: 'yellow',
  xpass: 'red',
  blocked: 'yellow',
  skipped: 'dim',
};

/** Marks a verdict from outside. */
export const NOT_REPLAYED = 'not replayed by featuremap';

export function labelOf({ family, ids, title }: RecipeName): string {
  return `${ids.length > 0 ? ids.join(', ') : family} ${title}`.trim();
}

export function formatDuration(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  const minutes = Math.floor(seconds / 60);
  if (minutes >= 60) return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  if (minutes >= 1) return `${minutes} min ${seconds % 60} s`;
  return milliseconds < 1000 ? `${Math.round(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
}

/** One line for a recipe that has ended. */
export function resultLine(result: RecipeResult, style: Palette): string {
  const { status, knownBug, reason, durationMs } = result;
  const bug = `known bug${knownBug?.issue ? ` #${knownBug.issue}` : ''}`;
  const duration = formatDuration(durationMs);
  const ran = status === 'xfail' ? `${bug}, ${duration}` : duration;
  const replayed = status === 'blocked' || status === 'skipped' ? reason : ran;
  const remark = result.outside ? NOT_REPLAYED : replayed;
  return `${style[COLOURS[status]](status.padEnd(7))} ${style.plain(labelOf(result))} ${style.dim(`(${remark})`)}`;
}

/** Each failure in full, then the totals. */
export function renderRun(run: RunResult, style: Palette): string[] {
  return [
    ...run.results.filter(({ status }) => isBad(status)).flatMap((result) => [...failureLines(result, style), '']),
    ...run.errors.flatMap(({ family, message }) => [
      `${style.red('error')} ${style.plain(`${family}: ${message}`)}`,
      '',
    ]),
    ...draftLines(run, style),
    ...leftOutLines(run).map(style.plain),
    totalsLine(run, style),
  ];
}

function failureLines(result: RecipeResult, style: Palette): string[] {
  const { status, verdict, failure, reason, file, evidence } = result;
  const line = String(failure?.line ?? result.line);
  const code = failure?.command ? failure.command.split('\n') : [];
  const first = failure?.firstLine ?? Number(line);
  const gutter = ' '.repeat(Math.max(line.length, String(first + code.length - 1).length));
  const facts = Object.entries({
    problem: failure?.message,
    expected: failure?.expected,
    actual: failure?.actual,
    [verdict ?? 'note']: reason,
    output: failure?.output || undefined,
    'server log': failure?.serverLog,
    replay: failure?.replay ?? result.replay,
    evidence: evidence[0],
  });
  return [
    `${style.red(verdict ? `${status} (${verdict})` : status)} ${style.bold(labelOf(result))}`,
    `${gutter} ${style.blue('-->')} ${style.plain(`${failure?.file ?? file}:${line}`)}`,
    ...code.map(
      (text, index) => `${style.blue(`${String(first + index).padStart(gutter.length)} |`)} ${style.plain(text)}`,
    ),
    ...facts.flatMap(([name, text]) =>
      text === undefined ? [] : `  ${style.cyan(name)}: ${style.plain(text).replaceAll('\n', '\n    ')}`,
    ),
  ];
}

export function isBlockedDraft({ status, reason }: RecipeResult): boolean {
  return status === 'blocked' && reason === 'draft';
}

/** A new map has hundreds, so they share one line. */
function draftLines({ results }: RunResult, style: Palette): string[] {
  const drafts = results.filter(isBlockedDraft);
  if (drafts.length === 0) return [];
  const families = count(new Set(drafts.map(({ family }) => family)).size, 'family', 'families');
  const hint = style.dim('(`featuremap draft --try` tries them; finish by hand those that stay)');
  return [`${style.yellow('blocked')} ${count(drafts.length, 'draft')} in ${families} ${hint}`];
}

export function leftOutLines({ leftOut }: Pick<RunResult, 'leftOut'>): string[] {
  if (!leftOut || leftOut.families.length === 0) return [];
  const { families, uncertain } = leftOut;
  const doubt = `${uncertain.join(', ')} may be affected too: add --uncertain to replay ${uncertain.length === 1 ? 'it' : 'them'}.`;
  return [`Left out ${count(families.length, 'family', 'families')}.${uncertain.length > 0 ? ` ${doubt}` : ''}`];
}

function countsOf({ summary }: RunHeader, style: Palette): string {
  const present = STATUSES.filter((status) => summary[status] > 0);
  return present.map((status) => style[COLOURS[status]](`${summary[status]} ${status}`)).join(', ');
}

function totalsLine(run: RunResult, style: Palette): string {
  const { pass, fail, xfail, xpass } = run.summary;
  const counts = countsOf(run, style);
  if (pass + fail + xfail + xpass === 0) return `Nothing was replayed${counts && `: ${counts}`}.`;
  const families = count(new Set(run.results.map(({ family }) => family)).size, 'family', 'families');
  const isOutside = run.results.every(({ outside }) => outside);
  return `${counts} in ${families} (${isOutside ? NOT_REPLAYED : formatDuration(run.durationMs)})`;
}

export function renderHistory(runs: readonly RunHeader[], style: Palette): string[] {
  return columns(
    runs.map((run) => [
      style.plain(run.startedAt),
      style.plain(`${run.commit?.slice(0, 8) ?? '-'}${run.dirty ? '+' : ''}`),
      run.ok ? style.green('ok') : style.red(run.stopped ? 'stopped' : 'failed'),
      formatDuration(run.durationMs),
      countsOf(run, style),
    ]),
  );
}
