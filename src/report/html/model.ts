import type { RecipeIdentity } from '../../replay/identity.js';
import type { FamilyError, HistoryEntry, StandingResult, Status } from '../../replay/results.js';
import type { Route } from '../../routes/route.js';
import type { Place } from '../../support/position.js';

/** `unrun` is a recipe that no replay has judged yet. */
export type Standing = Exclude<Status, 'skipped'> | 'unrun';

/** The worst first. */
export const STANDINGS: readonly Standing[] = ['fail', 'xpass', 'xfail', 'blocked', 'unrun', 'pass'];

export interface EvidenceFile {
  path: string;
  /** Absent where the file is gone, or the page has no room for it. */
  text?: string;
}

export interface ReportRecipe extends RecipeIdentity {
  standing: Standing;
  knownBug?: { issue?: string };
  /** Why the map says that it is blocked. */
  blocked?: string;
  result?: StandingResult;
  evidence: EvidenceFile[];
}

export interface ReportFamily {
  id: string;
  title: string;
  recipes: ReportRecipe[];
}

export interface ReportRoute extends Route, Place {
  owners: string[];
  excluded: boolean;
  deprecated: boolean;
  driven: boolean;
  proven: boolean;
}

/** All that the page shows. */
export interface ReportData {
  project: string;
  mapFolder: string;
  commit?: string;
  /** An issue's number completes it. */
  issuesUrl?: string;
  subFeatures: number;
  families: ReportFamily[];
  /** Absent where there is no server to read. */
  routes?: ReportRoute[];
  /** Servers that would not start in the latest run. */
  errors: FamilyError[];
  /** Oldest first. */
  history: HistoryEntry[];
}

export function needsAttention({ standing }: ReportRecipe): boolean {
  return standing === 'fail' || standing === 'xpass';
}
