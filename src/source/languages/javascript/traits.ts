import type { Traits } from '../../syntax/traits.js';

export const traits: Traits = {
  scoping: 'block',
  assignment: 'assigns',
  receiver: 'this',
  indexing: 'member',
  annotations: 'erased',
  exports: 'listed',
  defaultExport: 'default',
};
