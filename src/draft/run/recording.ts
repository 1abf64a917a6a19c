// Reads what `draft --from` is given: a HAR file, or the exchanges of a run by hand.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { hasFlag, parseArguments, valueOf, valuesOf } from '../../grammar/arguments.js';
import type { Route } from '../../routes/route.js';
import { findCurrentRun } from '../../runtime/current.js';
import { exchangesFile, type Exchange } from '../../runtime/exchanges.js';
import { isRunFolder, readRun } from '../../runtime/run.js';
import { isRecord } from '../../support/collections.js';
import { UsageError } from '../../support/errors.js';
import { Upload, type Data, type Done } from '../call.js';
import { isHar, readHar } from '../recorded/har.js';
import { linkCalls, servedAmong } from '../recorded/link.js';
import { parsedOr, splitTarget, uploadNamed, type Observed } from '../recorded/observed.js';

const MAX_MEGABYTES = 200;

export interface Recording {
  calls: Done[];
  /** How many requests reach no route, or cannot be written as a call. */
  skipped: number;
}

/** `from` is a file or a run's folder. True stands for the run that is open in `root`. */
export function readRecording(
  root: string,
  from: string | true,
  routes: readonly Route[],
  identity?: string,
): Recording {
  const name = from === true ? 'the run' : from;
  const origins = observedIn(fileOf(root, from), name);
  // A page calls other servers too, which may have paths like ours.
  const [served = []] = origins.map((observed) => servedAmong(observed, routes)).sort((a, b) => b.length - a.length);
  if (served.length === 0) {
    throw new UsageError(`no request in ${name} reaches a route of the server`, '`featuremap routes` lists them');
  }
  return { calls: linkCalls(served, identity), skipped: origins.flat().length - served.length };
}

function fileOf(root: string, from: string | true): string {
  if (from !== true && !isRunFolder(from)) return from;
  const run = from === true ? findCurrentRun(root) : readRun(from);
  if (run && existsSync(exchangesFile(run))) return exchangesFile(run);
  throw new UsageError(
    'there is no open run with calls to draft from',
    'draft before `featuremap stop`, or give --from a HAR file',
  );
}

function observedIn(file: string, name: string): Observed[][] {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new UsageError(`there is no file ${name}`);
  if (stats.size > MAX_MEGABYTES * 2 ** 20) {
    throw new UsageError(
      `${name} is larger than the limit of ${MAX_MEGABYTES} MB`,
      'export only the requests to the API',
    );
  }
  const text = new TextDecoder().decode(readFileSync(file));
  const whole = parsedOr(text, undefined);
  if (isHar(whole)) return readHar(whole);
  const lines = text
    .trim()
    .split('\n')
    .map((line): unknown => parsedOr(line, undefined));
  if (lines.every(isExchange)) return [lines.flatMap(observedOf)];
  throw new UsageError(
    `${name} is neither a HAR file nor a run's exchanges`,
    'in the browser, save the network log as HAR',
  );
}

function isExchange(value: unknown): value is Exchange {
  return isRecord(value) && value.version === 1 && Array.isArray(value.args);
}

function observedOf({ args, answered, output, login }: Exchange): Observed[] {
  // `--as` logs in by itself.
  if (!answered || login !== undefined || !isRecord(output)) return [];
  const line = parseArguments(args);
  const { request, response } = output as {
    request?: { path?: string; body?: Data };
    response?: { body?: unknown; headers?: object };
  };
  const pairs = (flag: string): string[][] => valuesOf(line, flag).map((pair) => pair.split(/=(.*)/s));
  const form = [...pairs('form'), ...pairs('file').map(([field, file = '']) => [field, new Upload(uploadNamed(file))])];
  const observed: Observed = {
    method: answered.method,
    ...splitTarget(request?.path ?? answered.path),
    body: form.length > 0 ? (Object.fromEntries(form) as Data) : request?.body,
    isForm: form.length > 0,
    answer: { status: answered.status, body: response?.body },
    credentials: { as: valueOf(line, 'as'), none: /^(none|bad|bearer-bad)$/.test(valueOf(line, 'auth') ?? '') },
    authorization: valuesOf(line, 'header').flatMap((header) => /^authorization:\s*(.*)/i.exec(header)?.[1] ?? [])[0],
    sendsCookie: hasFlag(line, 'jar'),
    setsCookie: hasFlag(line, 'jar') && 'set-cookie' in (response?.headers ?? {}),
  };
  return [observed];
}
