import { InvalidArgumentError, type Command } from 'commander';
import { requireMapBase } from '../../map/base.js';
import { loadCoverage } from '../../project/coverage.js';
import { loadProvenRoutes, loadStandings } from '../../replay/standing.js';
import { changedJson, changedText } from '../../report/coverage-changed.js';
import { doubtsNote, tallyRecipes } from '../../report/standings.js';
import { summariseCoverage } from '../../report/coverage-summary.js';
import { coverageText } from '../../report/coverage-text.js';
import { unresolvedJson } from '../../report/json.js';
import { loadDescribedRoutes } from '../../project/described-routes.js';
import type { ChangedCode } from '../../review/changed-code.js';
import { UsageError } from '../../support/errors.js';
import { count } from '../../support/text.js';
import type { Workspace } from '../../workspace/workspace.js';
import { footprintsOption, staticCommand, type StaticOptions } from '../define.js';
import { open } from '../open.js';
import { note, print, printJson, style } from '../output.js';

export interface CoverageFlags extends StaticOptions<'text' | 'json' | 'markdown'> {
  min?: number;
  all?: boolean;
  base?: string;
  footprints?: boolean;
}

function parsePercent(text: string): number {
  const percent = Number(/^(\d+(?:\.\d+)?)%?$/.exec(text.trim())?.[1]);
  if (percent <= 100) return percent;
  throw new InvalidArgumentError('Expected a percentage from 0 to 100.');
}

export function define(program: Command): void {
  staticCommand(program, {
    usage: 'coverage',
    summary: 'show which routes are owned, and how well they are driven',
    formats: ['text', 'json', 'markdown'],
    examples: [
      'featuremap coverage',
      'featuremap coverage --base origin/main',
      'featuremap coverage --min 90 --format markdown',
    ],
  })
    .option('--min <percent>', 'exit 1 when a smaller share of the routes is driven', parsePercent)
    .option('--all', 'list every route that falls short, however many there are')
    .option('--base <rev>', 'also show the code that changed since the merge base with this, and whether it is proven')
    .addOption(footprintsOption())
    .action(runCoverage);
}

async function changedSince(workspace: Workspace, { base, footprints }: CoverageFlags): Promise<ChangedCode> {
  const { changedCodeSince } = await import('../../review/changed-code.js');
  return changedCodeSince(workspace, (await requireMapBase(workspace, base)).workspace, footprints);
}

async function runCoverage(flags: CoverageFlags): Promise<void> {
  const workspace = await open(flags);
  const coverage = await loadCoverage(workspace);
  const { routes, excluded, driven } = coverage.counts;
  if (routes === 0)
    throw new UsageError('the server has no routes to cover', '`featuremap routes` shows what was read');
  // Stored results are of the files on disk, and say nothing about another version.
  const onDisk = flags.rev === undefined && !flags.staged;
  const summary = summariseCoverage(coverage, onDisk ? await loadProvenRoutes(workspace) : undefined);
  const recipes = onDisk ? tallyRecipes(await loadStandings(workspace)) : null;
  const ok = 100 * driven >= (flags.min ?? 0) * (routes - excluded);
  const { unresolved } = await loadDescribedRoutes(workspace);
  const changed = flags.base === undefined ? undefined : await changedSince(workspace, flags);

  if (flags.format === 'json')
    printJson(ok, {
      ...summary,
      standings: recipes,
      changed: changed && changedJson(changed),
      unresolved: unresolvedJson(unresolved),
    });
  else if (flags.format === 'text')
    print([
      ...coverageText(summary, style, flags.all ?? false),
      ...(changed ? ['', ...changedText(changed, style)] : []),
    ]);
  else print((await import('../../report/coverage-markdown.js')).coverageMarkdown(summary, changed));
  const doubts = recipes && doubtsNote(recipes);
  if (doubts) note(doubts);
  if (unresolved.length > 0) {
    note(`routes may be missing: ${count(unresolved.length, 'registration')} unresolved; see \`featuremap routes\``);
  }
  if (ok) return;
  note(`coverage is ${summary.percent}%, below the minimum of ${flags.min}%`);
  process.exitCode = 1;
}
