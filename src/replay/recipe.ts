import { existsSync, readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Family, Recipe, ShellBlock } from '../map/model.js';
import type { Script } from '../recipes/model.js';
import { blocksOf } from '../recipes/shared.js';
import { unique } from '../support/collections.js';
import { writeAtomically } from '../support/files.js';
import { shellQuote } from '../support/text.js';
import { closingOutput } from './closing-output.js';
import type { FamilyPlan, ReplayContext } from './context.js';
import { identify, PRECONDITIONS, SHARED } from './identity.js';
import { failedCall, judge, type ObservedScript } from './judge.js';
import { findLostFailure } from './lost-failures.js';
import type { Failure, RecipeResult, Status } from './results.js';
import { codeAt, runScript } from './script.js';
import { exchangeMark, exchangesFile, readExchanges, type Exchange } from '../runtime/exchanges.js';
import { redactorFor } from '../runtime/redact.js';
import { watchServer } from './server-watch.js';
import type { Session } from './session.js';
import { tail } from './shell.js';

/** The key check or the router may have given these, without the route's handler. */
const UNPROVEN_STATUSES = [401, 404, 405];
/** Of a longer command, a failure shows only the line that bash names. */
const MAX_COMMAND_LINES = 100;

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

/** One script of a family, and what is known of it before it runs. */
interface Part {
  file: string;
  blocks: readonly ShellBlock[];
  script: Script;
  recipe?: Recipe;
}

function partOf({ family, program }: FamilyPlan, index: number): Part {
  const [{ shared }, recipe] = [program, family.recipes[index]];
  if (shared && index === SHARED) return { file: shared.file, blocks: blocksOf(shared), script: shared.script };
  const script = program.recipes[index] ?? program.preconditions;
  return { file: family.file, blocks: recipe?.blocks ?? family.preconditions, script, recipe };
}

/** Runs one recipe, the preconditions or the shared script, and keeps its evidence. */
export async function replayRecipe(
  context: ReplayContext,
  session: Session,
  plan: FamilyPlan,
  index: number,
): Promise<StepOutcome> {
  const { family } = plan;
  const part = partOf(plan, index);
  const findContradiction = await context.validation?.(session.run);
  const { seen, exchanges, serverLog, durationMs } = await observe(context, session, family, part, index === SHARED);

  const verdict = judge(seen, part.recipe?.knownBug && part.script.bugMarkers);
  const contradiction = verdict.status === 'pass' ? findContradiction?.(part.script.calls) : undefined;
  const { status, reason, problem } = contradiction ?? verdict;
  const base = unrunResult(family, index, status, reason);
  const line = contradiction ? contradiction.line : (seen.lines[0] ?? seen.lost?.line);
  const call = contradiction ? undefined : (seen.lost?.call ?? failedCall(seen));

  const redactor = redactorFor(session.run);
  const words = ['featuremap', 'run', base.ids[0] ?? family.id, ...context.replayFlags];
  const replay = words.map(redactor.text).map(shellQuote).join(' ');
  const log = problem ? redactor.text(serverLog) : '';
  const serverAtFault = seen.server.isDown || (call?.answered?.status ?? 0) >= 500;
  const transcript =
    redactor.text(transcriptOf(exchanges, seen.output, context.debug)) + (log && `--- server log ---\n${log}`);
  // What names the recipe and its routes is left alone: a password may be spelt like one of them.
  const result: RecipeResult = {
    ...base,
    reason: redactor.json(base.reason),
    durationMs,
    replay: status === 'xpass' ? replay : undefined,
    failure:
      problem &&
      redactor.json({
        ...(index === SHARED && { file: part.file }),
        ...(await commandAt(part.blocks, line ?? (index === SHARED ? 1 : base.line), line !== undefined)),
        ...{ ...problem, exitCode: seen.exitCode, output: closingOutput(seen.output, call), replay },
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

interface Observation {
  seen: ObservedScript;
  exchanges: Exchange[];
  /** Not redacted. */
  serverLog: string;
  durationMs: number;
}

async function observe(
  context: ReplayContext,
  session: Session,
  { harness }: Family,
  { file, blocks, script, recipe }: Part,
  isShared: boolean,
): Promise<Observation> {
  const { run, folder } = session;
  const timeoutSeconds = recipe?.timeoutSeconds ?? context.timeoutSeconds;
  // Our own verbs keep a record of what they print; another harness is watched.
  const hasPredicate = recipe?.knownBug && script.bugMarkers.some(({ predicate }) => predicate);
  const recorded = hasPredicate && harness && harness !== 'featuremap' ? [harness] : [];

  const serverAccount = await watchServer(run);
  const [mark, start] = [exchangeMark(run), performance.now()];
  const ended = await runScript(blocks, {
    ...{ name: file, cwd: context.cwd, env: session.environment(), folder, signal: context.signal },
    ...{ timeoutSeconds, journal: exchangesFile(run), recorded, isShared },
  });
  const durationMs = Math.round(performance.now() - start);
  const { log: serverLog, ...server } = await serverAccount();

  const exchanges = readExchanges(run, mark);
  const cleanUps = ended.journalSize === undefined ? 0 : readExchanges(run, ended.journalSize).length;
  const lastExchange = exchanges[exchanges.length - cleanUps - 1];
  const lost = ended.exitCode === 0 ? await findLostFailure(script, blocks, exchanges) : undefined;
  const { text, json } = redactorFor(run);
  const redacted = { output: text(ended.output), falseTest: json(ended.falseTest) };
  return {
    seen: { ...ended, ...redacted, timeoutSeconds, lastExchange, lost, server },
    exchanges,
    serverLog,
    durationMs,
  };
}

async function commandAt(
  blocks: readonly ShellBlock[],
  line: number,
  isToBlame: boolean,
): Promise<Pick<Failure, 'line' | 'firstLine' | 'command'>> {
  if (!isToBlame) return { line, command: '' };
  const { first, last } = (await import('../recipes/statements.js')).commandAround(blocks, line);
  const shown = last - first < MAX_COMMAND_LINES ? { first, last } : { first: line, last: line };
  return {
    line,
    ...(shown.first < line && { firstLine: shown.first }),
    command: codeAt(blocks, shown.first, shown.last),
  };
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
  const opening = { [PRECONDITIONS]: 'preconditions', [SHARED]: 'shared' }[index];
  const name = opening ?? (ids[0] ?? 'recipe').replace(/[^\w.-]/g, '_');
  const stem = join(evidence, `${String(opening ? 0 : index + 1).padStart(2, '0')}-${name}`);
  const [log, record] = [`${stem}.log`, `${stem}.jsonl`];
  writeAtomically(log, transcript);
  if (exchanges.length > 0) writeAtomically(record, exchanges.map((one) => `${JSON.stringify(one)}\n`).join(''));

  const folders = ids.map((id) => join(evidence, id)).filter((folder) => existsSync(folder));
  const saved = folders.flatMap((folder) => readdirSync(folder).map((file) => join(folder, file)));
  return [log, ...saved, ...(exchanges.length > 0 ? [record] : [])];
}
