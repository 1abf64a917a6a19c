// Which value of an answer a later request needs.
import { Captured, fieldOf, leavesOf, sentBy, type Done, type Leaf } from '../call.js';
import { slugOf } from '../names.js';

/** It goes into a path or a JSON text as it is. */
const SPLICEABLE = /^[\w.@~+=:-]+$/;
const TOKEN = /^(.+-)?(token|jwt)$/;
const MAX_KEY_DEPTH = 3;

export function isSpliceable(value: unknown): value is string | number {
  return (typeof value === 'string' || Number.isSafeInteger(value)) && SPLICEABLE.test(String(value));
}

/** The values of a created or listed thing that may be what `name` stands for, likeliest first. */
export function keysOf({ call, answer }: Done, name: string, noun: string): Leaf[] {
  const wanted = slugOf(name);
  const rankOf = (key: string): number =>
    [
      key === wanted,
      wanted.endsWith(`-${key}`),
      key === 'id' || key === 'uuid' || key === `${noun}-id`,
      /^(slug|key|name|username|code)$/.test(key),
      key === '',
    ].indexOf(true);
  const ranked = (data: unknown, own: number): { rank: number; keys: (string | number)[]; value: Leaf }[] =>
    leavesOf(data).flatMap(({ keys, value }) => {
      const rank = rankOf(slugOf(String(keys.at(-1) ?? '')));
      const isFirst = keys.every((key) => typeof key === 'string' || key === 0);
      // A nested object's id is that of something else.
      const fits = rank >= 0 && isFirst && keys.length <= MAX_KEY_DEPTH && isSpliceable(value);
      return fits ? [{ rank: keys.length * 10 + rank + own, keys, value }] : [];
    });
  const sent = sentBy(call);
  const answered = ranked(answer.body, 0).map(({ rank, keys, value }) => ({
    rank,
    value:
      typeof value === 'string' && sent.includes(value)
        ? value
        : new Captured(call, fieldOf(keys), typeof value === 'number'),
  }));
  return [...answered, ...ranked(call.body, 0.5)].sort((a, b) => a.rank - b.rank).map(({ value }) => value);
}

/** The fields of earlier answers whose name fits, the latest first. */
export function fieldsNamed(history: readonly Done[], fits: (words: string) => boolean): Captured[] {
  return history.toReversed().flatMap(({ call, answer }) =>
    leavesOf(answer.body)
      .filter(({ keys, value }) => keys.length <= MAX_KEY_DEPTH && isSpliceable(value))
      // `refresh.token` is a refresh token.
      .filter(({ keys }) => [1, 2].some((length) => fits(slugOf(keys.slice(-length).join(' ')))))
      .map(({ keys, value }) => new Captured(call, fieldOf(keys), typeof value === 'number')),
  );
}

export function isTokenName(words: string): boolean {
  return TOKEN.test(words);
}
