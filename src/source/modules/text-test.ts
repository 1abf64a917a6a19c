import type { Workspace } from '../../workspace/workspace.js';
import { readSource } from '../../repo/tree.js';
import { getOrCreate } from '../../support/collections.js';
import { UsageError } from '../../support/errors.js';

const MAX_REMEMBERED = 20_000;

type Source = Pick<Workspace, 'tree' | 'cache'>;

/** Something small that is read off files' text. All answers share one cache entry: one each would cost as much as the files. */
export class TextScan<Answer> {
  /** By file, for those that were asked about. */
  readonly answers = new Map<string, Answer>();
  private known?: Record<string, Answer>;
  private readonly fresh = new Map<string, Answer>();

  constructor(
    private readonly workspace: Source,
    private readonly key: unknown[],
    private readonly scan: (text: string) => Answer,
  ) {}

  /** A file that is too large to read counts as empty. */
  of(file: string): Answer {
    return getOrCreate(this.answers, file, () => {
      const hash = this.workspace.tree.hash(file) ?? '';
      this.known ??= this.workspace.cache.get<Record<string, Answer>>(this.key) ?? {};
      return this.known[hash] ?? getOrCreate(this.fresh, hash, () => this.scan(this.textOf(file)));
    });
  }

  save(): void {
    if (this.fresh.size === 0) return;
    const answers = [...Object.entries(this.known ?? {}).slice(-MAX_REMEMBERED), ...this.fresh];
    this.workspace.cache.set(this.key, Object.fromEntries(answers));
  }

  private textOf(file: string): string {
    try {
      return readSource(this.workspace.tree, file) ?? '';
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      return '';
    }
  }
}

/** Whether files match any of some patterns. */
export class TextTest extends TextScan<boolean> {
  constructor(workspace: Source, patterns: readonly RegExp[]) {
    super(workspace, ['text test', ...patterns.map(String)], (text) => patterns.some((pattern) => pattern.test(text)));
  }

  matches(file: string): boolean {
    return this.of(file);
  }
}
