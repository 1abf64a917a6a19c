// What a drafted call asserts: what was sent, and what two fresh servers answered alike. Never an id, a time or a secret.
import { isDeepStrictEqual } from 'node:util';
import { isHttp } from '../routes/kinds.js';
import { isScalar, type Scalar } from '../source/syntax/request-shape.js';
import { isRecord, uniqueBy } from '../support/collections.js';
import { fieldOf, isSuccess, leavesOf, sentBy, type Answer, type Call, type Done } from './call.js';
import { slugOf } from './names.js';
import { isTokenName } from './plan/keys.js';

/** A flag with its values. */
export type Assertion = string[];

interface Fact {
  keys: string[];
  /** A list counts as one value. */
  value: Scalar | unknown[];
}

const MAX_CHECKS = 8;
const MAX_DEPTH = 3;
const MAX_TEXT = 100;

const ID = /(^|-)(ids?|uuid|guid|etag|hash|sha|digest|checksum|cursor|nonce|rev|revision)(-|$)/;
const TIME =
  /(^|-)(at|on|ts|time|timestamp|date|created|updated|modified|expires|expiry|exp|iat|since|duration|elapsed|uptime|latency|ms|seconds|now)$|^(time|date|timestamp|expires)-/;
const MACHINE =
  /(^|-)(version|build|commit|pid|port|host|hostname|ip|memory|cpu|platform|os|arch|home|stack|trace)(-|$)/;
const SECRET = /password|passwd|secret|token(?!-type)|jwt|credential|(api|access|private)-?key|authorization|cookie/;
/** A date, a time of day, a long number or hex string, an address of this machine, or a place on its disk. */
const VOLATILE_TEXT =
  /\d{4}-\d\d|\d\d:\d\d|\d{9}|[\da-f]{8}-|(?=[a-f]*\d)[\da-f]{12}|127\.0\.0\.1|localhost|(^|[\s'"(=:])\/[\w.]|\[redacted\]|\p{Cc}/iu;

export function isSecretName(name: string): boolean {
  return SECRET.test(slugOf(name));
}

export function isVolatileText(text: string): boolean {
  return VOLATILE_TEXT.test(text);
}

/** The facts of a body that could be the same on another day and another machine. */
export function assertable(body: unknown): Fact[] {
  return factsOf(body, []).filter(({ keys, value }) => {
    const names = keys.map(slugOf);
    if (keys.some(isVolatileText) || names.some((name) => ID.test(name) || TIME.test(name) || MACHINE.test(name)))
      return false;
    if (typeof value === 'string')
      return value.length <= MAX_TEXT && !isVolatileText(value) && !keys.some(isSecretName);
    return (
      value !== null && !(typeof value === 'number' && (Math.abs(value) >= 1e9 || isSecretName(keys.at(-1) ?? '')))
    );
  });
}

function factsOf(value: unknown, keys: string[]): Fact[] {
  if (isScalar(value) || Array.isArray(value)) return [{ keys, value }];
  if (!isRecord(value) || keys.length === MAX_DEPTH) return [];
  return Object.entries(value).flatMap(([key, inner]) => factsOf(inner, [...keys, key]));
}

/** Gives the assertions of each call of a family, which must come in their order. */
export class Asserter {
  /** The texts that were sent, and the other values with the name of their field. */
  private readonly sent: unknown[] = [];
  private readonly lastSeen = new Map<string, Fact[]>();

  /** Without a `second` answer, nothing is known to be stable. */
  assertionsFor({ call, answer }: Done, second?: Answer): Assertion[] {
    this.noteSent(call);
    if (!isHttp(call.route))
      return [isSuccess(answer) ? ['--expect-open'] : ['--expect-reject', String(answer.status)]];
    const status = ['--expect', answer.expect ?? String(answer.status)];
    // What the server's own folder holds changes as people work.
    if (call.isStream || sentBy(call).includes('.')) return [status];

    const again = second && assertable(second.body);
    const holds = (fact: Fact): boolean => {
      const other = again?.find(({ keys }) => isDeepStrictEqual(keys, fact.keys));
      if (!again) return this.wasSent(fact) || Array.isArray(fact.value);
      return Array.isArray(fact.value) ? Array.isArray(other?.value) : other?.value === fact.value;
    };
    const facts = assertable(answer.body).filter(holds);
    const before = this.lastSeen.get(call.route.path) ?? [];
    this.lastSeen.set(call.route.path, facts);
    const rankOf = (fact: Fact): number =>
      (this.wasSent(fact) ? 0 : before.some((old) => isDeepStrictEqual(old, fact)) ? 20 : 10) + fact.keys.length;
    const checks = facts
      .sort((a, b) => rankOf(a) - rankOf(b))
      .flatMap((fact) => {
        const { keys, value } = fact;
        if (!Array.isArray(value))
          return keys.length === 0 && value === ''
            ? emptiness(call)
            : [['--check', fieldOf(keys), 'eq', String(value)]];
        return this.ofList(keys, value, again?.find((other) => isDeepStrictEqual(other.keys, keys))?.value);
      });
    const all = uniqueBy([...effectOf(call, checks), ...(second ? tokensIn(answer) : []), ...checks], String);
    return [status, ...(all.length === 0 && second ? formOf(answer, second) : all).slice(0, MAX_CHECKS)];
  }

  private noteSent(call: Call): void {
    if (call.isSpoiled) return;
    this.sent.push(...sentBy(call).filter((value) => typeof value === 'string'));
    this.sent.push(
      ...leavesOf(call.body).map(({ keys, value }) => JSON.stringify([keys.at(-1), isScalar(value) && value])),
    );
  }

  private wasSent({ keys, value }: Fact): boolean {
    return this.sent.includes(typeof value === 'string' ? value : JSON.stringify([keys.at(-1), value]));
  }

  /** The order of a list is not asserted, and its length only where the recipes' own calls account for it. */
  private ofList(keys: string[], items: unknown[], again: unknown): Assertion[] {
    const ownIn = (list: unknown[]): Fact[] =>
      list.flatMap(assertable).filter((fact) => typeof fact.value === 'string' && this.wasSent(fact));
    const twice = Array.isArray(again) ? ownIn(again) : undefined;
    const [own] = ownIn(items)
      .filter((fact) => twice?.some((other) => isDeepStrictEqual(other, fact)) ?? true)
      .sort((a, b) => this.sent.lastIndexOf(b.value) - this.sent.lastIndexOf(a.value));
    const some = own ? [['--check-some', fieldOf([...keys, '*', ...own.keys]), 'eq', String(own.value)]] : [];
    if (!Array.isArray(again)) return some;
    if (again.length === items.length && (own || items.length === 0))
      return [...some, ['--check', fieldOf(keys), 'len-eq', String(items.length)]];
    return own || again.length === 0 || items.length === 0 ? some : [['--check', fieldOf(keys), 'len-ge', '1']];
  }
}

/** Some servers answer 200 and nothing for what is gone. */
function emptiness({ route }: Call): Assertion[] {
  return route.method === 'GET' ? [['--check', '.', 'len-eq', '0']] : [];
}

/** That the write before the call took effect, unless a closer check says so. */
function effectOf({ shows }: Call, checks: readonly Assertion[]): Assertion[] {
  if (!shows) return [];
  const isSaid = shows.operator === 'contains' && checks.slice(0, MAX_CHECKS).some((one) => one.includes(shows.text));
  return isSaid ? [] : [['--check', '.', shows.operator, shows.text]];
}

/** For an answer with no value to assert on: the fields that it has or, failing that, its media type. */
function formOf(first: Answer, second: Answer): Assertion[] {
  const fieldsOf = ({ body }: Answer): string[] =>
    isRecord(body) ? Object.keys(body).filter((key) => body[key] !== null && /^[a-z_][\w-]*$/i.test(key)) : [];
  const fields = fieldsOf(first).filter((key) => fieldsOf(second).includes(key) && !isVolatileText(key));
  if (fields.length > 0) return fields.map((key) => ['--check', key, 'exists']);
  const type = second.contentType === first.contentType ? first.contentType?.replace(/;.*/s, '') : undefined;
  return first.body !== '' && type ? [['--check-header', 'content-type', 'contains', type]] : [];
}

function tokensIn({ body }: Answer): Assertion[] {
  return factsOf(body, [])
    .filter(({ keys, value }) => typeof value === 'string' && isTokenName(slugOf(keys.at(-1) ?? '')))
    .map(({ keys }) => ['--check', fieldOf(keys), 'exists']);
}
