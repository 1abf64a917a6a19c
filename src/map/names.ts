import { nameOf } from '../repo/paths.js';

/** An ID as it may be typed, well-formed or not: `F07.add`, `f7.Add_Pet`. */
export const LOOKS_LIKE_ID = /^[A-Za-z]\d+\.\S+$/;

export function isMarkdown(file: string): boolean {
  return /\.(md|markdown)$/i.test(file);
}

export function isIndexFile(file: string): boolean {
  return /^readme\.md$/i.test(nameOf(file));
}

/** `F07` for `F07-pets.md`. */
export function prefixOf(file: string): string | undefined {
  return /^([A-Za-z]\d{2,})-.+\.\w+$/.exec(nameOf(file))?.[1];
}

export function stemOf(file: string): string {
  return nameOf(file).replace(/\.\w+$/, '');
}
