import type { FileFix } from '../check/fix.js';
import { loadAddresses, loadMentioned, type Addresses } from '../citations/addresses.js';
import type { Citation } from '../map/citation.js';
import { isProductSource } from '../citations/product-files.js';
import { inferSources, type InferredSources } from '../citations/sources.js';
import { applyEdits } from '../lint/edits.js';
import { claimFinder, claimsOf } from '../map/claims.js';
import { loadCitations, loadMap } from '../map/load.js';
import type { Family } from '../map/model.js';
import { Document } from '../map/read/document.js';
import { readFamily } from '../map/read/family.js';
import { familyOutline } from '../map/read/outline.js';
import { readText } from '../repo/tree.js';
import { compareRoutes, spellRoute } from '../routes/route.js';
import type { ServedRoute } from '../routes/table.js';
import { getOrCreate, unique } from '../support/collections.js';
import { UsageError } from '../support/errors.js';
import { nearest } from '../support/suggest.js';
import type { Workspace } from '../workspace/workspace.js';

/** The header lines that one family lacks, as an edit of its file. A list is absent where no line is proposed. */
export interface Proposal extends FileFix {
  family: string;
  sources?: string[];
  routes?: string[];
}

const WIDTH = 120;

/** `Source:` and `Routes:` lines from what the families cite. `ids` chooses some of them. */
export async function proposeHeaders(workspace: Workspace, ids: readonly string[] = []): Promise<Proposal[]> {
  const map = await loadMap(workspace);
  const known = map.families.map(({ id }) => id);
  for (const id of ids.filter((one) => !known.includes(one))) {
    const meant = nearest(id, known);
    throw new UsageError(
      `the map has no family ${id}`,
      meant ? `did you mean ${meant}?` : `it has ${known.join(', ')}`,
    );
  }
  const cited = await loadCitations(workspace);
  const [inferred, mentioned] = [await inferSources(workspace, cited), await loadMentioned(workspace)];
  const owners = likeliestOwners(await loadAddresses(workspace), cited);
  const claimsOn = claimFinder(claimsOf(map));

  return map.families
    .filter(({ id }) => ids.length === 0 || ids.includes(id))
    .flatMap((family): Proposal | [] => {
      const named = (mentioned.get(family) ?? []).filter(({ page }) => !page?.endpoint).map(({ route }) => route);
      const own = named
        .filter((route) => owners.get(route) === family && claimsOn(route).length === 0)
        .sort(compareRoutes);
      const sources = sourcesOf(inferred.get(family), named).filter(isWritable);
      const lines = {
        ...(!family.headers.source && sources.length > 0 && { sources }),
        ...(!family.declaresRoutes && named.length > 0 && { routes: own.map(spellRoute).filter(isWritable) }),
      };
      return proposalFor(workspace, family, lines) ?? [];
    });
}

/** A route has one owner: the family with no `Routes:` line that names it most often. */
function likeliestOwners(
  addresses: Addresses,
  cited: ReadonlyMap<Family, readonly Citation[]>,
): Map<ServedRoute, Family> {
  const counts = new Map<ServedRoute, Map<Family, number>>();
  for (const [family, citations] of [...cited].filter(([{ declaresRoutes }]) => !declaresRoutes)) {
    const visits = citations.filter(({ kind }) => kind === 'address').flatMap((visit) => addresses.at(visit));
    for (const { route } of [...visits, ...family.mentions.flatMap((mention) => addresses.match(mention))]) {
      const byFamily = getOrCreate(counts, route, () => new Map<Family, number>());
      byFamily.set(family, (byFamily.get(family) ?? 0) + 1);
    }
  }
  return new Map(
    [...counts].map(([route, byFamily]) => [
      route,
      [...byFamily].reduce((best, next) => (next[1] > best[1] ? next : best))[0],
    ]),
  );
}

/** The family's own files. What they import stays inferred, so the line need not keep up with it. */
function sourcesOf(inferred: InferredSources | undefined, routes: readonly ServedRoute[]): string[] {
  const own = [...(inferred ?? [])].filter(([file, { kind }]) => kind === 'own' && isProductSource(file));
  const handlers = routes.flatMap(({ handler, builtin }) => (builtin ? [] : (handler?.file ?? [])));
  return unique([...own.map(([file, { folder }]) => (folder === undefined ? file : `${folder}/`)), ...handlers]).sort();
}

function isWritable(entry: string): boolean {
  return !/[`\n]/.test(entry);
}

function proposalFor(
  workspace: Workspace,
  family: Family,
  lines: Pick<Proposal, 'sources' | 'routes'>,
): Proposal | undefined {
  const { file } = family;
  const { sources, routes } = lines;
  if (!sources && !routes) return undefined;
  const text = readText(workspace.tree, file) ?? '';
  const document = new Document(file, text);
  const line = familyOutline(document).sections[0]?.span.line ?? document.lines.length;
  const paragraphs = [sources && headerLine('Source:', sources), routes && headerLine('Routes:', routes)].filter(
    Boolean,
  );
  const gap = document.lines[line - 2]?.trim() ? '\n' : '';
  const edit = {
    file,
    span: { line, column: 1, endLine: line, endColumn: 1 },
    text: `${gap}${paragraphs.join('\n\n')}\n\n`,
  };
  // In a family with numbered IDs or scripts, the line would at once demand an owner and a recipe for every route.
  if (routes && readFamily(file, applyEdits(text, [edit]))?.style === 'executable')
    return proposalFor(workspace, family, { sources });
  const before = Buffer.from(workspace.tree.bytes(file) ?? []).toString();
  return { family: family.id, file, ...lines, before, after: applyEdits(before, [edit]) };
}

function headerLine(keyword: string, entries: readonly string[]): string {
  const words = entries.map((entry, index) => `\`${entry}\`${index < entries.length - 1 ? ',' : ''}`);
  const lines = [keyword];
  for (const word of words.length > 0 ? words : ['none']) {
    const last = lines.pop() ?? '';
    lines.push(...(last !== keyword && last.length + word.length >= WIDTH ? [last, word] : [`${last} ${word}`]));
  }
  return lines.join('\n');
}
