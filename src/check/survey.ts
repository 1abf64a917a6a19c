import { builtinRules } from '../../rules/index.js';
import { readSuppressions, type Suppression } from '../lint/read-suppressions.js';
import { runRules, type RuleFailure, type RuleRun } from '../lint/run-rules.js';
import type { RuleHead } from '../lint/severity.js';
import { demandsOwners } from '../map/claims.js';
import { loadMap } from '../map/load.js';
import type { FeatureMap } from '../map/model.js';
import { loadRoutes } from '../source/load-routes.js';
import { UsageError, badInput } from '../support/errors.js';
import type { Workspace } from '../workspace/workspace.js';

// Importing this file loads every rule, so only a cache miss does.

export interface Totals {
  families: number;
  recipes: number;
  /** Absent when the server could not be read. */
  routes?: number;
}

/** All that `check` needs to know of one version, as plain JSON. */
export interface Survey extends RuleRun {
  rules: RuleHead[];
  suppressions: Suppression[];
  totals: Totals;
  /** Why there is no route table. A map that claims no routes can do without one. */
  noServer?: Omit<RuleFailure, 'rule'> & { tolerated: boolean };
  notes: string[];
}

export async function survey(workspace: Workspace): Promise<Survey> {
  const map = await loadMap(workspace);
  const table = await loadRoutes(workspace).catch(badInput);
  const served = table instanceof UsageError ? undefined : table;
  const tolerated = !demandsOwners(map) && workspace.config.entry === undefined;
  const rules = builtinRules.filter((rule) => !rule.needsBase);
  return {
    ...(await runRules(workspace, rules)),
    rules: builtinRules.map(({ name, defaultSeverity, needsBase }) => ({ name, defaultSeverity, needsBase })),
    suppressions: readSuppressions(map),
    totals: {
      families: map.families.length,
      recipes: map.families.reduce((sum, family) => sum + family.recipes.length, 0),
      routes: served?.routes.length,
    },
    noServer:
      table instanceof UsageError
        ? { message: table.message, help: table.help, identity: table.identity, tolerated }
        : undefined,
    notes: served ? ownershipNotes(map) : [],
  };
}

function ownershipNotes(map: FeatureMap): string[] {
  if (!map.declaresRoutes) return ['no family has a `Routes:` line, so route ownership was not checked'];
  const without = map.families.filter(({ declaresRoutes }) => !declaresRoutes).length;
  if (without === 0 || demandsOwners(map)) return [];
  const share = `${without} of ${map.families.length} families`;
  return [`\`Routes:\` is still to be added to ${share}, so routes with no owner are not reported`];
}

export function compareWithBase(workspace: Workspace, base: Workspace): Promise<RuleRun> {
  const rules = builtinRules.filter((rule) => rule.needsBase);
  return runRules(workspace, rules, base);
}
