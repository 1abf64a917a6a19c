import * as z from 'zod/mini';
import { cleanPath } from '../repo/paths.js';

/** An optional key, with the description that the JSON Schema shows. */
export function key<T extends z.ZodMiniType>(description: string, schema: T): z.ZodMiniOptional<T> {
  return z.optional(schema).check(z.describe(description));
}

export const repositoryPath = z.string().check(
  z.refine((path) => cleanPath(path) !== undefined, 'expected a path inside the repository, from its root'),
  z.overwrite((path: string) => cleanPath(path) ?? path),
);

/** YAML reads `PORT: 80` and `DEBUG: true` as a number and a boolean; where text is meant, `String()` them. */
export const scalar = z.union([z.string(), z.number(), z.boolean()], 'expected text, a number, true or false');

/** A number, which may stand in quotes. */
export function numeric(schema: z.ZodMiniType<number>): z.ZodMiniType<number> {
  const unquote = (value: unknown): unknown =>
    typeof value === 'string' && /^[\d.]+$/.test(value) ? Number(value) : value;
  return z.pipe(z.transform(unquote), schema);
}
