import { getOrCreate } from '../support/collections.js';
import { isHttp } from './kinds.js';
import { pathShape, type Route } from './route.js';

/** Stands, in a call's method or path, for text that is not known before the recipe runs. */
export const UNKNOWN_PART = '\u{f8ff}';

enum Specificity {
  CatchAll,
  Parameter,
  Mixed,
  Literal,
}

interface Template<T> {
  route: T;
  order: number;
  /** The route's own spelling, and not the one with its trailing slash added or taken away. */
  isOwn: boolean;
  segments: string[];
  /** Index of the segment that holds a catch-all, or -1. */
  catchAll: number;
}

/** Templates by their segments, so that a call is compared only with those that it may match. */
class Branch<T> {
  readonly templates: Template<T>[] = [];
  private readonly literals = new Map<string, Branch<T>>();
  private parameter?: Branch<T>;

  child(segment: string): Branch<T> {
    if (segment.includes('{')) return (this.parameter ??= new Branch());
    return getOrCreate(this.literals, segment, () => new Branch<T>());
  }

  reachedBy(segment: string): Branch<T>[] {
    const maySpell = segment !== UNKNOWN_PART && segment.includes(UNKNOWN_PART);
    return [...(maySpell ? this.literals.values() : [this.literals.get(segment)]), this.parameter].filter(
      (branch) => branch !== undefined,
    );
  }
}

/** Finds the routes that a call reaches. */
export class RouteMatcher<T extends Route & { eitherSlash?: boolean }> {
  private readonly root = new Branch<T>();
  private readonly catchAlls: Template<T>[] = [];
  private readonly answers = new Map<string, T[]>();

  constructor(routes: Iterable<T>) {
    for (const [order, route] of [...routes].entries()) {
      const shape = pathShape(route.path);
      this.add(route, order, shape, true);
      if (route.eitherSlash && shape !== '/' && !shape.endsWith('{*}'))
        this.add(route, order, shape.endsWith('/') ? shape.slice(0, -1) : `${shape}/`, false);
    }
  }

  private add(route: T, order: number, shape: string, isOwn: boolean): void {
    const segments = shape.split('/');
    const template = {
      route,
      order,
      isOwn,
      segments,
      catchAll: segments.findIndex((segment) => segment.includes('{*}')),
    };
    if (template.catchAll >= 0) this.catchAlls.push(template);
    else segments.reduce((branch, segment) => branch.child(segment), this.root).templates.push(template);
  }

  /**
   * The most literal of the templates that match; several only when unknown parts leave a tie. An unknown part
   * matches like a parameter. The query string is ignored.
   */
  match(method: string, path: string): readonly T[] {
    return getOrCreate(this.answers, `${method} ${path}`, () => {
      const segments = path.replace(/[?#].*/s, '').split('/');
      const ends = segments.reduce(
        (branches, segment) => branches.flatMap((branch) => branch.reachedBy(segment)),
        [this.root],
      );
      const candidates = ends.flatMap(({ templates }) => templates).sort((a, b) => a.order - b.order);
      let best: T[] = [];
      let bestRank = '';
      for (const template of [...candidates, ...this.catchAlls]) {
        const methodRank = rankMethod(template.route.method, method);
        const pathRank = methodRank === undefined ? undefined : rankPath(template, segments);
        if (pathRank === undefined) continue;
        const rank = `${pathRank} ${methodRank} ${Number(template.isOwn)}`;
        if (rank > bestRank) [best, bestRank] = [[], rank];
        if (rank === bestRank) best.push(template.route);
      }
      return best;
    });
  }
}

function rankMethod(served: string, called: string): number | undefined {
  if (served === called) return 2;
  if (!isHttp({ method: called }) || !isHttp({ method: served })) return served === 'ALL' ? 0 : undefined;
  if (called.includes(UNKNOWN_PART)) return 2;
  if (served === 'GET' && called === 'HEAD') return 1;
  return served === 'ALL' ? 0 : undefined;
}

/** One digit a segment, so that ranks compare as text from the left. */
function rankPath({ segments: template, catchAll }: Template<unknown>, called: readonly string[]): string | undefined {
  if (called.length < template.length) return undefined;
  const surplus = called.length - template.length;
  let rank = '';
  for (const [index, expected] of template.entries()) {
    const actual =
      index === catchAll
        ? called.slice(index, index + surplus + 1).join('/')
        : (called[catchAll >= 0 && index > catchAll ? index + surplus : index] as string);
    const specificity = matchSegment(expected, actual);
    if (specificity === undefined) return undefined;
    rank += specificity;
  }
  return rank;
}

function matchSegment(expected: string, actual: string): Specificity | undefined {
  if (expected === actual && !expected.includes('{')) return Specificity.Literal;
  if (expected === '{*}') return Specificity.CatchAll;
  if (expected === '{}') return actual === '' ? undefined : Specificity.Parameter;
  if (!expected.includes('{')) {
    // A wholly unknown segment is a parameter; `page$N` may still spell a literal one.
    const spellsIt =
      actual.includes(UNKNOWN_PART) &&
      actual.replaceAll(UNKNOWN_PART, '') !== '' &&
      fits(actual.split(UNKNOWN_PART), expected);
    return spellsIt ? Specificity.CatchAll : undefined;
  }
  const pieces = expected.split(/\{\*?\}/);
  if (fits(pieces, actual)) return expected.includes('{*}') ? Specificity.CatchAll : Specificity.Mixed;
  return actual === UNKNOWN_PART ? Specificity.CatchAll : undefined;
}

/** Whether `text` is the pieces in order, with anything between them. */
export function fits(pieces: readonly string[], text: string): boolean {
  const [first = '', last = ''] = [pieces[0], pieces.at(-1)];
  if (!text.startsWith(first)) return false;
  let offset = first.length;
  for (const piece of pieces.slice(1, -1)) {
    const found = text.indexOf(piece, offset);
    if (found < 0) return false;
    offset = found + piece.length;
  }
  return text.length - last.length >= offset && text.endsWith(last);
}
