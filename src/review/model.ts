import * as z from 'zod/mini';
import { STATUSES } from '../replay/results.js';
import { messageOf, UsageError } from '../support/errors.js';
import { versioned } from '../support/json.js';
import { NOTHING_UNPROVEN } from './unproven.js';

export const REVIEW_VERSION = 1;

const text = z.string();
const amount = z.int().check(z.minimum(0));
const commit = z.string().check(z.regex(/^[0-9a-f]{40,64}$/));
const place = { file: text, line: amount };
const routeChanges = z.array(z.object({ route: text, owner: z.nullable(text) }));
const coverage = z.object({ routes: amount, owned: amount, driven: amount, excluded: amount });

// A saved review may come from a fork. It holds facts only: no markdown, no address and no command.
const reviewSchema = z.object({
  /** The map's folder. */
  map: text,
  /** The options that choose this map on a command line. */
  selection: z.object({
    folder: z.optional(text),
    config: z.optional(text),
    map: z.optional(text),
    entry: z.optional(text),
  }),
  base: z.optional(commit),
  head: z.optional(commit),
  pullRequest: z.optional(amount),
  /** How many families the map has. */
  mapped: amount,
  /** False for a prose map. */
  replayable: z.boolean(),
  families: z.array(z.object({ id: text, title: text, file: text, reasons: z.array(text) })),
  /** Families that the change may touch, in ways that could not be worked out. */
  uncertain: z.array(text),
  /** Changed files that may matter to a prose family, and that nothing ties to one. */
  unplaced: z.optional(z.array(text)),
  /** Deleted files that a prose family was about. */
  deleted: z.optional(z.array(text)),
  added: routeChanges,
  removed: routeChanges,
  deprecated: routeChanges,
  /** The pairs among `removed` and `added` that have one handler. */
  renamed: z.optional(z.array(z.object({ from: text, route: text, owner: z.nullable(text) }))),
  guards: z.optional(z.array(z.object({ route: text, removed: z.array(text), added: z.array(text) }))),
  /** Families that only their footprints rule out. */
  cleared: z.optional(z.array(text)),
  unproven: z.optional(
    z.object({
      routes: z.array(z.object({ route: text, proof: z.enum(['undriven', 'unpassed']) })),
      functions: z.array(z.object({ name: text, certain: z.boolean(), ...place })),
    }),
  ),
  /** Changes to the OpenAPI document that break clients. */
  breaking: z.array(z.object({ route: text, message: text })),
  coverage: z.optional(z.object({ before: z.optional(coverage), after: coverage, mentions: z.boolean() })),
  /** Only those that the change introduced. */
  findings: z.array(z.object({ rule: text, severity: z.enum(['error', 'warn']), message: text, ...place })),
  preexistingErrors: amount,
  /** Changed server files that no family owns. */
  unowned: z.array(text),
  replay: z.optional(
    z.object({
      summary: z.record(z.enum(STATUSES), amount),
      failures: z.array(z.object({ label: text, outcome: text, message: text, output: text, ...place })),
      /** Families whose server would not start. */
      errors: z.array(z.object({ family: text, message: text })),
    }),
  ),
  /** Why the replay's results are not whole, such as a shard that left none. */
  missingResults: z.optional(z.array(text)),
  notes: z.array(text),
});

/** What a change does to the map, as plain JSON. */
export type Review = z.infer<typeof reviewSchema>;

export function introducesErrors({ findings }: Review): boolean {
  return findings.some(({ severity }) => severity === 'error');
}

export function touchesNothing(review: Review): boolean {
  const { families, uncertain, added, removed, deprecated, breaking, findings, unowned, replay } = review;
  const lists = [families, uncertain, added, removed, deprecated, breaking, findings, unowned, review.unplaced ?? []];
  const { guards = [], cleared = [], unproven = NOTHING_UNPROVEN } = review;
  if ([guards, cleared, unproven.routes, unproven.functions].some((list) => list.length > 0)) return false;
  return [...lists, replay?.failures ?? [], replay?.errors ?? [], review.missingResults ?? []].every(
    (list) => list.length === 0,
  );
}

export function formatReview(review: Review): string {
  return `${JSON.stringify({ version: REVIEW_VERSION, ok: !introducesErrors(review), ...review }, null, 2)}\n`;
}

/** Reads what `formatReview` wrote. `name` is for messages. */
export function parseReview(name: string, json: string): Review {
  const refuse = (why: string): UsageError =>
    new UsageError(`${name} is not a saved report: ${why}`, 'write one with `featuremap comment --save FILE`');
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch (error) {
    // The parser quotes the text, which must not start a line of a CI log.
    throw refuse(
      messageOf(error)
        .replace(/, (\.\.\.)?".*/s, '')
        .replace(/\s+/g, ' '),
    );
  }
  if (!versioned(name, value, REVIEW_VERSION)) throw refuse('it has no version');
  const result = z.safeParse(reviewSchema, value);
  if (!result.success) throw refuse(`${result.error.issues[0]?.path.join('.')} is missing or wrong`);
  return result.data;
}
