import { Ajv2020 } from 'ajv/dist/2020.js';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { api, changesOf, gives, ref, takes } from './support.js';

const RUNS = { seed: 8, numRuns: Number(process.env.CONTRACT_RUNS ?? 150) };
const NAMES = ['a', 'b', 'c'];

/** What a schema means. `self` refers to the root, and occurs only inside an object or an array. */
type Meaning =
  | { kind: 'boolean' | 'self' }
  | { kind: 'string' | 'integer' | 'number'; low?: number; high?: number }
  | { kind: 'enum'; values: string[] }
  | { kind: 'nullable' | 'array'; inner: Meaning }
  | { kind: 'union'; members: Meaning[] }
  | { kind: 'object'; properties: Record<string, [Meaning, boolean]> };

const maybe = (min: number, max: number) => fc.option(fc.integer({ min, max }), { nil: undefined });
function meanings(depth: number): fc.Arbitrary<Meaning> {
  const leaf = fc.oneof(
    fc.constant({ kind: 'boolean' as const }),
    fc.record({
      kind: fc.constantFrom('string' as const, 'integer' as const, 'number' as const),
      low: maybe(1, 2),
      high: maybe(3, 4),
    }),
    fc.record({ kind: fc.constant('enum' as const), values: fc.subarray(['x', 'yy', 'zzzzz'], { minLength: 1 }) }),
  );
  if (depth === 0) return leaf;
  const inner = meanings(depth - 1);
  const child = fc.oneof(
    { arbitrary: inner, weight: 5 },
    { arbitrary: fc.constant({ kind: 'self' as const }), weight: 1 },
  );
  const object = fc.record({
    kind: fc.constant('object' as const),
    properties: fc.dictionary(fc.constantFrom(...NAMES), fc.tuple(child, fc.boolean())),
  });
  return fc.oneof(
    leaf,
    object,
    object,
    fc.record({ kind: fc.constant('array' as const), inner: child }),
    fc.record({ kind: fc.constant('nullable' as const), inner }),
    fc.record({ kind: fc.constant('union' as const), members: fc.array(inner, { minLength: 2, maxLength: 3 }) }),
  );
}

const choices = fc.array(fc.nat(11), { minLength: 20, maxLength: 20 });

/** One of the many ways to write a meaning down, picked by `dice`. */
function spell(root: Meaning, dice: number[], use: (schema: object) => object) {
  let [thrown, named] = [0, 0];
  const pick = <T>(...ways: (() => T)[]) => ways[dice[thrown++ % dice.length]! % ways.length]!();
  const shuffle = <T>(items: T[]) =>
    pick(
      () => items,
      () => items.toReversed(),
    );
  const schemas: Record<string, object> = {};
  const name = (schema: object) => ((schemas[`S${named}`] = schema), ref(`S${named++}`));
  const write = (meaning: Meaning): object => {
    const schema = plain(meaning);
    return pick<object>(
      () => schema,
      () => ({ ...schema, description: 'Words.' }),
      () => name(schema),
      () => ({ allOf: [name(schema)] }),
    );
  };
  const plain = (meaning: Meaning): object => {
    switch (meaning.kind) {
      case 'self':
        return ref('Root');
      case 'boolean':
        return pick<object>(
          () => ({ type: 'boolean' }),
          () => ({ enum: [true, false] }),
        );
      case 'enum':
        return pick<object>(
          () => ({ type: 'string', enum: shuffle(meaning.values) }),
          () => ({ oneOf: meaning.values.map((value) => ({ const: value })) }),
        );
      case 'array':
        return { type: 'array', items: write(meaning.inner) };
      case 'nullable':
        return pick<object>(
          () => ({ anyOf: shuffle([write(meaning.inner), { type: 'null' }]) }),
          () => ({ allOf: [write(meaning.inner)], nullable: true }),
        );
      case 'union':
        return { anyOf: shuffle(meaning.members.map(write)) };
      case 'object': {
        const entries = shuffle(Object.entries(meaning.properties));
        const part = (some: typeof entries) => ({
          type: 'object',
          properties: Object.fromEntries(some.map(([key, [child]]) => [key, write(child)])),
        });
        const required = entries.filter(([, [, isRequired]]) => isRequired).map(([key]) => key);
        return pick<object>(
          () => ({ ...part(entries), required }),
          () => ({ allOf: [name(part(entries.slice(0, 1))), part(entries.slice(1)), { required }] }),
        );
      }
      default: {
        const { kind: type, low, high } = meaning;
        const exclusive = () => (type === 'integer' && low ? { exclusiveMinimum: low - 1 } : { minimum: low });
        const lower = type === 'string' ? { minLength: low } : pick<object>(() => ({ minimum: low }), exclusive);
        const upper = type === 'string' ? { maxLength: high } : { maximum: high };
        return pick<object>(
          () => ({ type, ...lower, ...upper }),
          () => ({ allOf: [{ type: [type], ...upper }, lower] }),
        );
      }
    }
  };
  schemas.Root = write(root);
  return api({ 'POST /a': use(ref('Root')) }, schemas);
}

const both = (schema: object) => ({ ...takes(schema), ...gives(schema) });

test('a document equals itself', () =>
  fc.assert(
    fc.asyncProperty(meanings(3), choices, async (meaning, dice) => {
      expect(await changesOf(spell(meaning, dice, both), spell(meaning, dice, both))).toEqual([]);
    }),
    RUNS,
  ));

test('a document equals its respellings', () =>
  fc.assert(
    fc.asyncProperty(meanings(3), choices, choices, async (meaning, first, second) => {
      expect(await changesOf(spell(meaning, first, both), spell(meaning, second, both))).toEqual([]);
    }),
    RUNS,
  ));

test('a further alternative breaks no request, and one fewer no response', () =>
  fc.assert(
    fc.asyncProperty(meanings(2), meanings(2), choices, choices, async (meaning, other, first, second) => {
      fc.pre(!JSON.stringify(meaning).includes('self'));
      const wider: Meaning = { kind: 'union', members: [other, meaning] };
      const changes = [
        ...(await changesOf(spell(meaning, first, takes), spell(wider, second, takes))),
        ...(await changesOf(spell(wider, first, gives), spell(meaning, second, gives))),
      ];
      expect(changes.filter(({ breaking }) => breaking)).toEqual([]);
    }),
    RUNS,
  ));

// No objects: properties that come and go are judged by convention, and not by validation.
const SCALARS = [null, true, '', 'x', 'yy', 'abc', 'abcd', 'zzzzz', 0, 1, 1.5, 2, 3, 3.5, 4, 5];
const VALUES = [...SCALARS, ...SCALARS.map((value) => [value])];
const flat = meanings(2).filter((meaning) => !JSON.stringify(meaning).includes('object'));

test('where a validator refuses a request that it took before, the change is breaking', () => {
  const ajv = new Ajv2020({ strict: false, validateSchema: false });
  // Dice of zero give plain JSON Schema.
  const text = (meaning: Meaning) => spell(meaning, [0], takes);
  const validator = (meaning: Meaning) =>
    ajv.compile({ components: JSON.parse(text(meaning)).components, ...ref('Root') });
  return fc.assert(
    fc.asyncProperty(flat, flat, async (before, after) => {
      const [took, takesNow] = [validator(before), validator(after)];
      fc.pre(VALUES.some((value) => took(value) && !takesNow(value)));
      expect((await changesOf(text(before), text(after))).some(({ breaking }) => breaking)).toBe(true);
    }),
    RUNS,
  );
});
