// Go reports a failure by returning it. Such a return is summarised as a `throw`, which is no way for a server to start:
// otherwise every route after an `if err != nil` would seem to depend on a setting.
import { describe } from '../../../evaluate/describe.js';
import type { Expression, Statement } from '../../../syntax/summary.js';
import { nameIn } from '../../../syntax/walk.js';

const ERROR_NAME = /^(e|err\w*|\w+Err(or)?)$/;

function calleeOf(value: Expression | undefined): string {
  return (value?.kind === 'call' && describe(value.callee)) || '';
}

export function endsProgram(value: Expression): boolean {
  return /^(panic|os\.Exit|\w+\.(Fatal|Panic)(f|ln)?)$/.test(calleeOf(value));
}

export function isNewError(value: Expression | undefined): boolean {
  return /^(errors\.New|fmt\.Errorf)$/.test(calleeOf(value));
}

/** The branch of a test, which gives up if the test is `err != nil` and it does not return a text to fall back on. */
export function onFailure(test: Expression, then: Statement[]): Statement[] {
  const last = then.at(-1);
  const isFailure =
    test.kind === 'binary' &&
    test.operator === '!=' &&
    ERROR_NAME.test(nameIn(test.left) ?? '') &&
    test.right.kind === 'literal';
  if (!isFailure || last?.kind !== 'return') return then;
  const fallsBack = last.value?.kind === 'literal' && typeof last.value.value === 'string';
  return fallsBack ? then : [...then.slice(0, -1), { ...last, kind: 'throw' }];
}
