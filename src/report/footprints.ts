import type { Affected } from '../impact/affected.js';
import { groupBy } from '../support/collections.js';

/** What footprints did to a selection, and which of them no longer count. Ends with an empty line, if there is any. */
export function footprintLines({ cleared, footprints }: Pick<Affected, 'cleared' | 'footprints'>): string[] {
  const ids = (families: readonly { id: string }[]): string => families.map(({ id }) => id).join(' ');
  const outdated = [...groupBy(footprints?.outdated ?? [], ({ reason }) => reason)];
  const lines = [
    ...(cleared.length > 0 ? [`Cleared, since their footprints hold none of the change: ${ids(cleared)}`] : []),
    ...outdated.map(([reason, families]) => `Outdated footprints: ${ids(families)} (${reason})`),
    ...(outdated.length > 0 ? ['  help: `featuremap run --record` renews them; until then references decide'] : []),
    ...(footprints?.note === undefined ? [] : [footprints.note]),
  ];
  return lines.length > 0 ? [...lines, ''] : [];
}
