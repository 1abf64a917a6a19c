import type { Citation } from '../map/citation.js';
import type { Workspace } from '../workspace/workspace.js';

/** One citation to be judged. */
export interface Inquiry {
  citation: Citation;
  /** The family's file. */
  citing: string;
  /** The family's recipes run. */
  scripted: boolean;
  /**
   * The versions that the map described. Reading them takes git's time, so a family whose recipes run gets them only
   * for a citation that `isDead` already, to find its successor.
   */
  earlier: (isDead: boolean) => Promise<readonly Workspace[]>;
}

/** Why a citation is dead. */
export interface Death {
  /** What follows the family's id in the message. */
  fault: string;
  /** What it should probably say. */
  successor?: string;
  help?: string;
}
