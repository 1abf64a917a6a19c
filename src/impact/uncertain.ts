import type { Family } from '../map/model.js';
import type { Workspace } from '../workspace/workspace.js';
import { loadProgram } from '../recipes/load.js';
import { uniqueBy } from '../support/collections.js';

/** A family that no known call ties to the change, but whose recipes make calls that we cannot see. */
export interface UncertainFamily {
  id: string;
  title: string;
  /** The first use of each client program or undescribed verb, and the config key that would list its routes. */
  causes: { kind: 'program' | 'verb'; name: string; file: string; line: number; config: string }[];
}

export async function findUncertain(workspace: Workspace, families: readonly Family[]): Promise<UncertainFamily[]> {
  const found: UncertainFamily[] = [];
  for (const family of families.filter(({ style }) => style === 'executable')) {
    const { preconditions, recipes } = await loadProgram(workspace, family);
    const runnable = recipes.filter((_, index) => !family.recipes[index]?.blocked);
    const calls = runnable.length === 0 ? [] : [preconditions, ...runnable].flatMap(({ opaqueCalls }) => opaqueCalls);
    const causes = uniqueBy(calls, ({ kind, name }) => `${kind} ${name}`).map(({ kind, name, span }) => ({
      kind,
      name,
      file: family.file,
      line: span.line,
      config:
        kind === 'verb' ? `recipes.verbs.${JSON.stringify(name)}.drives` : `recipes.clients.${JSON.stringify(name)}`,
    }));
    if (causes.length > 0) found.push({ id: family.id, title: family.title, causes });
  }
  return found;
}
