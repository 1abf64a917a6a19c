import type { CookieJar as Jar } from 'tough-cookie';
import { appendRecord, readRecords } from '../runtime/run.js';
import { library } from '../support/libraries.js';

/** A Set-Cookie header, with the address that sent it and the time. */
interface Received {
  header: string;
  url: string;
  at: number;
}

/** The cookies of one client, by RFC 6265. The file is only added to, so that calls can run side by side. */
export class CookieJar {
  private readonly url: string;

  /** For one request: `target` is its path, and `host` the Host header that it was given, if any. */
  constructor(
    private readonly file: string,
    base: string,
    target: string,
    host?: string,
  ) {
    const { protocol, origin } = new URL(base);
    const named = `${protocol}//${host}`;
    this.url = (host !== undefined && URL.canParse(named) ? named : origin) + target;
  }

  /** The value of the request's Cookie header. */
  header(): string {
    const received = readRecords<Received>(this.file);
    if (received.length === 0) return '';
    const jar = new (library('tough-cookie').CookieJar)();
    for (const one of received) put(jar, one);
    return jar.getCookieStringSync(this.url);
  }

  store(headers: readonly string[] = []): void {
    for (const header of headers) appendRecord(this.file, { header, url: this.url, at: Date.now() } satisfies Received);
  }
}

function put(jar: Jar, { header, url, at }: Received): void {
  const cookie = library('tough-cookie').Cookie.parse(header);
  if (!cookie) return;
  // The library counts Max-Age from the last use, and RFC 6265 from the arrival.
  if (typeof cookie.maxAge === 'number') {
    cookie.expires = new Date(Math.min(at + Math.max(cookie.maxAge, -1) * 1000, LAST_DATE));
    cookie.maxAge = null;
  }
  // It also refuses an IP address as a Domain, where the RFC takes the host's own.
  if (cookie.domain === new URL(url).hostname) cookie.domain = null;
  jar.setCookieSync(cookie, url, { ignoreError: true, now: new Date(at) });
}

const LAST_DATE = 8.64e15;
