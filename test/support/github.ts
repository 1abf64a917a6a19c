import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { CLEAN_ENV, CLI } from './repository.js';

export const TOKEN = 'test-token-4f2a';
export const ACTIONS = { login: 'github-actions[bot]', type: 'Bot' };
export const person = (login: string) => ({ login, type: 'User' });
export const HEAD = 'b'.repeat(40);

/** An answer in place of the next request with this method. With `applied`, the request takes effect all the same. */
interface Fault {
  method: string;
  status: number;
  message?: string;
  headers?: Record<string, string>;
  applied?: boolean;
}

/** A loopback stand-in for the part of GitHub's REST API that the bot uses, with pull request 7 of acme/pets. */
export async function github({ self = ACTIONS, readOnly = false, maySeeSelf = true } = {}) {
  const comments: { id: number; body: string; user: typeof self }[] = [];
  const requests: string[] = [];
  const faults: Fault[] = [];
  const add = (body: string, user = person('someone')) =>
    comments[comments.push({ id: 1000 + comments.length, body, user }) - 1];

  function answer(method: string, url: URL, body: string): [number, unknown, Record<string, string>?] {
    const byApp = [403, { message: 'Resource not accessible by integration' }] as [number, unknown];
    const route = `${method} ${url.pathname.replace('/api/v3', '').replace('/repos/acme/pets', '')}`;
    if (route === 'GET /user')
      return self.type === 'Bot' ? byApp : maySeeSelf ? [200, self] : [403, { message: 'Forbidden' }];
    if (route === 'GET /pulls/7') return [200, { head: { sha: HEAD } }];
    if (route === 'GET /issues/7/comments') {
      const size = Math.min(Number(url.searchParams.get('per_page') ?? 30), 100);
      const page = Number(url.searchParams.get('page') ?? 1);
      url.searchParams.set('page', String(page + 1));
      return [
        200,
        comments.slice((page - 1) * size, page * size),
        page * size < comments.length ? { link: `<${url}>; rel="next"` } : {},
      ];
    }
    const edited = comments.find(({ id }) => route === `PATCH /issues/comments/${id}`);
    if (!edited && route !== 'POST /issues/7/comments') return [404, { message: 'Not Found' }];
    if (readOnly) return byApp;
    const sent = JSON.parse(body).body;
    if ([...sent].length > 65_536) return [422, { message: 'Body is too long (maximum is 65536 characters)' }];
    return edited ? [200, Object.assign(edited, { body: sent })] : [201, add(sent, self)];
  }

  const server = createServer(async (request, response) => {
    const { method = '', headers } = request;
    const [url, body] = [new URL(request.url, `http://${headers.host}`), await text(request)];
    const send = (status: number, json: unknown, extra = {}) =>
      response.writeHead(status, { 'content-type': 'application/json', ...extra }).end(JSON.stringify(json));
    requests.push(`${method} ${request.url.replace('/api/v3', '').replace('/repos/acme/pets', '')}`);
    if (headers.authorization !== `token ${TOKEN}`)
      return send(401, { message: `Bad credentials: ${headers.authorization}` });
    const fault = faults[0]?.method === method ? faults.shift() : undefined;
    if (!fault) return send(...answer(method, url, body));
    if (fault.applied) answer(method, url, body);
    send(fault.status, { message: fault.message ?? 'Error' }, fault.headers);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => new Promise((closed) => server.close(closed).closeAllConnections());
  onTestFinished(() => void close());

  const apiUrl = `http://127.0.0.1:${(server.address() as { port: number }).port}/api/v3`;
  const env = { GITHUB_API_URL: apiUrl, GITHUB_TOKEN: TOKEN, GITHUB_REPOSITORY: 'acme/pets', GH_TOKEN: '' };
  /** Runs a program against this server, without blocking it. */
  const run = async (cwd: string, [program, ...args]: string[], extra = {}) => {
    const child = spawn(program, args, { cwd, env: { ...CLEAN_ENV, ...env, ...extra } });
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ]);
    return { status, stdout, stderr };
  };
  return {
    ...{ comments, requests, faults, add, close, run },
    featuremap: (cwd: string, args: string[], extra = {}) => run(cwd, [process.execPath, CLI, ...args], extra),
    target: { apiUrl, token: TOKEN, owner: 'acme', repo: 'pets', number: 7 },
    writes: () => requests.filter((request) => !request.startsWith('GET')),
  };
}
