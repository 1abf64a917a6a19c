import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { folder } from '../support/repository.js';

/** Logs each request, prints `7`, and fails for the path /fails. */
const HARNESS = `#!/bin/bash
if [ "$1" = --run ]; then shift 2; fi
case $1 in
  api) echo "$2 \${3%%\\?*}" >> "$FEATUREMAP_TMP/calls" ;;
  ws) [ "$2" = read ] || echo "WS $3" >> "$FEATUREMAP_TMP/calls" ;;
esac
if [[ " $* " = *" --stdin "* ]]; then cat > /dev/null; fi
echo 7
[ "$3" != /fails ]
`;

/** Runs a script as a replay does, with a `ctl` that talks to no server. */
export function runInBash(code: string, env: Record<string, string> = {}) {
  const { root, read } = folder({ ctl: HARNESS, 'recipe.sh': `${code}\n` });
  chmodSync(join(root, 'ctl'), 0o755);
  const { status, stderr } = spawnSync('bash', ['-e', '-o', 'pipefail', 'recipe.sh'], {
    cwd: root,
    env: { PATH: `${root}:${process.env.PATH}`, HOME: root, FEATUREMAP_TMP: root, ...env },
    encoding: 'utf8',
    timeout: 20_000,
  });
  return { status, stderr, calls: existsSync(join(root, 'calls')) ? read('calls').trimEnd().split('\n') : [] };
}
