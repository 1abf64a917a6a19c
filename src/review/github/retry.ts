import { setTimeout } from 'node:timers/promises';
import { isRecord } from '../../support/collections.js';

const MAX_TRIES = 4;
/** A job should not idle for the rest of GitHub's hour. */
const MAX_WAIT_SECONDS = 120;

/** What Octokit throws for an answer of 400 or above. It gives the status 500 when there was no answer. */
export interface ApiError extends Error {
  status: number;
  response?: { headers: Record<string, string | undefined> };
}

export type Sleep = (seconds: number) => Promise<void>;

export const sleep: Sleep = (seconds) => setTimeout(seconds * 1000);

export function isApiError(error: unknown): error is ApiError {
  return error instanceof Error && isRecord(error) && typeof error.status === 'number';
}

/** Refused for good, and not just for now. */
export function isForbidden(error: unknown): error is ApiError {
  return isApiError(error) && error.status === 403 && rateLimitWait(error) === undefined;
}

/** Tries again after a rate limit or a server error. */
export async function persist<T>(wait: Sleep, attempt: () => Promise<T>): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await attempt();
    } catch (error) {
      if (!isApiError(error) || tries === MAX_TRIES) throw error;
      const seconds = rateLimitWait(error) ?? (error.status >= 500 ? 2 ** (tries - 1) : Infinity);
      if (seconds > MAX_WAIT_SECONDS) throw error;
      await wait(seconds);
    }
  }
}

/** The seconds that GitHub asks for, or undefined when this is no rate limit. */
export function rateLimitWait({ status, message, response }: ApiError): number | undefined {
  if (status !== 403 && status !== 429) return undefined;
  const header = (name: string): number => Number(response?.headers[name] ?? NaN);
  if (header('retry-after') >= 0) return header('retry-after');
  const spent = header('x-ratelimit-remaining') === 0;
  if (spent && header('x-ratelimit-reset') > 0)
    return Math.max(1, Math.ceil(header('x-ratelimit-reset') - Date.now() / 1000));
  return spent || status === 429 || /rate limit/i.test(message) ? 60 : undefined;
}
