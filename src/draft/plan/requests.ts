// Gets one route to succeed: tries made-up requests and logins in turn, and learns from each refusal.
import type { Route } from '../../routes/route.js';
import type { RequestShape, Shape } from '../../source/syntax/request-shape.js';
import {
  Captured,
  isFields,
  isSuccess,
  isWrite,
  type Answer,
  type Call,
  type Credentials,
  type Data,
  type Done,
  type Leaf,
} from '../call.js';
import { argumentsOf, pairsOf } from '../command.js';
import { slugOf } from '../names.js';
import { accountValue, type Account } from './account.js';
import { corrected } from './complaints.js';
import { fieldsNamed, isTokenName } from './keys.js';
import { logsIn, parametersOf } from './resources.js';
import { sampleOf, sampleQuery, type Style } from './samples.js';

/** A launched server, or an imagined one. */
export type Send = (call: Call) => Promise<Answer>;

/** A value for each parameter of a path. One that is undefined is made up. */
export type Binding = (Leaf | undefined)[];

export interface Known {
  shapeOf(route: Route): RequestShape;
  identities: readonly string[];
  accounts: readonly Account[];
  /** The first serial that no recipe of the family has used. */
  serial: number;
}

const MAX_CORRECTIONS = 4;
const CONVERTERS: Record<string, Shape> = { int: { type: 'integer' }, uuid: { format: 'uuid' } };

export function isLikelyBug({ status }: Answer): boolean {
  return status >= 500;
}

export function asksForLogin({ status }: Answer): boolean {
  return status === 401 || status === 403 || (status >= 300 && status < 400);
}

export function refusesInput({ status }: Answer): boolean {
  return status === 400 || status === 422;
}

export class Requester {
  private serial: number;
  /** What refusals have taught. */
  private readonly learned = new Map<Route, RequestShape>();

  constructor(
    readonly send: Send,
    private readonly known: Known,
    /** The calls that the recipes make so far. */
    private readonly history: readonly Done[],
  ) {
    this.serial = known.serial;
  }

  shapeOf(route: Route): RequestShape {
    return this.learned.get(route) ?? this.known.shapeOf(route);
  }

  /** The first success or 5xx. Failing that, the refusal of the likeliest request. */
  async attempt(route: Route, binding: Binding, given: ReadonlyMap<string, Data>): Promise<Done> {
    const tried = new Map<string, Done>();
    let likeliest: Done | undefined;
    let credentials: Credentials | undefined;
    for (const [turn, style] of this.stylesFor(route, given).entries()) {
      let shape = this.shapeOf(route);
      let previous: Done | undefined;
      for (let corrections = 0; corrections <= MAX_CORRECTIONS; corrections++) {
        const call = build(route, shape, binding, style);
        const spelling = JSON.stringify(argumentsOf(call), (_, part: unknown) =>
          part instanceof Captured ? part.field : part,
        );
        const earlier = tried.get(spelling);
        if (earlier && earlier === previous) break;
        const done = earlier ?? (await this.sendAsAnyone(call, credentials));
        tried.set(spelling, done);
        previous = done;
        if (isSuccess(done.answer)) this.learned.set(route, shape);
        if (isSuccess(done.answer) || isLikelyBug(done.answer) || done.answer.status === 0) return done;
        if (turn === 0) likeliest = done;
        if (!refusesInput(done.answer) && ![406, 415].includes(done.answer.status)) break;
        credentials = done.call.credentials;
        shape = corrected(shape, done.answer.body, hasBody(route));
      }
    }
    return likeliest as Done;
  }

  /** The likeliest request, unsent. */
  make(route: Route, binding: Binding, given: ReadonlyMap<string, Data>): Call {
    return build(route, this.shapeOf(route), binding, this.stylesFor(route, given)[0] as Style);
  }

  /** The likeliest request as someone would have to send it, for a draft that is finished by hand. */
  sketch(route: Route, binding: Binding, given: ReadonlyMap<string, Data>): Call {
    const [as] = this.shapeOf(route).needsLogin === false ? [] : this.known.identities;
    return { ...this.make(route, binding, given), credentials: { as } };
  }

  /** As nobody at first, so that a recipe logs in only where it must. */
  async sendAsAnyone(call: Call, first?: Credentials): Promise<Done> {
    let telling: Done | undefined;
    for (const credentials of [first ?? [], this.credentialsFor(call.route)].flat()) {
      const done = await this.sendOrListen({ ...call, credentials });
      const isTurnedAway = asksForLogin(done.answer) || done.answer.status === 404;
      if (!isTurnedAway) return done;
      // What an identity is told says more than what a stranger is.
      if (!telling || (credentials.as !== undefined && telling.call.credentials.as === undefined)) telling = done;
    }
    return telling as Done;
  }

  /** An answer that never ends may be a stream of events. */
  private async sendOrListen(call: Call): Promise<Done> {
    const answer = await this.send(call);
    if (answer.status !== 0 || call.route.method !== 'GET') return { call, answer };
    const listening = { ...call, isStream: true };
    return { call: listening, answer: await this.send(listening) };
  }

  private credentialsFor(route: Route): Credentials[] {
    const identities = this.known.identities.map((as) => ({ as }));
    const tokens = fieldsNamed(this.history, isTokenName)
      .slice(0, 3)
      .map((bearer) => ({ bearer }));
    const needsLogin = this.shapeOf(route).needsLogin && identities.length > 0;
    return [...(needsLogin ? [] : [{}]), ...identities, ...tokens];
  }

  private stylesFor(route: Route, given: ReadonlyMap<string, Data>): Style[] {
    const { body } = this.shapeOf(route);
    const serial = hasBody(route) ? this.serial++ : this.serial;
    const signedUp = this.history.flatMap(({ call }) => accountIn(call.body)).slice(-1);
    const fromAnswer = (name: string): Data | undefined =>
      isTokenName(slugOf(name)) ? fieldsNamed(this.history, (words) => words === slugOf(name))[0] : undefined;
    const plain: Style = { serial, given: (name) => given.get(name) ?? fromAnswer(name) };
    const asSomeone = [...this.known.accounts, ...signedUp].map((account): Style => {
      const fields = Object.keys(body?.fields ?? {});
      return { serial, given: (name) => accountValue(account, name, fields) ?? plain.given?.(name) };
    });
    const madeUp: Style[] = [{ ...plain, isRich: true }, plain, { ...plain, place: 'folder', picture: true }];
    // The server's own folder may be looked at, but not written to.
    if (!isWrite({ route })) madeUp.push({ ...plain, place: 'here' });
    madeUp.push({ ...plain, hasWholeQuery: true });
    const isOfAccount = logsIn(route) || /password/i.test(route.path);
    return isOfAccount ? [...asSomeone, ...madeUp] : [...madeUp, ...asSomeone];
  }
}

/** Some APIs wrap each body: `{ user: { email, password } }`. */
function accountIn(body: Data | undefined): Account[] {
  if (!isFields(body)) return [];
  return 'password' in body ? [body] : Object.values(body).flatMap(accountIn);
}

function hasBody({ method }: Route): boolean {
  return /^(POST|PUT|PATCH|QUERY)$/.test(method);
}

function build(route: Route, shape: RequestShape, binding: Binding, style: Style): Call {
  const params = parametersOf(route.path).map(({ name, converter = '' }, index) => {
    const byName = /(^|-)id$/.test(slugOf(name)) ? CONVERTERS.int : {};
    const declared = shape.params?.[name] ?? CONVERTERS[converter] ?? byName;
    // A route that takes every path serves pages, and no files of the disk.
    const meaning = converter !== 'path' ? name : route.path.startsWith('/{') ? 'page-name' : 'path';
    return binding[index] ?? (sampleOf({ ...declared, fields: undefined }, meaning, style) as Leaf);
  });
  const query = pairsOf(sampleQuery(shape.query ?? {}, style));
  const sendsBody = shape.body && (hasBody(route) || (route.method === 'DELETE' && !shape.body.optional));
  const body = sendsBody ? sampleOf({ type: 'object', ...shape.body }, '', style) : undefined;
  return { route, params, query, body, isForm: shape.isForm && body !== undefined, credentials: {} };
}
