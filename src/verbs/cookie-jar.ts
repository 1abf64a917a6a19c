import { join } from 'node:path';
import { appendRecord, readRecords, type Run } from '../runtime/run.js';
import { splitPair } from '../grammar/values.js';

interface Cookie {
  /** `name=value`. */
  pair: string;
  path: string;
  /** In milliseconds since 1970. */
  expires?: number;
}

/** The cookies of one client. A run has one server, so domains play no part. */
export class CookieJar {
  private readonly file: string;

  constructor({ dir }: Run, name: string) {
    this.file = join(dir, `jar.${name}.jsonl`);
  }

  /** The `name=value` pairs to send to a path, those of the longest path first. */
  pairsFor(path: string): string[] {
    const stored = readRecords<Cookie>(this.file);
    const latest = new Map(stored.map((cookie) => [`${splitPair(cookie.pair)[0]};${cookie.path}`, cookie]));
    return [...latest.values()]
      .filter((cookie) => (cookie.expires ?? Infinity) > Date.now())
      .filter((cookie) => `${path}/`.startsWith(cookie.path.replace(/\/?$/, '/')))
      .sort((a, b) => b.path.length - a.path.length)
      .map(({ pair }) => pair);
  }

  /** Takes the Set-Cookie headers that answered a request for `path`. */
  store(path: string, headers: readonly string[] = []): void {
    for (const header of headers) {
      const [pair = '', ...rest] = header.split(';').map((part) => part.trim());
      const attributes = new Map(rest.map((part) => splitPair(part)).map(([name, text]) => [name.toLowerCase(), text]));
      const maxAge = attributes.get('max-age');
      const expires = maxAge ? Date.now() + Number(maxAge) * 1000 : Date.parse(attributes.get('expires') ?? '');
      const cookie: Cookie = {
        pair,
        path: attributes.get('path') || path.replace(/\/[^/]*$/, '') || '/',
        expires: Number.isNaN(expires) ? undefined : expires,
      };
      if (pair.includes('=')) appendRecord(this.file, cookie);
    }
  }
}
