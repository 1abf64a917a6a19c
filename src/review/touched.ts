import type { Affected } from '../impact/affected.js';
import { formatReason, type Reason } from '../impact/reasons.js';
import { loadMap } from '../map/load.js';
import { isScripted } from '../map/model.js';
import { unique } from '../support/collections.js';
import type { Base } from '../workspace/base.js';
import type { Workspace } from '../workspace/workspace.js';
import { changedFiles } from '../repo/changes.js';
import type { Review } from './model.js';

/** The families that a change affects, and then those whose text it only rewords. */
export async function touchedFamilies(
  workspace: Workspace,
  base: Base,
  affected: Affected,
): Promise<Pick<Review, 'families' | 'uncertain' | 'cleared' | 'unplaced' | 'deleted'>> {
  const { families } = await loadMap(workspace);
  const isProseFile = ({ file }: Reason): boolean => families.some((one) => one.file === file && one.style === 'prose');
  const wording = (reason: Reason, id: string): string =>
    isProseFile(reason) ? `\`${reason.file}\` changed` : describe(reason, id);
  const reasonsOf = new Map(affected.families.map(({ id, reasons }) => [id, reasons.map((one) => wording(one, id))]));
  const paths = changedFiles(base.workspace.tree, workspace.tree).map(({ path }) => path);
  for (const { id, file } of families) {
    if (!reasonsOf.has(id) && paths.includes(file)) reasonsOf.set(id, [`\`${file}\` changed`]);
  }
  // No replay will show whether a prose family still holds without them.
  const byHand = affected.families.filter(({ id }) =>
    families.some((family) => family.id === id && !isScripted(family)),
  );
  const described = byHand.flatMap(({ reasons }) => reasons.filter(({ kind }) => kind !== 'global'));
  const deleted = unique(described.map(({ file }) => file)).filter((file) => !workspace.tree.has(file));
  return {
    families: [...reasonsOf].flatMap(([id, reasons]) =>
      families.filter((family) => family.id === id).map(({ title, file }) => ({ id, title, file, reasons })),
    ),
    cleared: affected.cleared.map(({ id }) => id),
    uncertain: affected.uncertain.map(({ id }) => id).filter((id) => !reasonsOf.has(id)),
    ...(affected.unplaced.length > 0 && { unplaced: affected.unplaced }),
    ...(deleted.length > 0 && { deleted }),
  };
}

/** With its steps marked as code, and without the family, which the row names. */
function describe(reason: Reason, id: string): string {
  const text = formatReason({ ...reason, chain: reason.chain.map((step) => `\`${step}\``) }, id);
  return text.replace(` -> ${id}`, '').replaceAll(' -> ', ' → ');
}
