import type { Heading, RootContent } from 'mdast';
import type { Span } from '../../support/position.js';
import { sectionNamed, usualSectionNamed, type SectionName } from '../sections.js';
import type { Document } from './document.js';
import { Passage } from './passage.js';

export interface Section {
  name: string;
  span: Span;
  nodes: RootContent[];
}

export interface PageOutline {
  title?: Section;
  /** What stands before the first section. */
  preamble: RootContent[];
  sections: Section[];
}

/** Splits a file at its second-level headings, and at any other that `isSection` knows by name. */
export function outlineOf(document: Document, isSection: (name: string) => boolean): PageOutline {
  const outline: PageOutline = { preamble: [], sections: [] };
  let depth = 2;
  for (const node of document.root.children) {
    const current = outline.sections.at(-1);
    if (node.type === 'heading') {
      const section = { name: nameOf(document, node), span: document.spanOf(node), nodes: [] };
      if (node.depth === 1 && !outline.title && !current && !isSection(section.name)) {
        outline.title = section;
        continue;
      }
      const subheading = node.depth > depth && current !== undefined && isSection(current.name);
      if (node.depth <= 2 || (isSection(section.name) && !subheading)) {
        outline.sections.push(section);
        depth = Math.max(2, node.depth);
        continue;
      }
    }
    (current?.nodes ?? outline.preamble).push(node);
  }
  return outline;
}

/** A family's sections of one kind. Other words for a heading count only where no heading has the usual ones. */
export function sectionsOf({ sections }: PageOutline, name: SectionName): Section[] {
  const usual = sections.filter((section) => usualSectionNamed(section.name) === name);
  return usual.length > 0 ? usual : sections.filter((section) => sectionNamed(section.name) === name);
}

export function familyOutline(document: Document): PageOutline {
  return outlineOf(document, (name) => usualSectionNamed(name) !== undefined);
}

function nameOf(document: Document, { children }: Heading): string {
  const [first, last] = [children[0], children.at(-1)];
  return first && last ? new Passage(document, document.rangeOf(first)[0], document.rangeOf(last)[1]).plain : '';
}
