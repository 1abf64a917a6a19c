import { codeChange, isTopLevel } from '../footprints/code-change.js';
import { namesByFile, type Footprints } from '../footprints/model.js';
import { footprintsForChange } from '../footprints/store.js';
import type { Affected } from '../impact/affected.js';
import { judgeFootprints } from '../impact/footprints/truth.js';
import { findMap, loadMap } from '../map/load.js';
import { ifUnreadable } from '../support/errors.js';
import type { Workspace } from '../workspace/workspace.js';

export interface ChangedFunction {
  file: string;
  line: number;
  name: string;
  /** Those whose footprints hold it. */
  families: string[];
  /** With no families: whether it is known that no recipe runs it, or only that none was seen to. */
  certain: boolean;
  /** It lies in another changed function that no family runs. */
  nested: boolean;
}

interface Context {
  workspace: Workspace;
  base: Workspace;
  affected: Affected;
  /** Recorded with the change, on other machines. */
  brought: Footprints;
}

/** The new and edited functions of the server, each with the families that run it. None without footprints. */
export async function changedFunctions(
  { workspace, base, affected, brought }: Context,
  paths: readonly string[],
  isServers: (path: string) => boolean,
): Promise<ChangedFunction[]> {
  const map = await loadMap(workspace);
  const { footprints } = footprintsForChange(workspace, base.tree);
  const { valid: current } = await judgeFootprints(workspace, map, new Map([...footprints, ...brought]));
  const earlierMap = await findMap(base).catch(ifUnreadable(undefined));
  const { valid: earlier } = await judgeFootprints(base, earlierMap, footprints);
  const known = map.families.flatMap(({ id }) => {
    const footprint = current.get(id) ?? earlier.get(id);
    return footprint ? { id, ran: namesByFile(footprint.ran), unsure: namesByFile(footprint.unsure) } : [];
  });
  if (known.length === 0) return [];
  // A family that the change affects may run anything, until it has been recorded with the change.
  const isOpen = [...affected.families, ...affected.uncertain].some(
    ({ id }) =>
      !current.has(id) &&
      map.families.some((family) => family.id === id && family.recipes.some(({ blocked }) => !blocked)),
  );

  const found: ChangedFunction[] = [];
  for (const file of paths.filter((path) => isServers(path) || known.some(({ ran }) => ran.has(path)))) {
    const change = await codeChange(base, workspace, file);
    const changed = change?.after.differingFrom(change.before).filter((one) => !isTopLevel(one)) ?? [];
    const runners = (name: string): string[] => known.filter(({ ran }) => ran.get(file)?.has(name)).map(({ id }) => id);
    for (const { name, line, parent = 0 } of changed) {
      const outer = changed.find((one) => one === change?.after.functions[parent]);
      const certain = !isOpen && !known.some(({ unsure }) => unsure.get(file)?.has(name));
      found.push({
        file,
        line,
        name,
        families: runners(name),
        certain,
        nested: outer !== undefined && runners(outer.name).length === 0,
      });
    }
  }
  return found;
}
