// The paths of a `# bug:` predicate that lead nowhere in what `featuremap api` prints.
import { parsePredicate } from '../../src/grammar/predicate.js';
import type { Recipe } from '../../src/map/model.js';
import type { BugMarker, Mistake } from '../../src/recipes/model.js';

/** The keys of its result, the whole result, and any JSONPath. */
const PRINTED = /^\.?(version|ok|error|failures|status|ms|request|response)(\.|$)|^\.$|^\$/;

export function strayPaths(marker: BugMarker, recipe: Recipe): Mistake[] {
  const predicate = parsePredicate(marker.predicate ?? '');
  if (predicate.kind !== 'checks' || !callsOnlyApi(marker, recipe)) return [];
  return predicate.checks
    .filter(({ field }) => !PRINTED.test(field))
    .map(({ field }) => ({
      span: marker.span,
      message: `the predicate reads ${field}, which \`api\` never prints`,
      help: `did you mean response.${/^(body|headers)(\.|$)/.test(field) ? '' : 'body.'}${field}?`,
      tentative: true,
    }));
}

/** A predicate reads the last call's result, and other verbs print other keys. */
function callsOnlyApi({ firstLine, lastLine }: BugMarker, { blocks }: Recipe): boolean {
  const command = blocks
    .flatMap(({ code, line }) => code.split('\n').filter((_, at) => line + at >= firstLine && line + at <= lastLine))
    .join('\n');
  const verbs = [...command.matchAll(/\bfeaturemap\s+(\w+)/g)].map(([, verb]) => verb);
  return verbs.length > 0 && verbs.every((verb) => verb === 'api');
}
