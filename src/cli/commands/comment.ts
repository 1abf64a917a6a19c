import { parseRunResult } from '../../replay/results.js';
import { requireMapBase } from '../../map/base.js';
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
import { writeAtomically } from '../../support/files.js';
import { customRules, type RuleFlags } from '../custom-rules.js';
import type { StaticOptions } from '../define.js';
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
}

const OUTCOMES: Record<Exclude<PostOutcome, 'refused'>, string> = {
  created: 'posted the comment',
  updated: 'updated the comment',
  unchanged: 'the comment is up to date',
  skipped: 'posted nothing, since the change touches nothing',
  outdated: 'posted nothing, since the report is not about the newest commit',
};

export async function runComment(flags: CommentFlags): Promise<void> {
  const { env } = process;
  const event = readEvent(env);
  const review =
    flags.from === undefined ? await reviewOf(flags, event) : parseReview(flags.from, readNamed(flags.from, flags));
  if (flags.save !== undefined) writeAtomically(locateNamed(flags.save, flags), formatReview(review));
  const target = flags.post
    ? pullRequestOf(env, flags.pr ?? event.pullRequest ?? review.pullRequest, flags.repo)
    : undefined;

  const linkBase = flags.linkBase ?? linkBaseOf(env, event.runHead ?? review.head, flags.repo);
  const markdown = renderComment(review, { key: flags.key, linkBase });
  if (flags.format !== 'json') print(markdown.trimEnd());
  // A fork's report names its own pull request, so that claim is checked against the run that made it.
  const expectedHead = flags.from === undefined ? undefined : event.runHead;
  const posted = target && (await post(target, markdown, { updateOnly: touchesNothing(review), expectedHead }));
  if (flags.format === 'json') printJson(!introducesErrors(review), { ...review, markdown, posted });
  process.exitCode = introducesErrors(review) ? 1 : 0;
}

async function reviewOf(flags: CommentFlags, event: WorkflowEvent): Promise<Review> {
  const { reviewChange } = await import('../../review/review.js');
  const runs = flags.results?.map((file) => parseRunResult(file, readNamed(file, flags)));
  const replay = runs && (await import('../../replay/merge.js')).mergeRuns(runs);
  const workspace = await open(flags);
  const base = await requireMapBase(workspace, flags.base);
  const review = await reviewChange(workspace, base, { replay, rules: await customRules(flags) });
  return { ...review, pullRequest: flags.pr ?? event.pullRequest };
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
