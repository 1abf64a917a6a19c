import type { RouteCall } from '../recipes/model.js';
import { fits, UNKNOWN_PART } from '../routes/match.js';
import type { Route } from '../routes/route.js';

/** Whether a request that was sent may have come from this call in a recipe's text. */
export function mayHaveMade({ method, path }: RouteCall, sent: Route): boolean {
  const spells = (written: string, text: string): boolean =>
    written.includes(UNKNOWN_PART) ? fits(written.split(UNKNOWN_PART), text) : written === text;
  return spells(method, sent.method) && spells(path, sent.path);
}
