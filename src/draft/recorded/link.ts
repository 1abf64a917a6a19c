// Turns observed requests into calls, with a variable wherever one sends what an earlier answer gave.
import { unescape } from 'node:querystring';
import { RouteMatcher } from '../../routes/match.js';
import { decodeLetters, needsOwner, type Route } from '../../routes/route.js';
import { getOrCreate } from '../../support/collections.js';
import {
  Captured,
  fieldOf,
  isFields,
  isSuccess,
  isWrite,
  leavesOf,
  PARAMETER,
  sentBy,
  Setting,
  type Call,
  type Credentials,
  type Data,
  type Done,
  type Leaf,
} from '../call.js';
import { isSecretName, isVolatileText } from '../checks.js';
import { capitalsOf, freeName, slugOf } from '../names.js';
import { isSpliceable } from '../plan/keys.js';
import { nounOf, parametersOf } from '../plan/resources.js';
import { samplePassword } from '../plan/samples.js';
import type { Observed } from './observed.js';

/** A value that the server came up with. */
interface Given {
  captured: Captured;
  /** The words of its field. */
  name: string;
}

const KEY_NAME = /(^|-)(ids?|uuid|slug)$/;
/** A shorter value may be equal by chance, so it counts only where a key is expected. */
const DISTINCT_LENGTH = 8;
/** What a run keeps in place of a secret. */
const REDACTED = '[redacted]';
/** The browser had the answer already, or gave up on it. */
const UNANSWERED = [0, 304];

export function servedAmong(
  observed: readonly Observed[],
  routes: readonly Route[],
): { one: Observed; route: Route }[] {
  const matcher = new RouteMatcher(routes);
  return observed.flatMap((one) => {
    const [route] = matcher.match(one.method, decodeLetters(one.path));
    const isUsable = needsOwner(one) && !UNANSWERED.includes(one.answer.status) && !one.isUnreadable;
    return route && isUsable ? { one, route } : [];
  });
}

/** `identity` stands in for a login that the recording does not show. */
export function linkCalls(served: readonly { one: Observed; route: Route }[], identity?: string): Done[] {
  const given = new Map<string, Given[]>();
  const secrets = new Map<string, Setting>();
  const secretNames = new Set<string>();
  const done: Done[] = [];
  let session: Call | undefined;
  /** The latest token of an answer that a run has kept without it. */
  let hiddenToken: Captured | undefined;
  let reads = new Set<string>();

  const sourceOf = (value: unknown, name: string, noun?: string): Captured | undefined => {
    const isKey = noun !== undefined || KEY_NAME.test(name);
    const candidates = isKey || String(value).length >= DISTINCT_LENGTH ? (given.get(String(value)) ?? []) : [];
    const wanted = noun ?? name.replace(/-?ids?$/, '');
    const own = candidates.filter(
      ({ captured, name: field }) => nounOf(captured.call.route.path) === wanted || field === `${wanted}-id`,
    );
    // Of small numbers, many things have the same.
    return (own[0] ?? (String(value).length >= DISTINCT_LENGTH ? candidates[0] : undefined))?.captured;
  };
  const linked = (data: Data, name: string, isRaw = false): Data => {
    if (Array.isArray(data)) return data.map((item) => linked(item, name, isRaw));
    if (isFields(data))
      return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, linked(value, key, isRaw)]));
    const source = isSpliceable(data) ? sourceOf(data, slugOf(name)) : undefined;
    if (source) return new Captured(source.call, source.field, typeof data === 'number');
    if (typeof data !== 'string' || !(data === REDACTED || (isRaw && isSecretName(name)))) return data;
    return getOrCreate(
      secrets,
      data === REDACTED ? name : data,
      () =>
        new Setting(
          freeName(capitalsOf(name).replace(/^(?=\d|$)/, 'SECRET'), secretNames, '_'),
          '',
          samplePassword(secrets.size + 1),
        ),
    );
  };
  const credentialsOf = ({ credentials, authorization, sendsCookie, answer }: Observed): Credentials => {
    const sent = authorization?.replace(/^bearer /i, '');
    const bearer = sent === REDACTED ? hiddenToken : sourceOf(sent, '');
    if (bearer) return { bearer };
    if (sendsCookie && session) return { ...credentials, session };
    if (credentials) return credentials;
    return answer.status === 401
      ? { none: true }
      : { as: authorization !== undefined || sendsCookie ? identity : undefined };
  };

  for (const { one, route } of served) {
    const spelling = JSON.stringify([one.path, one.query, one.answer.status]);
    // Polling, and a page that asks twice.
    if (!isWrite({ route }) && reads.has(spelling)) continue;
    reads = isWrite({ route }) ? new Set() : reads.add(spelling);
    const call: Call = {
      route,
      params: paramsOf(route, one.path).map(
        ({ value, name, noun }) => sourceOf(value, slugOf(name), noun) ?? (linked(value, name, one.isRaw) as Leaf),
      ),
      query: one.query.map(([name, value]) => [name, linked(value, name, one.isRaw) as Leaf]),
      body: one.body === undefined ? undefined : linked(one.body, '', one.isRaw),
      isForm: one.isForm,
      isSpoiled: !isSuccess(one.answer),
      credentials: credentialsOf(one),
    };
    if (one.setsCookie && isWrite(call) && one.answer.status < 400) call.credentials.session = session = call;
    done.push({ call, answer: one.answer });

    const sent = new Set(done.flatMap((earlier) => sentBy(earlier.call)));
    for (const { keys, value } of isSuccess(one.answer) ? leavesOf(one.answer.body) : []) {
      const name = slugOf(String(keys.at(-1) ?? 'id'));
      if (value === REDACTED && /^(access-)?token$|^jwt$/.test(name)) hiddenToken = new Captured(call, fieldOf(keys));
      const isMade = KEY_NAME.test(name) || isSecretName(name) || isVolatileText(String(value));
      if (!isMade || !isSpliceable(value) || (typeof value === 'string' && sent.has(value))) continue;
      getOrCreate(given, String(value), () => []).push({ captured: new Captured(call, fieldOf(keys)), name });
    }
  }
  return done;
}

function paramsOf({ path: template }: Route, path: string): { value: string; name: string; noun: string }[] {
  const literals = template.replace(PARAMETER, '\0').split('\0');
  const pattern = literals.map((literal) => literal.replace(/\W/g, '\\$&')).join('(.*?)');
  const values = new RegExp(`^${pattern}/?$`, 'i').exec(decodeLetters(path))?.slice(1) ?? [];
  return parametersOf(template).map(({ name }, index) => ({
    name,
    value: unescape(values[index] ?? ''),
    noun: nounOf(literals.slice(0, index + 1).join('')),
  }));
}
