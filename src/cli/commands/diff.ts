import { InvalidArgumentError, type Command } from 'commander';
import { compareVersions, type Comparison } from '../../project/compare.js';
import { comparisonText } from '../../report/changes.js';
import { comparisonJson } from '../../report/json.js';
import { UsageError } from '../../support/errors.js';
import { baseAt } from '../../workspace/base.js';
import { requireGit } from '../../workspace/workspace.js';
import { staticCommand, type StaticOptions } from '../define.js';
import { open } from '../open.js';
import { note, print, printJson, style } from '../output.js';

export interface DiffOptions extends StaticOptions {
  failOn?: Gate[];
}

const TRIPS: Record<Gate, (comparison: Comparison) => boolean> = {
  breaking: ({ removed, changes }) => removed.length > 0 || changes.some(({ breaking }) => breaking),
  added: ({ added }) => added.length > 0,
  removed: ({ removed }) => removed.length > 0,
  deprecated: ({ deprecated }) => deprecated.length > 0,
  unguarded: ({ guards }) => guards.some(({ removed }) => removed.length > 0),
  any: ({ added, removed, deprecated, changes }) =>
    [added, removed, deprecated, changes].some((list) => list.length > 0),
};

const GATES = ['breaking', 'added', 'removed', 'deprecated', 'unguarded', 'any'] as const;
type Gate = (typeof GATES)[number];

function parseGates(text: string, earlier: Gate[] = []): Gate[] {
  const gates = text.split(',').map((word) => GATES.find((gate) => gate === word.trim()));
  if (gates.every((gate) => gate !== undefined)) return [...earlier, ...gates];
  throw new InvalidArgumentError(`Choose from ${GATES.join(', ')}.`);
}

export function define(program: Command): void {
  staticCommand(program, {
    usage: 'diff <base> [head]',
    summary: 'show what happened to the routes and the contract between two versions',
    examples: [
      'featuremap diff HEAD',
      'featuremap diff v1.2 v1.3',
      'featuremap diff origin/main...HEAD --fail-on breaking',
    ],
  })
    .option('--fail-on <kinds>', `exit 1 on any of these, separated by commas: ${GATES.join(', ')}`, parseGates)
    .action(diffCommand);
}

async function diffCommand(first: string, second: string | undefined, options: DiffOptions): Promise<void> {
  const [, from = first, dots, to] = /^(.*?)(\.\.\.?)(.*)$/s.exec(first) ?? [];
  // As in git, a side of a range that is left out is HEAD.
  const heads = [dots && (to || 'HEAD'), second, options.rev, options.staged ? '--staged' : undefined].filter(
    (name) => name !== undefined,
  );
  if (heads.length > 1) throw new UsageError(`${heads.join(' and ')} each name the newer side`, 'pass one of them');

  const head = await open({ ...options, rev: options.staged ? undefined : heads[0] });
  const git = requireGit(head, 'diff');
  const start = git.commit(from || 'HEAD');
  const commit = dots === '...' ? git.mergeBase(start, git.commit(heads[0] ?? 'HEAD')) : start;
  const comparison = await compareVersions((await baseAt(head, git, commit, from)).workspace, head);

  const tripped = options.failOn?.filter((gate) => TRIPS[gate](comparison)) ?? [];
  if (options.format === 'json')
    printJson(tripped.length === 0, { base: commit, head: head.tree.commit ?? null, ...comparisonJson(comparison) });
  else print(comparisonText(comparison, style));
  if (tripped.length === 0) return;
  note(`failing because of --fail-on ${tripped.join(',')}`);
  process.exitCode = 1;
}
