import { existsSync, readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Family, Recipe } from '../map/model.js';
import { unique } from '../support/collections.js';
import { writeAtomically } from '../support/files.js';
import { shellQuote } from '../support/text.js';
import { closingOutput } from './closing-output.js';
import type { FamilyPlan, ReplayContext } from './context.js';
import { identify, PRECONDITIONS } from './identity.js';
import { failedCall, judge } from './judge.js';
import type { RecipeResult, Status } from './results.js';
import { codeAt, runScript } from './script.js';
import { exchangeMark, exchangesFile, readExchanges, type Exchange } from '../runtime/exchanges.js';
import { redactorFor } from '../runtime/redact.js';
import { watchServer } from './server-watch.js';
import type { Session } from './session.js';
import { tail } from './shell.js';

/** The key check or the router may have given these, without the route's handler. */
const UNPROVEN_STATUSES = [401, 404, 405];

export interface StepOutcome {
  result: RecipeResult;
  /** The request whose status it failed on. */
  refusal?: Exchange['answered'];
  transcript: string;
}

export function unrunResult(family: Family, index: number, status: Status, reason?: string): RecipeResult {
  const { knownBug } = family.recipes[index] ?? {};
  return {
    ...identify(family, index),
    status,
    verdict: null,
    reason,
    durationMs: 0,
    knownBug,
    routes: [],
    evidence: [],
  };
}

/** Runs one recipe, or the preconditions, and keeps its evidence. */
export async function replayRecipe(
  context: ReplayContext,
  session: Session,
  { family, program }: FamilyPlan,
  index: number,
): Promise<StepOutcome> {
  const recipe: Recipe | undefined = family.recipes[index];
  const blocks = recipe?.blocks ?? family.preconditions;
  const markers = recipe?.knownBug && (program.recipes[index]?.bugMarkers ?? []);
  const timeoutSeconds = recipe?.timeoutSeconds ?? context.timeoutSeconds;
  // Our own verbs keep a record of what they print; another harness is watched.
  const watched = family.harness !== 'featuremap' && markers?.some(({ predicate }) => predicate) && family.harness;

  const findContradiction = await context.validation?.(session.run);
  const serverAccount = watchServer(session.run);
  const [mark, start] = [exchangeMark(session.run), performance.now()];
  const script = await runScript(blocks, {
    name: family.file,
    cwd: context.cwd,
    env: session.environment(),
    folder: session.folder,
    signal: context.signal,
    timeoutSeconds,
    journal: exchangesFile(session.run),
    recorded: watched ? [watched] : [],
  });
  const durationMs = Math.round(performance.now() - start);
  const redactor = redactorFor(session.run);
  const output = redactor.text(script.output);
  const exchanges = readExchanges(session.run, mark);
  const cleanUps = script.journalSize === undefined ? 0 : readExchanges(session.run, script.journalSize).length;
  const lastExchange = exchanges[exchanges.length - cleanUps - 1];
  const server = serverAccount();
  const seen = { ...script, output, falseTest: redactor.json(script.falseTest), timeoutSeconds, lastExchange, server };

  const verdict = judge(seen, markers);
  const contradiction =
    verdict.status === 'pass'
      ? findContradiction?.(program.recipes[index]?.calls ?? program.preconditions.calls)
      : undefined;
  const { status, reason, problem } = contradiction ?? verdict;
  const base = unrunResult(family, index, status, reason);
  const [line = base.line] = contradiction ? [contradiction.line] : seen.lines;
  const replay = ['featuremap', 'run', base.ids[0] ?? family.id, ...context.replayFlags].map(redactor.text);
  const log = problem ? redactor.text(server.log) : '';
  const call = contradiction ? undefined : failedCall(seen);
  const serverAtFault = server.isDown || (call?.answered?.status ?? 0) >= 500;
  const transcript =
    redactor.text(transcriptOf(exchanges, output, context.debug)) + (log && `--- server log ---\n${log}`);
  // What names the recipe and its routes is left alone: a password may be spelt like one of them.
  const result: RecipeResult = {
    ...base,
    reason: redactor.json(base.reason),
    durationMs,
    replay: status === 'xpass' ? replay.map(shellQuote).join(' ') : undefined,
    failure:
      problem &&
      redactor.json({
        ...{ line, command: codeAt(blocks, line), ...problem },
        ...{ exitCode: seen.exitCode, output: closingOutput(output, call), replay: replay.map(shellQuote).join(' ') },
        serverLog: serverAtFault && log ? tail(log) : undefined,
      }),
    routes: routesThatAnswered(context, exchanges),
    evidence: keepEvidence(session, base, index, transcript, redactor.json(exchanges)).map((path) =>
      relative(context.root, path),
    ),
  };
  const failedOnStatus = problem && call?.failures.some(({ check }) => check === 'status');
  return { result, transcript, refusal: failedOnStatus ? call?.answered : undefined };
}

function transcriptOf(exchanges: readonly Exchange[], output: string, inFull: boolean): string {
  const calls = exchanges.map(({ args, exitCode, answered, output: printed }) => {
    const ending = [answered?.status, exitCode !== 0 && `exit ${exitCode}`].filter(Boolean).join(', ');
    const call = `$ featuremap ${args.map(shellQuote).join(' ')}${ending && `  # ${ending}`}\n`;
    return inFull ? `${call}${JSON.stringify(printed)}\n` : call;
  });
  return [calls.join(''), output].filter(Boolean).join('--- output ---\n');
}

function routesThatAnswered(context: ReplayContext, exchanges: readonly Exchange[]): string[] {
  const answers = exchanges.flatMap(({ answered }) => answered ?? []);
  const proofs = answers.filter(({ status }) => !UNPROVEN_STATUSES.includes(status));
  return unique(proofs.flatMap(({ method, path }) => context.routeOf(method, path) ?? [])).sort();
}

/** Writes the transcript and the exchanges, and lists them with what `--save` wrote for the recipe's IDs. */
function keepEvidence(
  { evidence }: Session,
  { ids }: RecipeResult,
  index: number,
  transcript: string,
  exchanges: readonly Exchange[],
): string[] {
  const name = index === PRECONDITIONS ? 'preconditions' : (ids[0] ?? 'recipe').replace(/[^\w.-]/g, '_');
  const stem = join(evidence, `${String(index + 1).padStart(2, '0')}-${name}`);
  const [log, record] = [`${stem}.log`, `${stem}.jsonl`];
  writeAtomically(log, transcript);
  if (exchanges.length > 0) writeAtomically(record, exchanges.map((one) => `${JSON.stringify(one)}\n`).join(''));

  const folders = ids.map((id) => join(evidence, id)).filter((folder) => existsSync(folder));
  const saved = folders.flatMap((folder) => readdirSync(folder).map((file) => join(folder, file)));
  return [log, ...saved, ...(exchanges.length > 0 ? [record] : [])];
}
