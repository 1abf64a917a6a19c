import { languageOf } from '../source/languages/index.js';
import { encloses } from '../source/symbols/model.js';
import type { Lines, ModuleSummary } from '../source/syntax/summary.js';
import { findAll, walk } from '../source/syntax/walk.js';
import { getOrCreate, isRecord } from '../support/collections.js';
import type { Workspace } from '../workspace/workspace.js';
import { functionsOf, shellOf, summaryOf, TOP_LEVEL, type SourceFunction } from './functions.js';

/** One version of a changed source file. */
export class CodeVersion {
  private readonly hashes: Map<string, string>;
  private counts?: Map<string, number>;

  constructor(
    readonly summary: ModuleSummary,
    readonly functions: readonly SourceFunction[],
  ) {
    this.hashes = new Map(functions.map(({ name, hash }) => [name, hash]));
  }

  /** Those of its functions that `other` lacks or has with other code, the top level among them. */
  differingFrom(other: CodeVersion): SourceFunction[] {
    return this.functions.filter(({ name, hash }) => other.hashes.get(name) !== hash);
  }

  has(name: string): boolean {
    return this.hashes.has(name);
  }

  /** The outermost statements, members, calls and functions that lie wholly on these lines. */
  partsWithin(lines: Lines): object[] {
    const parts: object[] = [];
    walk(this.summary.body, (node) => {
      const isPart = hasLines(node) && encloses(lines, node);
      if (isPart) parts.push(node);
      return !isPart;
    });
    return parts;
  }

  /** How many parts of the file look so, the bodies of their functions aside. */
  countOf(shell: string): number {
    if (!this.counts) {
      const counts = (this.counts = new Map<string, number>());
      walk(this.summary.body, (node) => {
        const own = hasLines(node) && shellOf(node);
        if (own) counts.set(own, (counts.get(own) ?? 0) + 1);
      });
    }
    return this.counts.get(shell) ?? 0;
  }

  /** What the file imports, exports and takes from modules, one link at a time, each with the names that it involves. */
  links(): Map<string, string[]> {
    const links = new Map<string, string[]>();
    for (const statement of this.summary.body) {
      if (findAll(statement, 'function').length > 0) continue;
      const parts = statement.kind === 'import' ? statement.bindings.map((one) => [statement.from, one]) : [statement];
      for (const part of parts) getOrCreate(links, shellOf(part), () => namesIn(part));
    }
    return links;
  }
}

export interface CodeChange {
  before: CodeVersion;
  after: CodeVersion;
}

const NO_CODE = new CodeVersion({ body: [] }, []);

/** Both versions of a source file, where one that is absent has no code. Undefined where either does not parse. */
export async function codeChange(base: Workspace, head: Workspace, file: string): Promise<CodeChange | undefined> {
  if (!languageOf(file)) return undefined;
  const read = async (workspace: Workspace): Promise<CodeVersion | undefined> => {
    if (!workspace.tree.has(file)) return NO_CODE;
    const [summary, functions] = [await summaryOf(workspace, file), await functionsOf(workspace, file)];
    return summary && functions && new CodeVersion(summary, functions);
  };
  const [before, after] = [await read(base), await read(head)];
  return before && after && { before, after };
}

export function isTopLevel({ name }: SourceFunction): boolean {
  return name === TOP_LEVEL;
}

/** The names of variables, members and bindings in a part of a summary. */
export function namesIn(part: unknown): string[] {
  const names: string[] = [];
  walk(part, ({ name, local, exported }) => {
    names.push(...[name, local, exported].filter((word) => typeof word === 'string'));
  });
  return names;
}

function hasLines(node: unknown): node is Lines {
  return isRecord(node) && typeof node.line === 'number' && typeof node.endLine === 'number';
}
