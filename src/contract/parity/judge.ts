import { fits } from '../../routes/match.js';
import { normalisePath } from '../../routes/route.js';
import { operationKey, withoutTrailingSlash } from '../pairing.js';
import type { Differences, Gap } from './differences.js';
import type { ParityPolicy } from './policy.js';

export const DISPOSITIONS = ['required', 'later', 'unwanted'] as const;
export type Disposition = (typeof DISPOSITIONS)[number];

export interface Parity extends Omit<Differences, 'gaps'> {
  /** Every difference is listed, every entry applies, and the pin holds. */
  ok: boolean;
  gaps: (Gap & { allowed: boolean })[];
  /** The missing operations, as the policy sorts them. */
  dispositions: Record<Disposition | 'unlisted', string[]>;
  unlistedExtra: string[];
  /** Entries of the policy that no longer apply. */
  stale: { section: string; route: string; gap?: string }[];
  /** Absent where the policy pins nothing. */
  pin?: { expected: string; actual: string };
  summary: {
    /** The upstream's operations, less those that are missing and listed as later or unwanted. */
    needed: number;
    /** Shared operations with no gap that the policy does not allow. */
    ready: number;
    /** Shared operations with no gap at all. */
    identical: number;
  };
}

/** One pattern of one entry, so that each can go stale by itself. */
interface Allowance {
  section: string;
  route: string;
  gap?: string;
  key: string;
}

export function judgeParity(differences: Differences, policy: ParityPolicy, sha256: string): Parity {
  const { shared, missing, extra } = differences;
  const allowances = allowancesOf(policy);
  const used = new Set<Allowance>();
  const candidates = (section: string, route: string): Allowance[] => {
    const key = keyOf(route);
    return allowances.filter((allowance) => allowance.section.startsWith(section) && matches(allowance.key, key));
  };
  const claim = (section: string, route: string): Allowance | undefined => {
    const [best] = candidates(section, route).sort((a, b) => precision(b) - precision(a));
    if (best) used.add(best);
    return best;
  };

  const dispositions: Parity['dispositions'] = { required: [], later: [], unwanted: [], unlisted: [] };
  for (const route of missing) {
    const section = claim('missing', route)?.section;
    dispositions[DISPOSITIONS.find((name) => section === `missing.${name}`) ?? 'unlisted'].push(route);
  }
  const unlistedExtra = extra.filter((route) => !claim('extra', route));

  const deviations = new Map(shared.map((route) => [route, candidates('deviations', route)]));
  const unready = new Set<string>();
  const gaps = differences.gaps.map((gap) => {
    const unlisted = gap.routes.filter((route) => {
      const allowing =
        deviations
          .get(route)
          ?.filter(({ gap: pattern = '*' }) => pattern === gap.place || matches(pattern, gap.message)) ?? [];
      for (const allowance of allowing) used.add(allowance);
      return allowing.length === 0;
    });
    for (const route of unlisted) unready.add(route);
    return { ...gap, route: unlisted[0] ?? gap.route, allowed: unlisted.length === 0 };
  });
  // A route table cannot show that a deviation has gone.
  if (differences.ours === 'routes') for (const allowance of [...deviations.values()].flat()) used.add(allowance);

  const stale = allowances
    .filter((allowance) => !used.has(allowance))
    .map(({ section, route, gap }) => ({ section, route, gap }));
  const pin = policy.upstream && { expected: policy.upstream.sha256, actual: sha256 };
  const faults = dispositions.unlisted.length + unlistedExtra.length + unready.size + stale.length;
  const summary = {
    needed: shared.length + dispositions.required.length + dispositions.unlisted.length,
    ready: shared.length - unready.size,
    identical: shared.length - new Set(gaps.flatMap(({ routes }) => routes)).size,
  };
  return {
    ...differences,
    ok: faults === 0 && pin?.expected === pin?.actual,
    gaps,
    dispositions,
    unlistedExtra,
    stale,
    pin,
    summary,
  };
}

function allowancesOf({ missing, extra, deviations }: ParityPolicy): Allowance[] {
  const from = (section: string, entries: readonly { route: string[]; gap?: string[] }[] = []): Allowance[] =>
    entries.flatMap((entry) =>
      entry.route.flatMap((route) =>
        (entry.gap ?? [undefined]).map((gap) => ({ section, route, gap, key: keyOf(route) })),
      ),
    );
  return [
    ...DISPOSITIONS.flatMap((name) => from(`missing.${name}`, missing?.[name])),
    ...from('extra', extra),
    ...from('deviations', deviations),
  ];
}

/** A route or a pattern, without parameter names and trailing slash. */
function keyOf(text: string): string {
  const [method = '', path = '*'] = text.split(/\s+/);
  const template = path.split('*').map(normalisePath).join('*');
  return withoutTrailingSlash(operationKey({ method: method.toUpperCase(), path: template }));
}

/** An operation's own entry wins over any pattern, and a longer pattern over a shorter one. */
function precision({ key }: Allowance): number {
  return key.includes('*') ? key.replaceAll('*', '').length : Number.MAX_SAFE_INTEGER;
}

function matches(pattern: string, text: string): boolean {
  return pattern.includes('*') ? fits(pattern.split('*'), text) : pattern === text;
}
