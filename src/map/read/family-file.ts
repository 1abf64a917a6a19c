import type { Citation } from '../citation.js';
import type { Family } from '../model.js';
import { readCitations } from './citations/index.js';
import { Document } from './document.js';
import { readFamily } from './family.js';

/** One file of a map's folder. It has no `family` where it is some other document. */
export interface FamilyFile {
  family?: Family;
  citations: Citation[];
}

export function readFamilyFile(file: string, text: string): FamilyFile {
  const document = new Document(file, text);
  const family = readFamily(file, text, document);
  return { family, citations: family ? readCitations(document, family) : [] };
}
