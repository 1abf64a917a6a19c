import { openWorkspace, type Workspace } from '../workspace/workspace.js';
import type { StaticOptions } from './define.js';

export function open({ C, rev, staged, config, map, entry, cache }: Omit<StaticOptions, 'format'>): Promise<Workspace> {
  return openWorkspace({ cwd: C, rev, staged, config, map, entry, cache });
}
