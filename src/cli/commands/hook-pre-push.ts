import { text } from 'node:stream/consumers';
import { findMap } from '../../map/load.js';
import { findMapBase } from '../../map/base.js';
import { requireGit } from '../../workspace/workspace.js';
import { readPush } from '../../review/hook/push.js';
import { open } from '../open.js';
import { note } from '../output.js';
import type { HookFlags } from './hook.js';
import { run } from './run.js';

/** Replays the families that the pushed commits affect. */
export async function runPrePush({ C, config, map, entry }: HookFlags): Promise<void> {
  const selection = { C, config, map, entry };
  const workspace = await open(selection);
  const { head, others } = readPush(
    requireGit(workspace, 'a hook'),
    process.stdin.isTTY ? '' : await text(process.stdin),
  );
  if ((await findMap(workspace))?.style !== 'executable') return;
  if (others.length > 0)
    note(`featuremap: not replayed, since only the checked-out commit can be: ${others.join(', ')}`);
  if (!head) return;
  const base = head.base ?? (await findMapBase(workspace))?.commit;
  // With nothing to measure from, everything in the push is new.
  await run([], { ...selection, format: 'text', ...(base === undefined ? {} : { affected: true, base }) });
}
