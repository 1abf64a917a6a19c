import { mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Config } from '../config/schema.js';
import type { Family } from '../map/model.js';
import type { FamilyProgram } from '../recipes/model.js';
import { claimFolder } from '../runtime/claims.js';
import { withoutGitVariables } from '../runtime/environment.js';
import { removeFolder } from '../runtime/lifecycle.js';
import type { Backing } from './backing.js';
import type { RecipeResult } from './results.js';
import type { Validation } from './validation.js';

/** What a run tells its caller while it goes. All text is redacted. */
export type RunEvent =
  | { kind: 'planned'; recipes: number }
  | { kind: 'started'; family: string; label: string }
  | { kind: 'ended'; result: RecipeResult; transcript: string }
  | { kind: 'left'; family: string }
  | { kind: 'note'; text: string };

/** What to replay of one family. */
export interface FamilyPlan {
  family: Family;
  program: FamilyProgram;
  /** In file order. */
  steps: Step[];
}

export interface Step {
  /** Among the family's recipes. */
  index: number;
  /** Only there because a selected recipe needs it. */
  dependency: boolean;
  /** Why it cannot run. */
  blocked?: string;
}

export function isRunnable({ steps }: FamilyPlan): boolean {
  return steps.some(({ blocked }) => blocked === undefined);
}

/** Where and how families are replayed. */
export interface ReplayContext {
  /** The repository, which holds the evidence. */
  root: string;
  /** Where servers and recipes run: the repository, or a temporary checkout. */
  cwd: string;
  config: Config;
  /** The build and the services, from `withBacking`. */
  backing?: Backing;
  /** Under `--record`: the folder for a family's logs. */
  recordingOf?: (family: Family) => string;
  /** With `--validate`. */
  validation?: Validation;
  /** From `--var`. */
  variables: Record<string, string>;
  timeoutSeconds: number;
  keepGoing: boolean;
  debug: boolean;
  /** The options that a command must repeat to replay a recipe in the same way. */
  replayFlags: string[];
  signal: AbortSignal;
  /** The served route that a request reaches. */
  routeOf(method: string, path: string): string | undefined;
  report(event: RunEvent): void;
}

/** The user's environment and `--var`, less what git exports to its hooks. */
export function userEnvironment(variables: Record<string, string>): NodeJS.ProcessEnv {
  return { ...withoutGitVariables(process.env), ...variables };
}

/** Lends a private folder. If we are killed, the next run removes it: of this `project`, where one is named. */
export async function withScratch<T>(work: (folder: string) => Promise<T>, project?: string): Promise<T> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'featuremap-replay-')));
  try {
    claimFolder(folder, project);
    return await work(folder);
  } finally {
    removeFolder(folder);
  }
}
