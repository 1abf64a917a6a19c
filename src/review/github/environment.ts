// What a GitHub Actions job tells its steps.
import { appendFileSync, readFileSync } from 'node:fs';
import { isRecord } from '../../support/collections.js';
import { messageOf, UsageError } from '../../support/errors.js';
import type { PullRequest } from './post.js';

export interface WorkflowEvent {
  pullRequest?: number;
  /** In a `workflow_run` job: the commit that the finished run was about. */
  runHead?: string;
}

export function readEvent({ GITHUB_EVENT_PATH: file }: NodeJS.ProcessEnv): WorkflowEvent {
  if (!file) return {};
  let event: unknown;
  try {
    event = JSON.parse(readFileSync(file, 'utf8'));
  } catch (error) {
    throw new UsageError(`cannot read the event in GITHUB_EVENT_PATH: ${messageOf(error)}`, 'mend or unset it');
  }
  const at = (...path: string[]): unknown =>
    path.reduce((value, key) => (isRecord(value) ? value[key] : undefined), event);
  const commit = (value: unknown): string | undefined =>
    typeof value === 'string' && /^[0-9a-f]{40,64}$/.test(value) ? value : undefined;
  const number = at('pull_request', 'number') ?? (at('issue', 'pull_request') ? at('issue', 'number') : undefined);
  return {
    pullRequest: typeof number === 'number' ? number : undefined,
    runHead: commit(at('workflow_run', 'head_sha')),
  };
}

/** `repository` is `OWNER/NAME`. */
export function pullRequestOf(
  env: NodeJS.ProcessEnv,
  number: number | undefined,
  repository = env.GITHUB_REPOSITORY,
): PullRequest {
  const token = (env.GITHUB_TOKEN || env.GH_TOKEN)?.trim();
  if (!token) throw new UsageError('--post needs a token', 'set GITHUB_TOKEN to one that may write to pull requests');
  // A header that cannot be sent would be quoted in the error.
  if (/[^!-~]/.test(token))
    throw new UsageError('GITHUB_TOKEN holds a space, a line break or the like', 'set it to the token alone');
  const [, owner, repo] = /^([\w.-]+)\/([\w.-]+)$/.exec(repository ?? '') ?? [];
  if (!owner || !repo)
    throw new UsageError('--post needs a repository', 'pass --repo OWNER/NAME, or set GITHUB_REPOSITORY');
  if (number === undefined) throw new UsageError('--post needs a pull request', 'pass --pr N');
  return { apiUrl: (env.GITHUB_API_URL || 'https://api.github.com').replace(/\/+$/, ''), token, owner, repo, number };
}

/** Where GitHub shows the files of a commit. */
export function linkBaseOf(
  env: NodeJS.ProcessEnv,
  commit: string | undefined,
  repository = env.GITHUB_REPOSITORY,
): string | undefined {
  return commit && repository && `${env.GITHUB_SERVER_URL || 'https://github.com'}/${repository}/blob/${commit}`;
}

/** False outside a job. */
export function addToStepSummary({ GITHUB_STEP_SUMMARY: file }: NodeJS.ProcessEnv, markdown: string): boolean {
  if (file) appendFileSync(file, `${markdown}\n`);
  return Boolean(file);
}
