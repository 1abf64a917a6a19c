import type { Rule } from '../src/lint/rule.js';
import { exclusionReason } from './route/exclusion-reason.js';
import { multipleOwners } from './route/multiple-owners.js';
import { snapshot } from './route/snapshot.js';
import { stale } from './route/stale.js';
import { undriven } from './route/undriven.js';
import { unowned } from './route/unowned.js';
import { unresolved } from './route/unresolved.js';

export const routeRules: readonly Rule[] = [
  unowned,
  multipleOwners,
  stale,
  undriven,
  exclusionReason,
  unresolved,
  snapshot,
];
