import { nameOf } from '../../repo/paths.js';
import { unique } from '../../support/collections.js';
import type { Span } from '../../support/position.js';
import type { Family, Fault } from '../model.js';
import { prefixOf, stemOf } from '../names.js';
import { readComments } from './comments.js';
import { Document } from './document.js';
import { readDriving } from './driving.js';
import { fenceFaults } from './fences.js';
import { readHeaders } from './headers.js';
import { readMentions } from './mentions.js';
import { outlineOf, type PageOutline, type Section } from './outline.js';
import { idFaults, readSubFeatures } from './sub-features.js';

const SECTIONS = {
  'Sub-features': /^\W*(?:\d\W+)?sub\W?features?\b/i,
  'How to get to it': /^\W*(?:\d\W+)?how\s+to\s+(?:get|reach)\b/i,
  'Driving it': /^\W*(?:\d\W+)?driving\b/i,
  Gotchas: /^\W*(?:\d\W+)?gotchas?\b/i,
};
type SectionName = keyof typeof SECTIONS;

const NUMBERED_ID = /^([A-Za-z]\d{2,})\./;

/** Reads one markdown file of a map's folder. Undefined when it is some other document, such as notes. */
export function readFamily(file: string, text: string): Family | undefined {
  const document = new Document(file, text);
  const outline = outlineOf(document, (name) => Object.values(SECTIONS).some((pattern) => pattern.test(name)));
  const nodesOf = (name: SectionName): Section['nodes'] => sectionsOf(outline, name).flatMap(({ nodes }) => nodes);
  const missing = (Object.keys(SECTIONS) as SectionName[]).filter((name) => sectionsOf(outline, name).length === 0);
  const header = readHeaders(document, outline.preamble);
  const hasHeaders = header.headers.source !== undefined && header.headers.routes !== undefined;
  const named = prefixOf(file);
  if (named === undefined && !hasHeaders && missing.length > 2 && missing.includes('Sub-features')) return undefined;

  const declared = readSubFeatures(document, nodesOf('Sub-features'));
  const driving = readDriving(document, nodesOf('Driving it'));
  const idPrefix = declared.subFeatures.map(({ id }) => NUMBERED_ID.exec(id)?.[1]).find(Boolean);
  // In `f07-pets.md`, the IDs say which letter case is meant.
  const prefix = named?.toUpperCase() === idPrefix ? idPrefix : named;
  const isExecutable =
    idPrefix !== undefined ||
    (prefix === undefined
      ? hasHeaders && driving.recipes.some(({ blocks }) => blocks.length > 0)
      : header.headers.routes !== undefined || declared.subFeatures.length + declared.unnamed.length === 0);

  const top = outline.title?.span ?? document.lineSpan(1);
  const unclosed = fenceFaults(document);
  // An unclosed fence swallows the sections below it.
  const causes = [...unclosed, ...(missing.length > 0 ? spaceFaults(document) : [])];
  const layout = [...titleFaults(outline, top), ...(causes.length > 0 ? causes : missing.map(missingSection(top)))];
  const declaresRoutes = isExecutable && header.headers.routes !== undefined;
  const harness = /\bwith\s+(.+)/i.exec(sectionsOf(outline, 'Driving it')[0]?.name ?? '')?.[1]?.replaceAll('`', '');
  const common = {
    id: prefix ?? stemOf(file),
    file,
    title: outline.title?.name ?? '',
    ...(harness !== undefined && { harness }),
    declaresRoutes,
    mentions: declaresRoutes ? [] : readMentions(document),
    comments: readComments(document),
  };
  if (!isExecutable) {
    const subFeatures = declared.subFeatures.filter(({ id }) => /^[\p{L}\p{N}][\p{L}\p{N}_.:-]*$/u.test(id));
    const nothing = { sources: [], needs: [], tags: [], routes: [], idsInProse: [], preconditions: [], recipes: [] };
    return { ...common, ...nothing, style: 'prose', headers: {}, subFeatures, faults: layout };
  }

  const own = new Set(declared.subFeatures.map(({ id }) => id));
  const faults = [
    ...(prefix === undefined ? [wrongName(file, idPrefix, top)] : []),
    ...layout,
    ...(header.headers.source ? [] : [missingSource(top)]),
    ...header.faults,
    ...idFaults(declared, prefix),
    ...driving.faults,
  ];
  const idsInProse = unique(driving.idsInProse).filter((id) => own.has(id));
  return {
    ...common,
    ...header,
    ...driving,
    style: 'executable',
    subFeatures: declared.subFeatures,
    idsInProse,
    faults,
  };
}

function sectionsOf({ sections }: PageOutline, name: SectionName): Section[] {
  return sections.filter((section) => SECTIONS[name].test(section.name));
}

function titleFaults({ title }: PageOutline, span: Span): Fault[] {
  const help = 'open the file with a heading such as `# Pets`';
  return title?.name ? [] : [{ kind: 'structure', message: 'the family has no title', help, span }];
}

function spaceFaults(document: Document): Fault[] {
  return document.lines.flatMap((line, index): Fault[] => {
    if (!/^##\u00a0/.test(line)) return [];
    const message = 'this is no heading: a no-break space follows `##`';
    return [{ kind: 'structure', message, help: 'replace it with a plain space', span: document.lineSpan(index + 1) }];
  });
}

function missingSection(span: Span): (name: SectionName) => Fault {
  return (name) => ({
    kind: 'structure',
    message: `the family has no "${name}" section`,
    help: `add the heading \`## ${name}\``,
    span,
  });
}

function missingSource(span: Span): Fault {
  const help = 'below the title, list the code behind it: Source: `src/pets/`';
  return { kind: 'structure', message: 'the family has no `Source:` line', help, span };
}

function wrongName(file: string, prefix: string | undefined, span: Span): Fault {
  const slug = stemOf(file).replace(/^[A-Za-z]?\d+[\W_]*/, '') || 'name';
  const help = `name it with a letter, two digits and a slug: ${prefix ?? 'F01'}-${slug}.md`;
  return { kind: 'structure', message: `${nameOf(file)} is not named like a family file`, help, span };
}
