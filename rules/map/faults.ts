import type { Fault, FeatureMap } from '../../src/map/model.js';
import type { Problem } from '../../src/lint/rule.js';

/** What the map's reader could not make sense of, as a rule reports it. */
export function faultsOf({ families, index }: FeatureMap, wanted: Fault['kind']): Problem[] {
  return [...families, ...(index ? [{ ...index, id: undefined }] : [])].flatMap(({ id, file, faults }) =>
    faults
      .filter(({ kind }) => kind === wanted)
      .map(({ span, message, help, tentative }) => ({ file, ...span, family: id, message, help, tentative })),
  );
}
