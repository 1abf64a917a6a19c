// Bash ignores `-e` inside a function that stands before `&&`, and `bash -c` starts without it. The linter knows those
// places, and each verb records where it was called. Together they show a check that failed with nobody looking.
import type { ShellBlock } from '../map/model.js';
import type { DeadCheck, Script } from '../recipes/model.js';
import type { Exchange } from '../runtime/exchanges.js';
import type { Span } from '../support/position.js';
import { mayHaveMade } from './written-call.js';

const HOW_LOST: Partial<Record<DeadCheck['loss'], string>> = {
  condition: 'bash went on, since it ignores `-e` in all that runs as a condition or before `&&` or `||`',
  shell: 'the inner shell went on, since it runs without `-e`',
};

export interface LostFailure {
  call: Exchange;
  line: number;
  reason: string;
}

export async function findLostFailure(
  script: Script,
  blocks: readonly ShellBlock[],
  exchanges: readonly Exchange[],
): Promise<LostFailure | undefined> {
  if (!script.deadChecks?.some(({ loss }) => HOW_LOST[loss])) return undefined;
  const { commandAround } = await import('../recipes/statements.js');
  const calls = exchanges.filter(({ login }) => login === undefined);
  const deadCheckOf = (call: Exchange): DeadCheck | undefined => {
    if (call.exitCode === 0 || call.line === undefined) return undefined;
    // Bash names any one of a command's lines.
    const { first, last } = commandAround(blocks, call.line);
    return script.deadChecks?.find(
      (check) =>
        HOW_LOST[check.loss] && check.span.line >= first && check.span.line <= last && isCallOf(check, call, script),
    );
  };
  const lastTries = new Map(calls.map((call) => [JSON.stringify([call.line, call.args]), call]));

  // A call that is tried until it holds counts as its last try.
  for (const call of lastTries.values()) {
    const check = deadCheckOf(call);
    if (!check) continue;
    // Where the next call failed in plain sight, the condition as a whole was false, and the recipe expected that.
    const next = calls.slice(calls.indexOf(call) + 1).find((later) => !deadCheckOf(later));
    if (check.loss === 'condition' && next && next.exitCode !== 0) continue;
    return { call, line: check.span.line, reason: HOW_LOST[check.loss] ?? '' };
  }
  return undefined;
}

/** One line may hold several calls. */
function isCallOf({ name, span }: DeadCheck, { args, answered }: Exchange, { calls }: Script): boolean {
  if (!name.split(' ').includes(args[0] ?? '')) return false;
  const alike = calls.filter((call) => answered && mayHaveMade(call, answered));
  return alike.length === 0 || alike.some((call) => overlap(call.span, span));
}

function overlap(a: Span, b: Span): boolean {
  const endsBefore = (one: Span, other: Span): boolean =>
    one.endLine < other.line || (one.endLine === other.line && one.endColumn <= other.column);
  return !endsBefore(a, b) && !endsBefore(b, a);
}
