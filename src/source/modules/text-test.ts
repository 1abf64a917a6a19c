import type { Workspace } from '../../workspace/workspace.js';
import { readSource } from '../../repo/tree.js';
import { getOrCreate } from '../../support/collections.js';
import { UsageError } from '../../support/errors.js';

const MAX_REMEMBERED = 20_000;

/** Whether files match any of some patterns. All answers share one cache entry: one each would cost as much as the files. */
export class TextTest {
  /** By file, for those that were asked about. */
  readonly answers = new Map<string, boolean>();
  private readonly key: unknown[];
  private readonly known: Record<string, boolean>;
  private readonly fresh = new Map<string, boolean>();

  constructor(
    private readonly workspace: Pick<Workspace, 'tree' | 'cache'>,
    private readonly patterns: readonly RegExp[],
  ) {
    this.key = ['text test', ...patterns.map(String)];
    this.known = workspace.cache.get<Record<string, boolean>>(this.key) ?? {};
  }

  /** A file that is too large to read matches nothing. */
  matches(file: string): boolean {
    return getOrCreate(this.answers, file, () => this.test(file));
  }

  private test(file: string): boolean {
    const hash = this.workspace.tree.hash(file) ?? '';
    const answer = this.known[hash] ?? this.fresh.get(hash);
    if (answer !== undefined) return answer;
    let text = '';
    try {
      text = readSource(this.workspace.tree, file) ?? '';
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
    }
    const found = this.patterns.some((pattern) => pattern.test(text));
    this.fresh.set(hash, found);
    return found;
  }

  save(): void {
    if (this.fresh.size === 0) return;
    const answers = [...Object.entries(this.known).slice(-MAX_REMEMBERED), ...this.fresh];
    this.workspace.cache.set(this.key, Object.fromEntries(answers));
  }
}
