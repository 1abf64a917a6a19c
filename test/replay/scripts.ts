// Seeded shell scripts, and how plain bash and the runner end them.
import { spawnSync } from 'node:child_process';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { runScript } from '../../src/replay/script.js';

const simple = fc.oneof(
  { weight: 5, arbitrary: fc.constantFrom('true', 'echo a', 'V=1', 'test a = a', 'false || true', '! false') },
  {
    weight: 2,
    arbitrary: fc.constantFrom(
      ...['false', '[[ a = b ]]', '(( 0 ))', 'false | cat', 'false && true', '! true', 'sh -c "exit 7"', 'no-such-program'],
      ...[': "${UNSET:?}"', 'set +e', 'set -e', 'set -u', 'exit', 'exit 0', 'exit 4', 'builtin exit 0', 'exec 3>/dev/null'],
    ),
  },
  {
    weight: 2,
    arbitrary: fc
      .tuple(
        fc.constantFrom('echo t', 'rm -f x; exit', 'exit 0', 'exit $?', 'exit 5', 'false', 'false; exit', '-', ''),
        fc.constantFrom('EXIT', 'EXIT', 'ERR', 'EXIT ERR', 'RETURN'),
      )
      .map(([action, events]) => `trap '${action}' ${events}`),
  },
);

const WRAPPERS: ((body: string, name: string) => string)[] = [
  (body) => `(\n${body}\n)`,
  (body) => `{\n${body}\n}`,
  (body) => `V=$(\n${body}\n)`,
  (body) => `{\n${body}\n} | cat`,
  (body) => `if\n${body}\nthen true; fi`,
  (body) => `for N in 1 2; do\n${body}\ndone`,
  (body, name) => `${name}() {\n${body}\n}\n${name}`,
  (body, name) => `${name}() {\n${body}\n}\n${name} || true`,
  (body, name) => `${name}() {\n${body}\n}\n${name} && true`,
];

function block(depth: number): fc.Arbitrary<string> {
  const nested = () => fc.tuple(fc.constantFrom(...WRAPPERS), block(depth - 1)).map(([wrap, body]) => wrap(body, `f${depth}`));
  const command = depth === 0 ? simple : fc.oneof({ weight: 2, arbitrary: simple }, nested());
  return fc.array(command, { minLength: 1, maxLength: 4 }).map((commands) => commands.join('\n'));
}

export const sampleScripts = (seed: number, numRuns: number) => fc.sample(block(2), { seed, numRuns });

export function withPlainBash(code: string, folder: string) {
  const [file, end] = [join(folder, 'plain.sh'), join(folder, 'end')];
  rmSync(end, { force: true });
  // The mark keeps the last status, and is written by no command that a trap could react to.
  writeFileSync(file, `${code}\nbuiltin exit $? >${end}\n`);
  const { status, stdout } = spawnSync('bash', ['-e', '-o', 'pipefail', file], { cwd: folder, encoding: 'utf8' });
  return { status, stdout, reachedEnd: existsSync(end) };
}

export async function withRunner(code: string, folder: string) {
  rmSync(join(folder, 'variables.sh'), { force: true });
  const options = { name: 'map.md', cwd: folder, folder, env: process.env, timeoutSeconds: 60, journal: join(folder, 'journal') };
  const ended = await runScript([{ code, line: 2, indent: 0 }], options);
  return { ...ended, passes: ended.exitCode === 0 && ended.unfinished === undefined };
}

/** How the runner is wrong about a script, if it is. */
export async function disagreementOn(code: string, folder: string) {
  const [plain, ours] = [withPlainBash(code, folder), await withRunner(code, folder)];
  if (ours.passes && plain.status !== 0) return 'a pass where bash fails';
  if (!ours.passes && plain.status === 0 && plain.reachedEnd && !/exit 0' .*EXIT/.test(code)) return 'a failure where bash passes';
  // Only the script's own `exit` may end it early.
  if (ours.passes && !plain.reachedEnd && !/^(builtin )?exit( 0)?$/m.test(code)) return 'a pass before the end';
  if (plain.status !== 0 && ours.exitCode !== plain.status) return `exit ${ours.exitCode}, and not ${plain.status}`;
  return undefined;
}
