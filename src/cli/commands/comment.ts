import { InvalidArgumentError, Option, type Command } from 'commander';
import { requireMapBase } from '../../map/base.js';
import { parseRunResult, type RunResult } from '../../replay/results.js';
import { renderComment } from '../../review/comment.js';
import {
  addToStepSummary,
  linkBaseOf,
  pullRequestOf,
  readEvent,
  type WorkflowEvent,
} from '../../review/github/environment.js';
import type { PostOptions, PostOutcome, PullRequest } from '../../review/github/post.js';
import { formatReview, introducesErrors, parseReview, touchesNothing, type Review } from '../../review/model.js';
import { isKnownUnproven } from '../../review/unproven.js';
import { badInput } from '../../support/errors.js';
import { writeAtomically } from '../../support/files.js';
import { customRules, type RuleFlags } from '../custom-rules.js';
import { BASE_HELP, footprintsOption, rulesOption, staticCommand, type StaticOptions } from '../define.js';
import { locateNamed, readNamed } from '../named-files.js';
import { open } from '../open.js';
import { note, print, printJson } from '../output.js';

export interface CommentFlags extends StaticOptions<'text' | 'markdown' | 'json'>, RuleFlags {
  base?: string;
  results?: string[];
  save?: string;
  from?: string;
  post?: boolean;
  pr?: number;
  repo?: string;
  key?: string;
  linkBase?: string;
  exitZero?: boolean;
  failOn?: 'unproven';
  footprints?: boolean;
}

const OUTCOMES: Record<Exclude<PostOutcome, 'refused'>, string> = {
  created: 'posted the comment',
  updated: 'updated the comment',
  unchanged: 'the comment is up to date',
  skipped: 'posted nothing, since the change touches nothing',
  outdated: 'posted nothing, since the report is not about the newest commit',
};

function pullRequestNumber(text: string): number {
  if (!/^#?[1-9]\d{0,9}$/.test(text)) throw new InvalidArgumentError('Expected the number of a pull request.');
  return Number(text.replace('#', ''));
}

export function define(program: Command): void {
  staticCommand(program, {
    usage: 'comment',
    summary: 'print the pull-request comment for a change, or post it',
    formats: ['text', 'markdown', 'json'],
    examples: [
      'featuremap comment --base origin/main',
      'featuremap comment --base origin/main --results replay.json --post --pr 12',
      'featuremap comment --from report.json --post',
    ],
  })
    .option('--base <rev>', BASE_HELP)
    .option('--results <files...>', 'include the output of `run --format json`, or of each of its shards')
    .addOption(new Option('--fail-on <kind>', 'also exit 1 when changed code is unproven').choices(['unproven']))
    .addOption(footprintsOption())
    .addOption(rulesOption())
    .option('--save <file>', 'also write the report as JSON, for another job to post')
    .addOption(
      new Option('--from <file>', 'take a saved report, and read no repository').conflicts([
        'base',
        'results',
        'rules',
        'rev',
        'staged',
      ]),
    )
    .option('--post', 'keep one comment on the pull request up to date; needs GITHUB_TOKEN')
    .option('--pr <number>', "the pull request (default: the workflow's)", pullRequestNumber)
    .option('--repo <owner/name>', 'the repository (default: GITHUB_REPOSITORY)')
    .option('--key <key>', "tells this comment from other maps' (default: the map's folder)")
    .option('--link-base <url>', 'the address below which files are linked')
    .option('--exit-zero', 'exit with 0 whatever the report says, so that only a failure to make or post it fails')
    .action(runComment);
}

async function runComment(flags: CommentFlags): Promise<void> {
  const { env } = process;
  const event = readEvent(env);
  const review =
    flags.from === undefined ? await reviewOf(flags, event) : parseReview(flags.from, readNamed(flags.from, flags));
  if (flags.save !== undefined) writeAtomically(locateNamed(flags.save, flags), formatReview(review));
  const target = flags.post
    ? pullRequestOf(env, flags.pr ?? event.pullRequest ?? review.pullRequest, flags.repo)
    : undefined;

  // Line numbers are those of the commit that was read, which for a pull request is its test merge.
  const linkBase = flags.linkBase ?? linkBaseOf(env, review.head ?? event.runHead, flags.repo);
  const markdown = renderComment(review, { key: flags.key, linkBase });
  if (flags.format !== 'json') print(markdown.trimEnd());
  // A fork's report names its own pull request, so that claim is checked against the run that made it.
  const expectedHead = flags.from === undefined ? undefined : event.runHead;
  const posted = target && (await post(target, markdown, { updateOnly: touchesNothing(review), expectedHead }));
  const isGated = flags.failOn === 'unproven' && review.unproven !== undefined && isKnownUnproven(review.unproven);
  const fails = introducesErrors(review) || isGated;
  if (isGated) note('failing because of --fail-on unproven');
  if (flags.format === 'json') printJson(!fails && !review.missingResults, { ...review, markdown, posted });
  for (const cause of review.missingResults ?? []) note(`results are missing: ${cause}`);
  if (!flags.exitZero) process.exitCode = review.missingResults ? 2 : fails ? 1 : 0;
}

async function reviewOf(flags: CommentFlags, event: WorkflowEvent): Promise<Review> {
  const { reviewChange } = await import('../../review/review.js');
  const { replay, missingResults } = await readResults(flags);
  const workspace = await open(flags);
  const base = await requireMapBase(workspace, flags.base);
  const review = await reviewChange(workspace, base, {
    replay,
    footprints: flags.footprints,
    rules: await customRules(flags),
  });
  return { ...review, missingResults, pullRequest: flags.pr ?? event.pullRequest };
}

/** A job that failed early leaves no result, or an empty file. The comment then says so, with what the others found. */
async function readResults(flags: CommentFlags): Promise<{ replay?: RunResult; missingResults?: string[] }> {
  if (!flags.results) return {};
  const { mergeSomeRuns, shardFault } = await import('../../replay/merge.js');
  const runs: RunResult[] = [];
  const missing: string[] = [];
  for (const file of flags.results) {
    // A link out of the repository is refused, and not taken for a missing file.
    locateNamed(file, flags);
    try {
      runs.push(parseRunResult(file, readNamed(file, flags)));
    } catch (error) {
      missing.push(badInput(error).message);
    }
  }
  missing.push(...[shardFault(runs) ?? []].flat());
  return {
    replay: runs.length > 0 ? mergeSomeRuns(runs) : undefined,
    missingResults: missing.length > 0 ? missing : undefined,
  };
}

/** A report that cannot be posted goes to the job's summary. */
async function post(target: PullRequest, markdown: string, options: PostOptions): Promise<PostOutcome> {
  const { postComment } = await import('../../review/github/post.js');
  const outcome = await postComment(target, markdown, options).catch((error: unknown) => {
    addToStepSummary(process.env, markdown);
    throw error;
  });
  const name = `${target.owner}/${target.repo}#${target.number}`;
  if (outcome === 'refused') {
    const kept = addToStepSummary(process.env, markdown) ? '; the report is in the step summary' : '';
    note(`warning: the token may not comment on ${name} (403), as is usual for a fork${kept}`);
  } else note(`${name}: ${OUTCOMES[outcome]}`);
  return outcome;
}
