import { readSource, type Tree } from '../repo/tree.js';
import { getOrCreate } from '../support/collections.js';
import type { Place } from '../support/position.js';

/** Gives the text of a line, and reads each file once. */
export function lineReader(tree: Tree): (place: Place) => string | undefined {
  const files = new Map<string, string[] | undefined>();
  return ({ file, line }) => getOrCreate(files, file, () => readSource(tree, file)?.split('\n'))?.[line - 1];
}
