import type { Currency } from '../../replay/currency.js';
import type { RecipeIdentity } from '../../replay/identity.js';
import type { FamilyError, HistoryEntry, StandingResult } from '../../replay/results.js';
import type { Standing } from '../../replay/standing.js';
import type { Unproven } from '../../review/unproven.js';
import type { Route } from '../../routes/route.js';
import type { Place } from '../../support/position.js';

export interface EvidenceFile {
  path: string;
  /** Absent where the file is gone, or the page has no room for it. */
  text?: string;
  /** A screenshot, as a `data:` address. */
  image?: string;
}

export interface ReportRecipe extends RecipeIdentity, Currency {
  standing: Standing;
  knownBug?: { issue?: string };
  /** Why the map says that it is blocked. */
  blocked?: string;
  /** The last verdict on it. */
  result?: StandingResult;
  /** Its text has changed since that verdict. */
  edited?: boolean;
  /** A later run that skipped it, or found it blocked. */
  unreplayed?: StandingResult;
  /** Where the command that failed stands today. */
  failureLine?: number;
  /** The routes that its text calls or that answered it. */
  routes: string[];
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
  /** The recipes that call it, those that prove it first. */
  callers: { recipe: RecipeIdentity; proves: boolean }[];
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
  /** Registrations whose routes could not be worked out, and so are not counted. */
  unresolved: Place[];
  /** The changed code that nothing proves, and the name of its base. Absent where there is no base. */
  unproven?: Unproven & { since: string };
  /** Of the families that have had no clean run since. */
  errors: FamilyError[];
  /** Oldest first. */
  history: HistoryEntry[];
}

export function needsAttention({ standing }: ReportRecipe): boolean {
  return standing === 'fail' || standing === 'xpass';
}
