import type { Traits } from '../../syntax/traits.js';

export const traits: Traits = {
  scoping: 'block',
  assignment: 'assigns',
  receiver: 'first-parameter',
  indexing: 'item',
  annotations: 'values',
  exports: 'everything',
};
