import { keyHeader } from './auth.js';
import { connectionTrouble, send } from './http.js';
import { urlOf, type Run } from './run.js';

const PROBE_MS = 5000;

/** Why the server is not ready, or undefined when it is. */
export async function probe(run: Run, signal?: AbortSignal): Promise<string | undefined> {
  const { ready } = run.server;
  const request = { base: urlOf(run), method: 'GET', path: ready ?? '/', headers: keyHeader(run, run.key) };
  const attempt = new AbortController();
  const giveUp = (): void => attempt.abort();
  const timer = setTimeout(giveUp, PROBE_MS);
  signal?.addEventListener('abort', giveUp);
  try {
    const response = await send(request, attempt.signal);
    response.destroy();
    const { statusCode = 0 } = response;
    return ready === undefined || statusCode < 300 ? undefined : `GET ${ready} answered ${statusCode}`;
  } catch (error) {
    return `GET ${request.path} got no answer${attempt.signal.aborted ? '' : ` (${connectionTrouble(error)})`}`;
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', giveUp);
  }
}
