import type { ListItem, Nodes, RootContent } from 'mdast';
import type { Family, Fault, Located, Recipe } from '../model.js';
import { descendants, type Document } from './document.js';
import { idleFenceFault, idleFences, shellBlocks } from './fences.js';
import { firstSentence, readFields, readNames, type HeaderField } from './fields.js';
import { idsIn, opensWithMarker, readLabel, type Label } from './label.js';
import { located, Passage } from './passage.js';
import { openingOf } from './sub-features.js';

export type Driving = Pick<Family, 'preconditions' | 'recipes' | 'idleFences' | 'idsInProse' | 'faults'>;

const FIELDS = ['require', 'need', 'tag', 'timeout'];
const DURATION = /^`?(\d+(?:\.\d+)?)(?: ?(s|secs?|seconds?|m|mins?|minutes?|h|hours?))?\b(?! ?ms\b)/;
const SECONDS = { s: 1, m: 60, h: 3600 };

/** Reads the section that holds the preconditions and the recipes. `own` are the IDs that the family declares. */
export function readDriving(document: Document, nodes: readonly RootContent[], own: ReadonlySet<string>): Driving {
  const driving: Driving = { preconditions: [], recipes: [], idsInProse: [], faults: [] };
  for (const node of nodes.flatMap((top): Nodes[] => (top.type === 'list' ? top.children : [top]))) {
    const opening = node.type === 'listItem' ? withoutCheckbox(openingOf(document, node)) : undefined;
    const label = opening && readLabel(opening, own);
    const blocks = shellBlocks(document, node);
    const prose = descendants(node, 'paragraph').map((paragraph, index) =>
      index === 0 && opening ? opening.slice(label?.end ?? 0) : Passage.of(document, paragraph),
    );
    for (const { text } of prose.flatMap((passage) => idsIn(passage, own))) driving.idsInProse.push(text);

    // A bold bullet with no ID, marker or script is a remark.
    if (node.type === 'listItem' && label && (label.ids.length > 0 || blocks.length > 0 || label.blocked)) {
      const fields = prose.flatMap((passage) => readFields(passage, FIELDS));
      driving.recipes.push({ ...recipeOf(document, node, label, fields, own, driving.faults), blocks });
      if (prose[0] && opensWithMarker(prose[0])) driving.faults.push(strayMarker(label));
      continue;
    }
    // A fence that lost its indent still belongs to the recipe above it.
    const current = driving.recipes.at(-1);
    for (const block of blocks) (current?.blocks ?? driving.preconditions).push(block);
    if (current && blocks.length > 0) current.endLine = document.spanOf(node).endLine;
  }
  const idle = idleFences(document, nodes);
  return idle.length === 0
    ? driving
    : { ...driving, idleFences: idle, faults: [...driving.faults, ...idle.map(idleFenceFault)] };
}

function withoutCheckbox(opening: Passage | undefined): Passage | undefined {
  const checkbox = /^\[[ xX]\]\s+/.exec(opening?.text ?? '')?.[0];
  return checkbox ? opening?.slice(checkbox.length) : opening;
}

function recipeOf(
  document: Document,
  item: ListItem,
  { title, ids, span, knownBug, blocked, closed }: Label,
  fields: readonly HeaderField[],
  own: ReadonlySet<string>,
  faults: Fault[],
): Omit<Recipe, 'blocks'> {
  if (!closed) faults.push({ kind: 'structure', message: 'this label is not closed', help: 'end it with `**`', span });
  const valuesOf = (wanted: string): Passage[] => fields.flatMap(({ name, value }) => (name === wanted ? [value] : []));
  const { endLine, endColumn, column } = document.spanOf(item.children[0] ?? item);
  const timeoutSeconds = valuesOf('timeout').map(readSeconds).at(-1);
  return {
    title,
    ids,
    span,
    endLine: document.spanOf(item).endLine,
    intro: { endLine, endColumn, indent: column - 1 },
    ...(knownBug && { knownBug }),
    ...(blocked && { blocked }),
    requires: valuesOf('require').flatMap((value) => readRequired(value, own)),
    needs: valuesOf('need').flatMap(readNames),
    tags: valuesOf('tag').flatMap((value) => readNames(value).map(({ text }) => text)),
    ...(timeoutSeconds !== undefined && { timeoutSeconds }),
  };
}

function strayMarker({ span }: Label): Fault {
  const message = 'the marker after this label has no effect';
  return { kind: 'structure', message, help: 'move it before the closing `**`', span, tentative: true };
}

/** The IDs up to the end of the sentence, or up to a line that starts another one. */
function readRequired(value: Passage, own: ReadonlySet<string>): Located[] {
  const sentence = firstSentence(value).split(/\n\s*(?=\p{Lu}(?!\d))/u)[0] ?? '';
  return idsIn(value, own)
    .filter(({ start }) => (sentence[start] ?? ' ') !== ' ')
    .map(located);
}

function readSeconds({ plain }: Passage): number | undefined {
  const [, amount, unit = 's'] = DURATION.exec(plain) ?? [];
  return Number(amount) > 0 ? Number(amount) * SECONDS[unit.charAt(0) as keyof typeof SECONDS] : undefined;
}
