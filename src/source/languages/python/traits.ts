import type { Traits } from '../../syntax/traits.js';

export const traits = {
  scoping: 'function',
  assignment: 'declares',
  receiver: 'first-parameter',
  indexing: 'item',
  annotations: 'values',
  exports: 'everything',
  packages: { initialiser: '__init__.py', extension: '.py', lazyMember: '__getattr__' },
} satisfies Traits;
