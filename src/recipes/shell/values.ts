import { UNKNOWN_PART } from '../../routes/match.js';
import type { Range } from './source.js';

/** One word after expansion. */
export interface Field {
  /** May hold UNKNOWN_PART. */
  text: string;
  at: Range;
  /** Stands for any number of words: an unquoted unknown value, or an unknown array. */
  spread?: boolean;
}

/** The value of `$FEATUREMAP_URL`: unknown, but told apart from every other address. */
export const SERVER_URL = `http://${UNKNOWN_PART}server${UNKNOWN_PART}`;

export function isKnown(text: string): boolean {
  return !text.includes(UNKNOWN_PART);
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** For a message: what is not known becomes an ellipsis. */
export function shown(text: string): string {
  return text.replaceAll(SERVER_URL, UNKNOWN_PART).replaceAll(UNKNOWN_PART, '…');
}
