import { buffer } from 'node:stream/consumers';
import { loadDocument, type ApiDocument } from '../contract/document.js';
import { EnvironmentError } from '../support/errors.js';
import { keyHeader } from './auth.js';
import { connectionTrouble, send } from './http.js';
import { urlOf, type Run } from './run.js';

const TIMEOUT_MS = 60_000;

/** The OpenAPI document that the run's server serves at `path`. */
export async function servedDocument(
  run: Run,
  path: string,
): Promise<{ text: string; isJson: boolean; document: ApiDocument }> {
  const request = { base: urlOf(run), method: 'GET', path, headers: keyHeader(run, run.key) };
  const refuse = (why: string): never => {
    throw new EnvironmentError(`the server gave no OpenAPI document: GET ${path} ${why}`, 'check `server.openapi`');
  };
  const { status, bytes } = await send(request, AbortSignal.timeout(TIMEOUT_MS))
    .then(async (response) => ({ status: response.statusCode, bytes: await buffer(response) }))
    .catch((error: unknown) => refuse(`got no answer (${connectionTrouble(error)})`));
  if (status !== 200) refuse(`answered ${status}`);
  const text = new TextDecoder().decode(bytes);
  const isJson = /^\s*\{/.test(text);
  const file = isJson ? 'served.json' : 'served.yaml';
  const document = await loadDocument(
    { bytes: (wanted) => (wanted === file ? bytes : undefined) },
    file,
    `GET ${path}`,
  );
  return { text, isJson, document };
}
