import { join } from 'node:path';
import { recordExchange, LINE_VARIABLE, STEP_VARIABLE } from '../runtime/exchanges.js';
import { credentialsIn } from '../runtime/credentials.js';
import { shellQuote } from '../support/text.js';
import {
  keepCredentials,
  keepSecrets,
  printRedactor,
  redactFailure,
  redactorFor,
  redactorOf,
  strictRedactorOf,
  type Redactor,
} from '../runtime/redact.js';
import { LoginError, loginsUnderWay } from '../runtime/logins.js';
import { isRunFolder } from '../runtime/run.js';
import { FeaturemapError, ifUnreadable, messageOf, UsageError } from '../support/errors.js';
import { writeAtomically } from '../support/files.js';
import { parseArguments, type CommandLine } from '../grammar/arguments.js';
import { VerbCall, type Surroundings } from './call.js';
import { fieldAt } from '../grammar/fields.js';
import { helpFor } from '../grammar/help.js';
import { textOf, type Mismatch } from '../grammar/operators.js';
import { chosenText, cut, failuresOf, type VerbOutcome, type VerbLoader } from './outcome.js';

const MAX_FAILURE_CHARACTERS = 500;
/** Of one call. Further ones are hidden only where they stand as credentials. */
const MAX_CREDENTIALS = 50;
/** A longer result is recorded as it was printed. */
const MAX_RECORDED_CHARACTERS = 1_000_000;

/** What a verb's process should print and exit with. */
export interface Printout {
  exitCode: number;
  stdout: string;
  stderr: string;
}

interface Ending {
  exitCode: number;
  outcome: VerbOutcome;
  failures: Mismatch[];
  error?: { message: string; help?: string };
  notMade?: true;
}

/** Carries out the words after `featuremap`, and records the call in its run. */
export async function executeVerb(
  args: readonly string[],
  surroundings: Surroundings,
  load: VerbLoader,
): Promise<Printout> {
  const invocation = parseArguments(args);
  if (invocation.problems.some(({ index }) => args[index] === '--help' || args[index] === '-h')) {
    return { exitCode: 0, stdout: helpFor(invocation.verb?.name ?? args[0] ?? ''), stderr: '' };
  }
  const call = new VerbCall(invocation, surroundings);
  const ending = await attempt(invocation, call, load).catch(endingOfError);

  const run = call.knownRun;
  const { env } = surroundings;
  const credentials = [...credentialsOf(args, ending.outcome), ...soughtByLogin(call, ending)];
  if (run && isRunFolder(run.top)) {
    keepSecrets(run, env);
    keepCredentials(run, credentials);
  }
  const forRecipe = run ? printRedactor(run) : redactorOf([env.FEATUREMAP_KEY ?? '']);
  const forLog = run ? redactorFor(run) : strictRedactorOf([env.FEATUREMAP_KEY ?? '', ...credentials]);
  const shown = { ...ending, failures: ending.failures.map((failure) => redactFailure(failure, forLog)) };
  if (run) {
    const { exitCode, outcome, notMade } = ending;
    // The record is private. Predicates and drafts read it, and a replay redacts what it keeps of it.
    const { whole, abridged } = present(ending, forRecipe);
    const output = JSON.stringify(whole).length > MAX_RECORDED_CHARACTERS ? abridged : whole;
    const request = forRecipe.json({ args: [...args], answered: outcome.answered });
    const step = Number(env[STEP_VARIABLE]) || undefined;
    const login = loginsUnderWay(env).at(-1);
    recordExchange(run, {
      version: 1,
      ...request,
      exitCode,
      step,
      line: Number(env[LINE_VARIABLE]) || undefined,
      login,
      notMade,
      output,
      failures: shorten(shown.failures),
    });
    const name = call.text('save');
    if (name !== undefined && !ending.error) {
      const saved = { ...present(shown, forLog).whole, ...forLog.json({ args }) };
      writeAtomically(join(run.evidence, `${name}.json`), jsonText(saved));
    }
  }
  const plain = redactorOf([]);
  if (call.has('unsafe-unredacted')) return printout(call, ending, plain, () => present(ending, plain));
  return printout(call, ending, forRecipe, () => present(shown, forLog));
}

async function attempt({ verb, problems }: CommandLine, call: VerbCall, load: VerbLoader): Promise<Ending> {
  // The run comes first, so that even a call with wrong arguments is recorded and redacted.
  call.findRun();
  const problem = problems.find(({ advisory }) => !advisory);
  if (problem || !verb) throw new UsageError(problem?.message ?? 'a verb is missing', problem?.help);
  const outcome = await (await load(verb.name))(call);
  if (call.has('save') && !call.knownRun)
    throw new UsageError('--save needs a run', 'start one with `featuremap launch`');
  const failures = failuresOf(call, outcome);
  return { exitCode: failures.length > 0 ? 1 : 0, outcome, failures };
}

function credentialsOf(args: readonly string[], { result, subject }: VerbOutcome): string[] {
  // Only `assert` looks at something that its result lacks.
  const seen = args[0] === 'assert' ? subject : result;
  return credentialsIn([args.map(shellQuote).join(' '), seen]).slice(0, MAX_CREDENTIALS);
}

/** What a login picks out may be its credential, whatever the field's name, and also when the call fails. */
function soughtByLogin(call: VerbCall, { outcome }: Ending): string[] {
  const field = call.text('field');
  if (loginsUnderWay(call.surroundings.env).length === 0 || field === undefined) return [];
  try {
    return credentialsIn({ credential: fieldAt(outcome.subject, field) });
  } catch (error) {
    return ifUnreadable<string[]>([])(error);
  }
}

function endingOfError(error: unknown): Ending {
  const known = error instanceof FeaturemapError;
  if (!known && !(error instanceof Error && 'syscall' in error)) throw error;
  return {
    exitCode: known ? error.exitCode : 3,
    outcome: { result: {} },
    failures: [],
    error: { message: messageOf(error), help: known ? error.help : undefined },
    ...(error instanceof LoginError && { notMade: true }),
  };
}

function present({ exitCode, outcome, error, ...ending }: Ending, redactor: Redactor) {
  const failures = shorten(redactor.json(ending.failures));
  const head = {
    version: 1,
    ok: exitCode === 0,
    error: redactor.json(error),
    ...(failures.length > 0 && { failures }),
  };
  const result = redactor.json(outcome.result);
  return { failures, whole: { ...head, ...result }, abridged: { ...head, ...(outcome.abridge?.(result) ?? result) } };
}

function shorten(failures: readonly Mismatch[]): Mismatch[] {
  return failures.map((failure) => ({ ...failure, actual: textOf(cut(failure.actual, MAX_FAILURE_CHARACTERS)) }));
}

/** A recipe reads stdout, and needs the credentials in it. People and logs read stderr. */
function printout(
  call: VerbCall,
  ending: Ending,
  forRecipe: Redactor,
  forLog: () => ReturnType<typeof present>,
): Printout {
  const { exitCode } = ending;
  const printsValue = call.has('field', 'print-header', 'capture');
  const whole = (): string => jsonText(present(ending, forRecipe).abridged);
  if (exitCode === 0)
    return {
      exitCode,
      stdout: printsValue ? `${chosenText(call, ending.outcome, forRecipe.json)}\n` : whole(),
      stderr: '',
    };

  const { failures, abridged } = forLog();
  const lines = failures.map(({ check, expected, actual }) => `failed ${check}: expected ${expected}, got ${actual}`);
  if (abridged.error) lines.push(`error ${abridged.error.message}`);
  if (abridged.error?.help) lines.push(`  help: ${abridged.error.help}`);
  const stderr = lines.map((line) => `${line}\n`).join('');

  if (!printsValue) return { exitCode, stdout: whole(), stderr };
  return {
    exitCode,
    stdout: call.has('capture') ? failingCommand(exitCode) : '',
    // Whoever captures a value would never see the object on stdout.
    stderr: ending.error ? stderr : jsonText(abridged) + stderr,
  };
}

/** What a failed `--capture` prints: `eval` has no status but that of the text that it is given. */
export function failingCommand(exitCode: number): string {
  return `(exit ${exitCode})\n`;
}

/** JSON escapes the C0 controls by itself, but not the others, which terminals obey too. */
function jsonText(value: object): string {
  const json = JSON.stringify(value, null, 2);
  return `${json.replace(/[\x7f-\x9f]/g, (character) => `\\u00${character.charCodeAt(0).toString(16)}`)}\n`;
}
