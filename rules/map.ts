import type { Rule } from '../src/lint/rule.js';
import { accepted } from './map/accepted.js';
import { deadReference } from './map/dead-reference.js';
import { duplicateId } from './map/duplicate-id.js';
import { id } from './map/id.js';
import { index } from './map/index.js';
import { removedId } from './map/removed-id.js';
import { sourceIncomplete } from './map/source-incomplete.js';
import { sourceMissing } from './map/source-missing.js';
import { structure } from './map/structure.js';
import { suppression } from './map/suppression.js';
import { unknownId } from './map/unknown-id.js';
import { unprovenId } from './map/unproven-id.js';

export const mapRules: readonly Rule[] = [
  structure,
  id,
  duplicateId,
  unknownId,
  unprovenId,
  removedId,
  index,
  sourceMissing,
  sourceIncomplete,
  deadReference,
  suppression,
  accepted,
];
