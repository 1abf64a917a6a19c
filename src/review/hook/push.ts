import type { Git } from '../../repo/git.js';

export interface Push {
  /** Absent when the checked-out commit is not being pushed. Without `base`, the remote does not have the branch yet. */
  head?: { base?: string };
  /** Refs at other commits. A replay runs the files on disk, so it cannot speak for them. */
  others: string[];
}

/** Reads what git hands a pre-push hook: lines of `LOCAL-REF LOCAL-ID REMOTE-REF REMOTE-ID`. */
export function readPush(git: Git, input: string): Push {
  const head = git.tryCommit('HEAD');
  const push: Push = { others: [] };
  for (const line of input.split('\n')) {
    const [ref = '', local, , remote] = line.split(' ');
    if (local === undefined || remote === undefined || /^0+$/.test(local)) continue;
    if (git.tryCommit(local) === head) push.head = { base: push.head?.base ?? git.tryCommit(remote) };
    else push.others.push(ref);
  }
  return push;
}
