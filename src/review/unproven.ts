import { count } from '../support/text.js';
import type { ChangedCode } from './changed-code.js';

/** The changed code that nothing proves. Plain JSON. */
export interface Unproven {
  routes: { route: string; proof: 'undriven' | 'unpassed' }[];
  /** `certain`: no recipe runs it. Otherwise none was seen to, and a recorded replay of the change would tell. */
  functions: { file: string; line: number; name: string; certain: boolean }[];
}

export const NOTHING_UNPROVEN: Unproven = { routes: [], functions: [] };

const WHY_ROUTE = {
  undriven: 'no runnable recipe calls it',
  unpassed: 'no recipe that calls it has passed with this change',
};

/** Where no results are at hand, a route that a runnable recipe calls is given the benefit of the doubt. */
export function unprovenOf({ routes, functions }: ChangedCode, { hasResults }: { hasResults: boolean }): Unproven {
  return {
    routes: routes.flatMap(({ route, proof }) =>
      proof === 'undriven' || (proof === 'unpassed' && hasResults) ? { route, proof } : [],
    ),
    functions: functions
      .filter(({ families, nested }) => families.length === 0 && !nested)
      .map(({ file, line, name, certain }) => ({ file, line, name, certain })),
  };
}

/** What `--fail-on unproven` fails on. */
export function isKnownUnproven({ routes, functions }: Unproven): boolean {
  return routes.length > 0 || functions.some(({ certain }) => certain);
}

/** `2 changed routes and 1 changed function unproven`; empty when there are none. */
export function unprovenTotals({ routes, functions }: Unproven): string {
  const parts = [
    ...(routes.length > 0 ? [count(routes.length, 'changed route')] : []),
    ...(functions.length > 0 ? [count(functions.length, 'changed function')] : []),
  ];
  return parts.length > 0 ? `${parts.join(' and ')} unproven` : '';
}

/** Each route and function, with the reason in words. */
export function unprovenRows({
  routes,
  functions,
}: Unproven): { name: string; why: string; file?: string; line?: number }[] {
  return [
    ...routes.map(({ route, proof }) => ({ name: route, why: WHY_ROUTE[proof] })),
    ...functions.map(({ certain, ...place }) => ({
      ...place,
      why: certain ? 'no recipe runs it' : 'no replay that passed, with --record, has run it',
    })),
  ];
}
