// The user's own programs: a client in the foreground, a helper in the background.
import { Background, endingOf, type SpawnOptions } from '../../runtime/background.js';
import { expandAll, recipeEnvironment } from '../../runtime/environment.js';
import { matchingLines } from '../../runtime/log-file.js';
import { keepSecrets } from '../../runtime/redact.js';
import type { VerbCall } from '../call.js';
import { interruptible } from '../interruption.js';
import { compilePattern, jsonOrText } from '../../grammar/operators.js';
import { cut, poll, unless, type VerbOutcome } from '../outcome.js';
import { existing, fresh, readLines } from './named.js';

const EXEC_SECONDS = 300;
const READY_SECONDS = 30;
const MAX_CHARACTERS = 6000;

export async function exec(call: VerbCall): Promise<VerbOutcome> {
  const client = new Background(call.run, 'client', String(process.pid));
  const seconds = call.number('timeout') ?? EXEC_SECONDS;
  const start = performance.now();
  try {
    const options = { ...spawnOptions(call), foreground: true };
    const exitCode = await interruptible((signal) =>
      client.runToExit(call.command, options, seconds, signal).finally(() => client.end()),
    );
    const ms = Math.round(performance.now() - start);
    const [stdout, stderr] = [client.output(), client.output('errors')].map((text) => text.replace(/\r?\n$/, ''));
    const json = jsonOrText(stdout ?? '');
    const expected = call.number('expect-exit') ?? 0;
    return {
      result: { exitCode, ms, stdout, stderr, json: typeof json === 'object' ? json : undefined },
      failures: unless(
        exitCode === expected,
        'exit code',
        String(expected),
        exitCode ?? `a timeout after ${seconds} s`,
      ),
      abridge: (result) => ({
        ...result,
        stdout: cut(result.stdout, MAX_CHARACTERS),
        stderr: cut(result.stderr, MAX_CHARACTERS),
        json: cut(result.json, MAX_CHARACTERS),
      }),
    };
  } finally {
    client.forget();
  }
}

export async function startHelper(call: VerbCall): Promise<VerbOutcome> {
  const [name = ''] = call.words;
  const helper = fresh(call, 'helper', name);
  const child = await helper.start(call.command, spawnOptions(call));
  const ready = call.text('ready');
  if (ready === undefined) return { result: { name, pid: child.pid } };

  const pattern = compilePattern(ready);
  const seconds = call.number('timeout') ?? READY_SECONDS;
  const look = () => ({
    ending: helper.running ? undefined : endingOf(child),
    line: matchingLines(helper.file('output'), pattern).first,
  });
  const { ending, line } = await poll(seconds, look, (seen) => (seen.ending ?? seen.line) !== undefined);
  if (line !== undefined) return { result: { name, pid: child.pid, line } };
  await helper.end();
  throw helper.failure(`the helper ${name} ${ending ?? `ran for ${seconds} s`} without printing ${ready}`);
}

export function readHelper(call: VerbCall): Promise<VerbOutcome> {
  return readLines(call, existing(call, 'helper'));
}

export function stopHelper(call: VerbCall): Promise<VerbOutcome> {
  const helper = existing(call, 'helper');
  return readLines(call, helper).finally(() => helper.end());
}

function spawnOptions(call: VerbCall): SpawnOptions {
  const base = recipeEnvironment(call.run, call.surroundings.env);
  const env = { ...base, ...expandAll(Object.fromEntries(call.pairs('env')), (name) => base[name]) };
  keepSecrets(call.run, env);
  return { cwd: call.surroundings.cwd, env };
}
