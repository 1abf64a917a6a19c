import { fingerprint } from '../support/hash.js';
import type { Tree } from './tree.js';

const QUESTIONS = {
  has: (tree: Tree, path: string) => tree.has(path),
  hasFolder: (tree: Tree, path: string) => tree.hasFolder(path),
  list: (tree: Tree, path: string) => fingerprint(tree.list(path).join('\0')),
  layout: (tree: Tree) => tree.layout(),
  hash: (tree: Tree, path: string) => tree.hash(path) ?? false,
};

/** Something that a computation asked of a tree, and the answer. */
export type Observation = [question: keyof typeof QUESTIONS, path: string, answer: string | boolean];

/** A file that is still there, with other content. */
export interface FileEdit {
  path: string;
  earlierHash: string;
}

/** What a computation that observed these would find changed in `tree`. Undefined when files came or went, or past `limit`. */
export function editsSince(observations: readonly Observation[], tree: Tree, limit: number): FileEdit[] | undefined {
  const edits: FileEdit[] = [];
  for (const [question, path, earlier] of observations) {
    const answer = QUESTIONS[question](tree, path);
    if (answer === earlier) continue;
    if (question !== 'hash' || typeof earlier !== 'string' || answer === false) return undefined;
    if (edits.length === limit) return undefined;
    edits.push({ path, earlierHash: earlier });
  }
  return edits;
}

/** The same questions, with the answers of `tree`. */
export function observeAgain(observations: readonly Observation[], tree: Tree): Observation[] {
  return observations.map(([question, path]) => [question, path, QUESTIONS[question](tree, path)]);
}

/** Notes every file that is read or looked for, so that a result can be cached by exactly its inputs. */
export class RecordingTree implements Tree {
  private readonly seen = new Map<string, Observation>();
  /** Once all paths have been looked at, no question about one of them adds anything. */
  private sawLayout = false;

  constructor(private readonly inner: Tree) {}

  get kind(): Tree['kind'] {
    return this.inner.kind;
  }

  get commit(): string | undefined {
    return this.inner.commit;
  }

  get absentSubmodules(): Tree['absentSubmodules'] {
    return this.inner.absentSubmodules;
  }

  get observations(): Observation[] {
    const all = [...this.seen.values()];
    return this.sawLayout ? all.filter(([question]) => question === 'hash' || question === 'layout') : all;
  }

  hasRead(path: string): boolean {
    return this.seen.has(`hash ${path}`);
  }

  has(path: string): boolean {
    return this.sawLayout ? this.inner.has(path) : this.note('has', path) === true;
  }

  hasFolder(folder: string): boolean {
    return this.sawLayout ? this.inner.hasFolder(folder) : this.note('hasFolder', folder) === true;
  }

  list(folder = ''): readonly string[] {
    if (folder === '') this.layout();
    else if (!this.sawLayout) this.note('list', folder);
    return this.inner.list(folder);
  }

  layout(): string {
    this.sawLayout = true;
    return this.note('layout', '') as string;
  }

  hash(path: string): string | undefined {
    const answer = this.note('hash', path);
    return typeof answer === 'string' ? answer : undefined;
  }

  bytes(path: string): Uint8Array | undefined {
    this.note('hash', path);
    return this.inner.bytes(path);
  }

  private note(question: Observation[0], path: string): Observation[2] {
    const key = `${question} ${path}`;
    let observation = this.seen.get(key);
    if (!observation) this.seen.set(key, (observation = [question, path, QUESTIONS[question](this.inner, path)]));
    return observation[2];
  }
}
