import * as z from 'zod/mini';
import { readYaml } from '../../config/read-yaml.js';

const ROUTE_PATTERN = /^(\*|(\*|[A-Za-z]+)\s+[/*]\S*)$/;

const oneOrMore = (item: z.ZodMiniString<string>): z.ZodMiniType<string[]> =>
  z.pipe(
    z.transform((value): unknown => (typeof value === 'string' ? [value] : value)),
    z.array(item, 'expected text, or a list').check(z.minLength(1, 'expected at least one')),
  );

const entry = {
  route: oneOrMore(
    z.string().check(z.trim(), z.regex(ROUTE_PATTERN, 'expected METHOD /path, in which * stands for anything')),
  ),
  reason: z.string('every entry needs a reason').check(z.trim(), z.minLength(1, 'every entry needs a reason')),
};
const entries = z.optional(z.array(z.strictObject(entry)));

const policySchema = z.strictObject({
  version: z.optional(z.literal(1, 'this release reads version 1 only; upgrade featuremap')),
  upstream: z.optional(
    z.strictObject({
      sha256: z.string().check(z.toLowerCase(), z.regex(/^[0-9a-f]{64}$/, 'expected 64 hexadecimal digits')),
    }),
  ),
  missing: z.optional(z.strictObject({ required: entries, later: entries, unwanted: entries })),
  extra: entries,
  deviations: z.optional(z.array(z.strictObject({ ...entry, gap: z.optional(oneOrMore(z.string())) }))),
});

/** The differences from an upstream that a port knows of. */
export type ParityPolicy = z.infer<typeof policySchema>;

export function parsePolicy(file: string, text: string): ParityPolicy {
  return readYaml(file, text, policySchema);
}
