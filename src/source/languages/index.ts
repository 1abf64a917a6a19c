import { go } from './go/index.js';
import { javascript } from './javascript/index.js';
import type { Language } from './language.js';
import { python } from './python/index.js';

export const LANGUAGES: readonly Language[] = [javascript, python, go];

/** Undefined for a file that is no source. */
export function languageOf(path: string): Language | undefined {
  return LANGUAGES.find((language) => language.isSource(path));
}

/** The language whose parser reads a file, be it source or data. */
export function readerOf(path: string): Language | undefined {
  return languageOf(path) ?? LANGUAGES.find((language) => language.isData?.(path));
}
