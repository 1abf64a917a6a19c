import type { Mismatch } from '../grammar/operators.js';
import { cut } from '../verbs/outcome.js';
import type { BugMarker } from '../recipes/model.js';
import type { LostFailure } from './lost-failures.js';
import { lastJsonIn, refute } from './predicate.js';
import type { Failure, Status } from './results.js';
import type { ScriptResult } from './script.js';
import type { ServerAccount } from './server-watch.js';
import type { Exchange } from '../runtime/exchanges.js';

const COMMAND_NOT_FOUND = 127;
const MAX_OPERAND_CHARS = 500;
const ON_PURPOSE = 'a recipe that ends the server on purpose closes with `featuremap stop` or `featuremap restart`';

/** What was seen of one script. */
export interface ObservedScript extends ScriptResult {
  /** The last call of a verb before the script ended. */
  lastExchange?: Exchange;
  /** A call that failed where bash took no notice. */
  lost?: LostFailure;
  server: Omit<ServerAccount, 'log'>;
  timeoutSeconds: number;
}

export interface ScriptVerdict {
  status: Extract<Status, 'pass' | 'fail' | 'xfail' | 'xpass'>;
  reason?: string;
  problem?: Pick<Failure, 'message' | 'expected' | 'actual'>;
}

/** `markers` is absent unless the recipe is a known bug. */
export function judge(seen: ObservedScript, markers?: readonly BugMarker[]): ScriptVerdict {
  const { exitCode, lines, unfinished, lost, server } = seen;
  if (exitCode === 0) {
    if (unfinished !== undefined) return { status: 'fail', problem: { message: unfinished } };
    if (lost) return judgeLost(seen, lost, markers);
    if (server.hasDied) return { status: 'fail', problem: { message: deathOf(server) }, reason: ON_PURPOSE };
    return markers ? { status: 'xpass', reason: adviceToDrop(markers) } : { status: 'pass' };
  }
  const problem = problemOf(seen);
  if (!markers || exitCode === null) return { status: 'fail', problem };

  const hit = markers.filter(({ firstLine, lastLine }) => lines.some((line) => line >= firstLine && line <= lastLine));
  if (hit.length === 0) return { status: 'fail', problem, reason: 'it failed at a command with no `# bug` marker' };
  const call = failedCall(seen);
  const notFound = exitCode === COMMAND_NOT_FOUND && !hit.some(({ predicate }) => predicate?.startsWith('exit'));
  if (notFound || (call && couldNotTry(call, seen)))
    return { status: 'fail', problem, reason: 'the marked command could not be tried' };

  const printed = seen.lastCall === undefined ? seen.lastExchange?.output : lastJsonIn(seen.lastCall);
  const objections = hit.map(({ predicate }) => (predicate ? refute(predicate, exitCode, printed) : undefined));
  const [objection] = objections;
  if (!objection || objections.includes(undefined)) return { status: 'xfail', problem };
  const { check, expected, actual } = objection;
  return {
    status: 'fail',
    problem,
    reason: `this is not the known bug (${check}: expected ${expected}, got ${actual})`,
  };
}

/** As if the script had ended on the call whose failure was lost. */
function judgeLost(
  seen: ObservedScript,
  { call, line, reason }: LostFailure,
  markers?: readonly BugMarker[],
): ScriptVerdict {
  const ended = { ...seen, exitCode: call.exitCode, lines: [line], lastExchange: call, firstStep: 0 };
  const verdict = judge(ended, markers);
  return verdict.status === 'fail' ? { ...verdict, reason } : verdict;
}

function deathOf({ wasDown }: ObservedScript['server']): string {
  return `the server ${wasDown ? 'had ended before' : 'ended during'} this recipe`;
}

function adviceToDrop(markers: readonly BugMarker[]): string {
  const lines = markers.map(({ span }) => span.line);
  const comments =
    lines.length > 0 ? `, and \`# bug\` from line${lines.length > 1 ? 's' : ''} ${lines.join(', ')}` : '';
  return `the bug seems fixed: drop "known bug" from the label${comments}`;
}

/** The last verb call, where the script ended on it. */
export function failedCall({ lastExchange, exitCode, firstStep }: ObservedScript): Exchange | undefined {
  return lastExchange?.exitCode === exitCode && (lastExchange.step ?? firstStep) >= firstStep
    ? lastExchange
    : undefined;
}

/** Wrong arguments, a failed login, or a server that would not start or was gone already, are never the bug that a recipe describes. */
function couldNotTry({ exitCode, args, notMade }: Exchange, { server }: ObservedScript): boolean {
  return (
    exitCode === 2 ||
    notMade === true ||
    (exitCode === 3 && (args[0] === 'launch' || args[0] === 'restart' || (server.wasDown && server.isDown)))
  );
}

function problemOf(seen: ObservedScript): ScriptVerdict['problem'] {
  if (seen.exitCode === null) return { message: `timed out after ${seen.timeoutSeconds} s` };
  const mismatches = (failedCall(seen)?.failures ?? []).map((one) =>
    one.check === '.' ? { ...one, check: 'body' } : one,
  );
  if (mismatches.length === 0) return problemOfCommand(seen);
  const side = (name: keyof Mismatch): string => mismatches.map((one) => `${one.check} ${one[name]}`).join('; ');
  const checks = mismatches.map(({ check }) => check).join(', ');
  return { message: `a check failed: ${checks}`, expected: side('expected'), actual: side('actual') };
}

function problemOfCommand({ exitCode, falseTest, server }: ObservedScript): ScriptVerdict['problem'] {
  if (falseTest?.operands.length) {
    const actual = falseTest.operands.map((operand) => cut(operand, MAX_OPERAND_CHARS)).join('; ');
    return { message: 'a test is false', expected: falseTest.command, actual };
  }
  const gone = server.isDown ? `, and the server ${server.wasDown ? 'had ended before this recipe' : 'has ended'}` : '';
  return { message: `the command exited with ${exitCode}${gone}`, expected: 'exit 0', actual: `exit ${exitCode}` };
}
