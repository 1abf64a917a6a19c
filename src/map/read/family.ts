import { nameOf } from '../../repo/paths.js';
import { unique } from '../../support/collections.js';
import type { Span } from '../../support/position.js';
import type { Family, Fault } from '../model.js';
import { prefixOf, stemOf } from '../names.js';
import { SECTION_NAMES, usualSectionNamed, type SectionName } from '../sections.js';
import { readComments } from './comments.js';
import { Document } from './document.js';
import { readDriving } from './driving.js';
import { fenceFaults } from './fences.js';
import { readHeaders, type Headers } from './headers.js';
import { readMentions } from './mentions.js';
import { familyOutline, sectionsOf, type PageOutline, type Section } from './outline.js';
import { idFaults, proseSubFeatures, readSubFeatures } from './sub-features.js';

const NUMBERED_ID = /^([A-Za-z]\d{2,})\./;
/** `F7_pets.md` was meant to have a prefix. */
const ALMOST_NUMBERED = /^[A-Za-z]?\d+[\W_]/;

/** Reads one markdown file of a map's folder. Undefined when it is some other document, such as notes. */
export function readFamily(file: string, text: string, document = new Document(file, text)): Family | undefined {
  const outline = familyOutline(document);
  const nodesOf = (name: SectionName): Section['nodes'] => sectionsOf(outline, name).flatMap(({ nodes }) => nodes);
  const header = readHeaders(document, outline.preamble);
  const hasHeaders = header.headers.source !== undefined && header.headers.routes !== undefined;
  const named = prefixOf(file);
  if (named === undefined && !hasHeaders && !hasFamilySections(outline)) return undefined;

  const declared = readSubFeatures(document, nodesOf('Sub-features'));
  const own = new Set(declared.subFeatures.map(({ id }) => id));
  const driving = readDriving(document, nodesOf('Driving it'), own);
  const idPrefix = declared.subFeatures.map(({ id }) => NUMBERED_ID.exec(id)?.[1]).find(Boolean);
  // In `f07-pets.md`, the IDs say which letter case is meant.
  const prefix = named?.toUpperCase() === idPrefix ? idPrefix : named;
  const isExecutable =
    idPrefix !== undefined ||
    (prefix === undefined
      ? hasHeaders && driving.recipes.some(({ ids, blocks }) => ids.length > 0 && blocks.length > 0)
      : header.headers.routes !== undefined || declared.subFeatures.length + declared.unnamed.length === 0);

  const top = outline.title?.span ?? document.lineSpan(1);
  const layout = layoutFaults(document, outline, isExecutable, top);
  const harness = /\bwith\s+(.+)/i.exec(sectionsOf(outline, 'Driving it')[0]?.name ?? '')?.[1]?.replaceAll('`', '');
  const common = {
    id: prefix ?? stemOf(file),
    file,
    title: withoutPrefix(outline.title?.name ?? '', prefix),
    ...(harness !== undefined && { harness }),
    comments: readComments(document),
  };
  if (!isExecutable) {
    return {
      ...common,
      ...proseHeaders(document, header, layout),
      ...{ idsInProse: [], preconditions: [], recipes: [] },
      style: 'prose',
      subFeatures: proseSubFeatures(document, nodesOf('Sub-features'), declared),
    };
  }

  const declaresRoutes = header.headers.routes !== undefined;
  const isMisnamed = prefix === undefined && idPrefix !== undefined && ALMOST_NUMBERED.test(stemOf(file));
  const faults = [
    ...(isMisnamed ? [wrongName(file, idPrefix, top)] : []),
    ...layout,
    // A file with a name of its own takes up the header lines one at a time.
    ...(header.headers.source || (prefix === undefined && !isMisnamed) ? [] : [missingSource(top)]),
    ...header.faults,
    ...((prefix ?? idPrefix) === undefined ? [] : idFaults(declared, prefix)),
    ...driving.faults,
  ];
  return {
    ...common,
    ...header,
    ...driving,
    style: 'executable',
    declaresRoutes,
    mentions: declaresRoutes ? [] : readMentions(document),
    subFeatures: declared.subFeatures,
    idsInProse: unique(driving.idsInProse).filter((id) => own.has(id)),
    faults,
  };
}

function hasFamilySections(outline: PageOutline): boolean {
  const usual = unique(outline.sections.flatMap(({ name }) => usualSectionNamed(name) ?? []));
  const present = SECTION_NAMES.filter((name) => sectionsOf(outline, name).length > 0);
  return usual.includes('Sub-features') || usual.length > 1 || (present.includes('Driving it') && present.length > 1);
}

/** In prose, `Routes:` may open a sentence or a list of addresses. It claims routes only where it names some, or none. */
function proseHeaders(
  document: Document,
  header: Headers,
  layout: readonly Fault[],
): Headers & Pick<Family, 'declaresRoutes' | 'mentions'> {
  const { source, routes } = header.headers;
  const claims = header.routes.length > 0 || header.faults.length === 0 ? routes : undefined;
  const isClaim = ({ line }: Span): boolean => claims !== undefined && claims.line <= line && line <= claims.endLine;
  return {
    ...header,
    headers: { ...(source && { source }), ...(claims && { routes: claims }) },
    declaresRoutes: claims !== undefined,
    mentions: readMentions(document).filter(({ span }) => !isClaim(span)),
    faults: [...layout, ...(claims ? header.faults.map((fault) => ({ ...fault, tentative: true })) : [])],
  };
}

/** `F14 — Secrets` is titled Secrets, since the id is shown beside it. */
function withoutPrefix(title: string, prefix: string | undefined): string {
  return prefix === undefined
    ? title
    : title.replace(new RegExp(String.raw`^${prefix}(?:\s*[—–:.·|-]\s*|\s+)(?=\S)`, 'i'), '');
}

function layoutFaults(document: Document, outline: PageOutline, isExecutable: boolean, top: Span): Fault[] {
  const absent = SECTION_NAMES.filter((name) => sectionsOf(outline, name).length === 0);
  // An unclosed fence swallows the sections below it.
  const causes = [...fenceFaults(document), ...(absent.length > 0 ? spaceFaults(document) : [])];
  // Prose without sub-features has a layout of its own.
  const missing = !isExecutable && absent.includes('Sub-features') ? [] : absent;
  return [...titleFaults(outline, top), ...(causes.length > 0 ? causes : missing.map(missingSection(top)))];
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

function wrongName(file: string, prefix: string, span: Span): Fault {
  const slug = stemOf(file).replace(/^[A-Za-z]?\d+[\W_]*/, '') || 'name';
  const help = `name it with a letter, two digits and a slug: ${prefix}-${slug}.md`;
  return { kind: 'structure', message: `${nameOf(file)} is not named like a family file`, help, span };
}
