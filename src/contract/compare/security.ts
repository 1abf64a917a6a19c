import type { Requirement } from '../contract.js';
import type { Difference } from './change.js';

/** Breaking when credentials that were enough no longer are. */
export function securityDifferences(before: readonly Requirement[], after: readonly Requirement[]): Difference[] {
  const isAccepted = (held: readonly Requirement[], needed: readonly Requirement[]): boolean =>
    held.every((credentials) => needed.some((requirement) => meets(credentials, requirement)));
  const breaking = !isAccepted(before, after);
  if (!breaking && isAccepted(after, before)) return [];
  return [{ kind: 'security-changed', text: `changed from ${describe(before)} to ${describe(after)}`, breaking }];
}

/** A client that gets its token in one way cannot switch to another by itself. */
export function flowDifferences(before: readonly string[], after: readonly string[]): Difference[] {
  const breaking = before.some((flow) => !after.includes(flow));
  if (before.length === 0 || after.length === 0 || (!breaking && before.length === after.length)) return [];
  return [
    {
      kind: 'security-changed',
      text: `OAuth flows changed from ${before.join(', ')} to ${after.join(', ')}`,
      breaking,
    },
  ];
}

function meets(held: Requirement, needed: Requirement): boolean {
  return [...needed].every(
    ([credential, scopes]) => held.has(credential) && scopes.every((scope) => held.get(credential)?.includes(scope)),
  );
}

function describe(alternatives: readonly Requirement[]): string {
  const withScopes = ([credential, scopes]: [string, string[]]): string =>
    scopes.length > 0 ? `${credential} (${scopes.join(', ')})` : credential;
  return alternatives.map((requirement) => [...requirement].map(withScopes).join(' and ') || 'none').join(' or ');
}
