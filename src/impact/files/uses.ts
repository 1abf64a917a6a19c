import type { Sym } from '../graph/symbols.js';

/** What makes a file count: code of the server, a family's recipes, or something that every replay goes through. */
export type Holder = { symbol: Sym } | { family: string } | { everyone: string };

export interface Use {
  holder: Holder;
  /** The files and scripts between the used file and its holder, nearest first. */
  via: string[];
  /** The holder may mean this file, and its name says too little to rule out that something else does. */
  isLoose?: boolean;
}

export function through(step: string, use: Use): Use {
  return { ...use, via: [step, ...use.via] };
}
