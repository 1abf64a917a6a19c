// Chains a family's requests: it makes the things that a route needs, and reads back what a write did.
import type { Route } from '../../routes/route.js';
import type { Shape } from '../../source/syntax/request-shape.js';
import { assertable } from '../checks.js';
import { capturesUsedBy, isFields, isSuccess, isWrite, type Call, type Data, type Done, type Leaf } from '../call.js';
import { slugOf } from '../names.js';
import { fieldsNamed, keysOf } from './keys.js';
import { asksForLogin, isLikelyBug, refusesInput, Requester, type Binding, type Known, type Send } from './requests.js';
import { collectionOf, isItem, nounOf, parametersOf, placeOf, type Resources } from './resources.js';
import { Witnesses } from './witness.js';

export const PURPOSES = ['success', 'bad body', 'no login'] as const;

/** What a recipe is to show of a route. */
export interface Aim {
  route: Route;
  purpose: (typeof PURPOSES)[number];
}

/** The calls of one recipe. */
export interface Attempt {
  calls: Done[];
  /** The call that did not go as it should. It is the last. */
  failed?: Done;
}

/** A member of a collection that an earlier call made. */
interface Thing {
  made: Done;
  /** As it was last read. */
  seen?: string;
  isChanged?: boolean;
}

const MAX_KEYS = 3;
/** Stands for a request that was not sent, since there was nothing to send it to. */
export const NOT_SENT = -1;

export class Planner {
  private readonly history: Done[] = [];
  /** By the place of their collection. */
  private things = new Map<string, Thing>();
  /** The collections for which nothing is to be made: that has failed, or is under way. */
  private readonly barren = new Set<string>();
  private readonly requester: Requester;
  private readonly witnesses: Witnesses;
  /** What was read just before each write that has no read of its own. */
  private readonly seenBefore = new Map<Call, Done[]>();

  constructor(
    send: Send,
    private readonly resources: Resources,
    known: Known,
  ) {
    this.requester = new Requester(send, known, this.history);
    this.witnesses = new Witnesses(this.requester, resources, this.history);
  }

  /** Later recipes build on this one only where it succeeds. */
  async plan({ route, purpose }: Aim): Promise<Attempt> {
    const [start, things] = [this.history.length, new Map(this.things)];
    const failed = await (purpose === 'success' ? this.succeed(route) : this.beRefused(route, purpose));
    const made = this.history.splice(start).concat(failed ?? []);
    const used = new Set(made.flatMap(({ call }) => capturesUsedBy(call).map((captured) => captured.call)));
    const own = made.findLastIndex(({ call }) => call.route === route);
    const calls = made.filter(({ call }, index) => index >= own || isWrite(call) || used.has(call));
    if (!failed) this.history.push(...calls);
    else this.things = new Map([...things].filter(([place, thing]) => this.things.get(place) === thing));
    return { calls, failed };
  }

  /** Returns the call that failed, if one did. */
  private async succeed(route: Route): Promise<Done | undefined> {
    const done = await this.reachAfresh(route);
    if (!isSuccess(done.answer)) return done;
    this.history.push(done);
    const filled = this.resources.filledBy(route);
    const isNew = filled !== undefined && (!isItem(route.path) || !this.things.has(placeOf(filled)));
    if (isNew) this.things.set(placeOf(filled), { made: done });
    const change = await this.witnesses.changeSince(this.seenBefore.get(done.call) ?? []);
    if (change) this.history.push(change);
    return isWrite(done.call) && !(isNew && !isItem(route.path)) ? this.readBack(done.call) : undefined;
  }

  /** An earlier write may have removed a thing or given it another key. Then a new one is tried. */
  private async reachAfresh(route: Route): Promise<Done> {
    const place = placeOf(collectionOf(route.path) ?? '');
    const used = this.things.get(place);
    const done = await this.reach(route, { isAim: true });
    const isStale = done.answer.status === NOT_SENT || (done.answer.status === 404 && used?.isChanged);
    if (!used || !isStale) return done;
    const [start, things] = [this.history.length, new Map(this.things)];
    this.forget(place);
    const again = await this.reach(route, { isAim: true });
    if (isSuccess(again.answer)) return again;
    this.history.length = start;
    this.things = things;
    return done;
  }

  private async reach(route: Route, { isUpsert = false, isAim = false }): Promise<Done> {
    const given = await this.idsFor(route);
    let first: Done | undefined;
    let likeliest: Binding | undefined;
    for await (const binding of isUpsert ? this.newMember(route) : this.bindings(route.path, route)) {
      likeliest ??= binding;
      if (route.method === 'DELETE' && !(await this.exists(route, binding))) continue;
      const seen = isAim && this.needsWitness(route) ? await this.lookAround(route, binding) : [];
      const done = await this.requester.attempt(route, binding, given);
      this.seenBefore.set(done.call, seen);
      if (isSuccess(done.answer) || isLikelyBug(done.answer)) return done;
      first ??= done;
    }
    return first ?? { call: this.requester.sketch(route, likeliest ?? [], given), answer: { status: NOT_SENT } };
  }

  /** A new member is shown by the recipes that read or list it, and any other write by its reader. */
  private needsWitness(route: Route): boolean {
    if (!isWrite({ route })) return false;
    const filled = isItem(route.path) ? undefined : this.resources.filledBy(route);
    return filled === undefined ? !this.resources.readerOf(route) : !this.resources.isReadable(filled);
  }

  /** A thing that was made below another is looked for there too. */
  private async lookAround({ path }: Route, binding: Binding): Promise<Done[]> {
    const collection = placeOf(collectionOf(path) ?? path);
    const made = this.things.get(collection)?.made.call;
    const isNested = made !== undefined && !placeOf(made.route.path).startsWith(collection);
    return [
      ...(await this.witnesses.look(path, binding)),
      ...(isNested ? await this.witnesses.look(made.route.path, made.params) : []),
    ];
  }

  /** Many servers are content to delete what is not there, which would prove nothing. */
  private async exists(route: Route, binding: Binding): Promise<boolean> {
    if (binding.includes(undefined)) return false;
    const reader = isItem(route.path) ? this.resources.readerOf(route) : undefined;
    return !reader || (await this.requester.attempt(reader, binding, new Map())).answer.status !== 404;
  }

  private async readBack({ route, params, credentials }: Call): Promise<Done | undefined> {
    const reader = this.resources.readerOf(route);
    const place = placeOf(collectionOf(route.path) ?? route.path);
    const thing = this.things.get(place);
    const isRemoval = route.method === 'DELETE' && (isItem(route.path) || this.things.has(placeOf(route.path)));
    if (isRemoval) this.forget(isItem(route.path) ? place : placeOf(route.path));
    if (thing) thing.isChanged = true;
    if (!reader) return undefined;

    const call = { ...this.requester.make(reader, params, new Map()), credentials };
    const done = { call, answer: await this.requester.send(call) };
    const { status, body } = done.answer;
    if (isLikelyBug(done.answer)) return done;
    const isGone = status === 404 || status === 410 || (isSuccess(done.answer) && !body);
    // A rename, say.
    if (isGone && isItem(reader.path)) this.forget(place);
    const seen = JSON.stringify(assertable(body));
    const isTelling =
      route.method === 'DELETE'
        ? isGone || !isItem(reader.path)
        : route.method !== 'POST' || (!!thing?.seen && seen !== thing.seen);
    if (isTelling && (isGone || isSuccess(done.answer))) this.history.push(done);
    if (thing && isItem(reader.path)) thing.seen = seen;
    return undefined;
  }

  private forget(place: string): void {
    for (const [other, { made }] of this.things) {
      const places = [other, placeOf(made.call.route.path)];
      if (places.some((one) => `${one}/`.startsWith(`${place}/`))) this.things.delete(other);
    }
  }

  /** Values for the parameters of a path, likeliest first. The last are made up. */
  private async *bindings(path: string, route: Route): AsyncGenerator<Binding> {
    const collection = collectionOf(path);
    if (collection === undefined) {
      yield [];
      return;
    }
    const name = parametersOf(path).at(-1)?.name ?? '';
    const noun = nounOf(collection);
    const thing = await this.thingIn(collection, route);
    if (thing) {
      const { params, route: creator } = thing.made.call;
      const above = params.slice(0, parametersOf(collection).length);
      if (isItem(creator.path)) yield params;
      else for (const key of keysOf(thing.made, name, noun).slice(0, MAX_KEYS)) yield [...above, key];
    }
    const parents = await this.likeliest(collection, route);
    // A bare `id` is in every answer.
    const [earlier] = slugOf(name).includes('-') ? fieldsNamed(this.history, (words) => words === slugOf(name)) : [];
    if (earlier) yield [...parents, earlier];
    const foreign = thing ? undefined : await this.keyFor(name, route);
    if (foreign !== undefined) yield [...parents, foreign];
    // What a fresh server holds is not ours to change: it may be the account that we log in with.
    const listed = isWrite({ route }) ? undefined : await this.listed(collection, parents, name);
    if (listed !== undefined) yield [...parents, listed];
    yield [...parents, undefined];
  }

  private async likeliest(path: string, route: Route): Promise<Binding> {
    return (await this.bindings(path, route).next()).value as Binding;
  }

  private async *newMember(route: Route): AsyncGenerator<Binding> {
    yield [...(await this.likeliest(collectionOf(route.path) ?? '', route)), undefined];
  }

  private async listed(collection: string, parents: Binding, name: string): Promise<Leaf | undefined> {
    for (const list of this.resources.listsOf(collection)) {
      const done = await this.requester.attempt(list, parents, new Map());
      const [key] = isSuccess(done.answer) ? keysOf(done, name, nounOf(collection)) : [];
      if (key === undefined) continue;
      this.history.push(done);
      return key;
    }
    return undefined;
  }

  /** Makes one where there is none. */
  private async thingIn(collection: string, user: Route): Promise<Thing | undefined> {
    const place = placeOf(collection);
    if (this.things.has(place) || this.barren.has(place)) return this.things.get(place);
    const creators = this.resources.creatorsOf(collection);
    this.barren.add(place);
    for (const creator of creators.filter((other) => other !== user)) {
      const made = await this.reach(creator, { isUpsert: isItem(creator.path) });
      if (!isSuccess(made.answer)) continue;
      this.history.push(made);
      this.things.set(place, { made });
      break;
    }
    if (this.things.has(place) || creators.includes(user)) this.barren.delete(place);
    return this.things.get(place);
  }

  /** For required fields such as `owner_id`, the key of such a thing. */
  private async idsFor(route: Route): Promise<Map<string, Data>> {
    const { body, query } = this.requester.shapeOf(route);
    const ids = new Map<string, Data>();
    for (const name of [...requiredNames(body), ...requiredNames({ fields: query })]) {
      const key = await this.keyFor(name, route);
      if (key !== undefined) ids.set(name, key);
    }
    return ids;
  }

  private async keyFor(name: string, route: Route): Promise<Leaf | undefined> {
    const collection = this.resources.namedBy(name, route);
    if (collection === undefined || this.resources.filledBy(route) === collection) return undefined;
    const thing = await this.thingIn(collection, route);
    return thing && keysOf(thing.made, name.replace(/s$/, ''), nounOf(collection))[0];
  }

  private async beRefused(route: Route, purpose: Aim['purpose']): Promise<Done | undefined> {
    const good = this.requester.make(route, await this.likeliest(route.path, route), await this.idsFor(route));
    const calls = purpose === 'no login' ? [{ ...good, credentials: { none: true } }] : this.spoiled(good);
    let first: Done | undefined;
    for (const call of calls) {
      const done = call.credentials.none
        ? { call, answer: await this.requester.send(call) }
        : await this.requester.sendAsAnyone(call);
      if (isLikelyBug(done.answer)) return done;
      if ((purpose === 'no login' ? asksForLogin : refusesInput)(done.answer)) return void this.history.push(done);
      first ??= done;
    }
    return first ?? { call: good, answer: { status: NOT_SENT } };
  }

  /** Without a required field, and with a field of the wrong type. */
  private spoiled(good: Call): Call[] {
    const { body, isForm, route } = good;
    if (!isFields(body)) return [];
    const fields = this.requester.shapeOf(route).body?.fields ?? {};
    const required = Object.keys(body).find((name) => !fields[name]?.optional);
    const plain = Object.keys(body).find((name) => !isFields(body[name]));
    const lacking = Object.fromEntries(Object.entries(body).filter(([name]) => name !== required));
    return [
      ...(required === undefined ? [] : [lacking]),
      ...(plain === undefined || isForm ? [] : [{ ...body, [plain]: { wrong: 'type' } }]),
    ].map((spoilt) => ({ ...good, body: spoilt, isSpoiled: true }));
  }
}

function requiredNames(shape: Shape | undefined): string[] {
  return Object.entries(shape?.fields ?? {}).flatMap(([name, field]) =>
    field.optional ? [] : [name, ...requiredNames(field)],
  );
}
