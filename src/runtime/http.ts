import type { IncomingMessage, OutgoingHttpHeaders } from 'node:http';

export interface HttpRequest {
  /** The server's address, perhaps with a path that comes before every other. */
  base: string;
  method: string;
  /** With its query. */
  path: string;
  headers: OutgoingHttpHeaders;
  body?: Buffer;
}

/** A path as typed, with only those characters escaped that a request line cannot hold. */
export function requestTarget(base: string, path: string): string {
  return new URL(base).pathname.replace(/\/$/, '') + path.replace(/[^!-~]+/g, encodeURIComponent);
}

/** Resolves once the headers are in. Unlike `fetch`, it loads fast, keeps the path as it is and lets a GET have a body. */
export async function send(request: HttpRequest, signal: AbortSignal): Promise<IncomingMessage> {
  const { base, method, path, body } = request;
  const client = base.startsWith('https:') ? await import('node:https') : await import('node:http');
  const headers = { ...(body && { 'content-length': body.length }), ...request.headers };
  const options = { method, path: requestTarget(base, path), headers, signal, agent: false };
  return new Promise((resolve, reject) => client.request(base, options, resolve).on('error', reject).end(body));
}

/** Why a connection failed. Where a name has several addresses, Node's error has only a code. */
export function connectionTrouble(error: unknown): string {
  const { message, code } = error as NodeJS.ErrnoException;
  return message || (code ?? 'the connection failed');
}
