import { Document } from 'yaml';
import { groupBy } from '../../support/collections.js';
import type { Differences } from './differences.js';

const HEADER = ` How this port may differ from its upstream. Move each missing operation that is not
 required to \`later\` or \`unwanted\`, and replace the drafted reasons.`;

/** A policy that pins the upstream and lists every difference of today, so that only a new one fails. */
export function draftPolicy({ missing, extra, gaps }: Differences, sha256: string): string {
  const entries = (routes: readonly string[], reason: string): object[] => routes.map((route) => ({ route, reason }));
  const byRoutes = groupBy(gaps, ({ routes }) => routes.join('\n'));
  const deviations = [...byRoutes].map(([routes, group]) => ({
    route: routes.includes('\n') ? routes.split('\n') : routes,
    gap: group.map(({ message }) => message),
    reason: 'Drafted, not reviewed.',
  }));
  const document = new Document({
    version: 1,
    upstream: { sha256 },
    missing: { required: entries(missing, 'Drafted, not ported yet.'), later: [], unwanted: [] },
    extra: entries(extra, 'Drafted, not reviewed.'),
    deviations,
  });
  document.commentBefore = HEADER;
  return document.toString({ lineWidth: 0 });
}
