import { Octokit } from '@octokit/core';
import { paginateRest } from '@octokit/plugin-paginate-rest';
import { EnvironmentError, UsageError } from '../../support/errors.js';
import { readMarker } from '../marker.js';
import { isApiError, isForbidden, persist, rateLimitWait, sleep, type ApiError, type Sleep } from './retry.js';

const TIMEOUT_MS = 30_000;
const Client = Octokit.plugin(paginateRest);

export interface PullRequest {
  apiUrl: string;
  token: string;
  owner: string;
  repo: string;
  number: number;
}

export interface PostOptions {
  /** Opens no comment where there is none yet. */
  updateOnly?: boolean;
  /** Posts only if this is the pull request's newest commit. */
  expectedHead?: string;
  wait?: Sleep;
}

/** `refused`: the token may not write. `outdated`: the pull request is not at the expected commit. */
export type PostOutcome = 'created' | 'updated' | 'unchanged' | 'skipped' | 'refused' | 'outdated';

interface Comment {
  id: number | bigint;
  body?: string;
  user: { login: string; type?: string } | null;
}

/** Keeps one comment up to date: the one with the key of `body`, which `renderComment` made. */
export async function postComment(target: PullRequest, body: string, options: PostOptions = {}): Promise<PostOutcome> {
  try {
    return await post(target, body, options);
  } catch (error) {
    if (isForbidden(error)) return 'refused';
    throw isApiError(error) ? explain(error, target) : error;
  }
}

async function post(
  { apiUrl, token, owner, repo, number }: PullRequest,
  body: string,
  { updateOnly, expectedHead, wait = sleep }: PostOptions,
): Promise<PostOutcome> {
  const timed: typeof fetch = (url, init) => fetch(url, { ...init, signal: AbortSignal.timeout(TIMEOUT_MS) });
  const api = new Client({
    auth: token,
    baseUrl: apiUrl,
    userAgent: `featuremap/${VERSION}`,
    request: { fetch: timed },
  });
  const issue = { owner, repo, issue_number: number };
  const marker = readMarker(body);
  if (!marker) throw new UsageError('this comment has no marker', 'make it with renderComment()');

  if (expectedHead !== undefined) {
    const { data } = await persist(wait, () =>
      api.request('GET /repos/{owner}/{repo}/pulls/{pull_number}', { owner, repo, pull_number: number }),
    );
    if (data.head.sha !== expectedHead) return 'outdated';
  }

  const findOurs = async (): Promise<Comment | undefined> => {
    const all = await api.paginate('GET /repos/{owner}/{repo}/issues/{issue_number}/comments', {
      ...issue,
      per_page: 100,
    });
    const marked = all.filter((comment) => readMarker(comment.body ?? '')?.key === marker.key);
    return marked.length > 0 ? chooseOurs(api, marked) : undefined;
  };
  // A write that got a server error may have been made all the same, so each try looks first.
  let created = false;
  return persist(wait, async () => {
    const ours = await findOurs();
    if (ours) {
      const posted = readMarker(ours.body ?? '');
      if (posted?.intact && posted.text === marker.text) return created ? 'created' : 'unchanged';
      await api.request('PATCH /repos/{owner}/{repo}/issues/comments/{comment_id}', {
        owner,
        repo,
        comment_id: Number(ours.id),
        body,
      });
      return 'updated';
    }
    if (updateOnly) return 'skipped';
    created = true;
    await api.request('POST /repos/{owner}/{repo}/issues/{issue_number}/comments', { ...issue, body });
    return 'created';
  });
}

/** People paste our comment, marker and all, and a token that may write can overwrite theirs. */
async function chooseOurs(api: Octokit, marked: readonly Comment[]): Promise<Comment | undefined> {
  try {
    const { data: self } = await api.request('GET /user');
    return marked.find(({ user }) => user?.login === self.login);
  } catch (error) {
    if (!isApiError(error) || error.status >= 500 || rateLimitWait(error) !== undefined) throw error;
    const byApp = marked.find(({ user }) => user?.type === 'Bot' || user?.login.endsWith('[bot]'));
    // GitHub's word for an app, which a workflow's token is too.
    if (error.message.includes('by integration')) return byApp;
    return byApp ?? marked.find(({ body = '' }) => readMarker(body)?.intact);
  }
}

function explain(error: ApiError, { apiUrl, token, owner, repo, number }: PullRequest): EnvironmentError {
  const said = error.message.replaceAll(token, '***').replace(/\s+/g, ' ').slice(0, 300);
  if (!error.response)
    return new EnvironmentError(`cannot reach ${apiUrl}: ${said}`, 'check GITHUB_API_URL and the network');
  const cures: Record<number, string> = {
    401: 'GITHUB_TOKEN is wrong or has expired',
    404: 'check --repo and --pr, and that the token may read the repository',
  };
  const seconds = rateLimitWait(error);
  const passing =
    seconds === undefined ? undefined : `the rate limit lasts another ${seconds} s; run the job again then`;
  return new EnvironmentError(
    `GitHub answered ${error.status} for ${owner}/${repo}#${number}: ${said}`,
    passing ?? (error.status >= 500 ? 'run the job again later' : cures[error.status]),
  );
}
