import { FeaturemapError } from '../../support/errors.js';
import { Unknown } from './values.js';

/** Ends a whole run on purpose. Nothing inside the evaluator catches it. */
export class Interruption extends Error {}

/** The value of an expression on which our own code failed. It may have been anything, a router too. */
export function unknownAfter(error: unknown): Unknown {
  if (error instanceof Interruption || error instanceof FeaturemapError) throw error;
  return new Unknown('an expression that featuremap failed to evaluate', true);
}
