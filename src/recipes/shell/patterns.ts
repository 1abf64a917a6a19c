import { UNKNOWN_PART } from '../../routes/match.js';
import { isKnown } from './values.js';

// Shell patterns, with quoted characters escaped by a backslash. Only `*` and `?` are worked out.

const MAX_MATCHING_STEPS = 1_000_000;

export function quotePattern(text: string): string {
  return text.replace(/[\\*?[(]/g, '\\$&');
}

/** Undefined when it cannot be told. */
export function matchesPattern(text: string, pattern: string): boolean | undefined {
  if (pattern === '*') return true;
  const source = isKnown(text) ? toRegExp(pattern, text, '.*') : undefined;
  return source === undefined ? undefined : new RegExp(`^${source}$`, 's').test(text);
}

/** `${text#pattern}` and its kin. */
export function trim(text: string, operator: '#' | '##' | '%' | '%%', pattern: string): string {
  const source = toRegExp(pattern, text, operator === '#' ? '.*?' : '.*');
  if (source === undefined) return UNKNOWN_PART;
  if (operator.startsWith('#')) return text.replace(new RegExp(`^${source}`, 's'), '');
  return new RegExp(`^(.*${operator === '%' ? '' : '?'})${source}$`, 's').exec(text)?.[1] ?? text;
}

/** `${text/pattern/replacement}` and its kin. */
export function substitute(text: string, operator: string, pattern: string, replacement: string): string {
  const source = toRegExp(pattern, text, '.*');
  if (!source || text.length * replacement.length > MAX_MATCHING_STEPS) return UNKNOWN_PART;
  const anchored = `${operator === '/#' ? '^' : ''}${source}${operator === '/%' ? '$' : ''}`;
  return text.replace(new RegExp(anchored, operator === '//' ? 'gs' : 's'), () => replacement);
}

function toRegExp(pattern: string, text: string, star: string): string | undefined {
  const tokens: string[] = pattern.match(/\\?./gs) ?? [];
  const stars = tokens.filter((token) => token === '*').length;
  const tooSlow = pattern.length > 1000 || (text.length + 1) ** (stars + 1) > MAX_MATCHING_STEPS;
  if (tooSlow || !isKnown(pattern) || tokens.includes('[') || tokens.includes('(')) return undefined;
  return tokens
    .map((token) => (token === '*' ? star : token === '?' ? '.' : token.slice(-1).replace(/[^\w\s]/, '\\$&')))
    .join('');
}
