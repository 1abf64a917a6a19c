import { findAffected, type ImpactOptions } from '../impact/affected.js';
import { formatReason, type Reason } from '../impact/reasons.js';
import type { CheckResult } from '../check/check.js';
import { loadMap } from '../map/load.js';
import { sourceCovering } from '../map/sources.js';
import type { Base } from '../workspace/base.js';
import type { Workspace } from '../workspace/workspace.js';
import { changedFiles } from '../repo/changes.js';
import type { Review } from './model.js';

/** The families that a change affects, and then those whose text it only rewords. */
export async function touchedFamilies(
  workspace: Workspace,
  base: Base,
  { totals }: CheckResult,
  options: ImpactOptions,
): Promise<Pick<Review, 'families' | 'uncertain'>> {
  const { families } = await loadMap(workspace);
  const affected = totals.routes === undefined ? undefined : await findAffected(workspace, base, options);
  const reasonsOf = new Map(affected?.families.map(({ id, reasons }) => [id, reasons.map((one) => describe(one, id))]));
  const paths = changedFiles(base.workspace.tree, workspace.tree).map(({ path }) => path);
  for (const family of families.filter(({ id }) => !reasonsOf.has(id))) {
    // With no server to read, `Source:` is all there is to go by.
    const own = paths.filter((path) => path === family.file || (!affected && sourceCovering(family, path)));
    if (own.length > 0)
      reasonsOf.set(
        family.id,
        own.map((path) => `\`${path}\` changed`),
      );
  }
  return {
    families: [...reasonsOf].flatMap(([id, reasons]) =>
      families.filter((family) => family.id === id).map(({ title, file }) => ({ id, title, file, reasons })),
    ),
    uncertain: affected?.uncertain.map(({ id }) => id).filter((id) => !reasonsOf.has(id)) ?? [],
  };
}

/** With its steps marked as code, and without the family, which the row names. */
function describe(reason: Reason, id: string): string {
  const text = formatReason({ ...reason, chain: reason.chain.map((step) => `\`${step}\``) }, id);
  return text.replace(` -> ${id}`, '').replaceAll(' -> ', ' → ');
}
