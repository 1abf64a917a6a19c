import type { Review } from '../../src/review/model.js';

/** A change that touches nothing, but for `parts`. */
export function review(parts: Partial<Review> = {}): Review {
  return {
    ...{ map: 'feature-map', selection: {}, base: 'a'.repeat(40), mapped: 2, replayable: true, preexistingErrors: 0 },
    ...{ families: [], uncertain: [], added: [], removed: [], deprecated: [], breaking: [] },
    ...{ findings: [], unowned: [], notes: [] },
    ...parts,
  };
}

export function addedRoutes(amount: number) {
  return Array.from({ length: amount }, (_, index) => ({ route: `GET /generated/things/${index}`, owner: null }));
}
