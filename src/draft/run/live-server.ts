// Sends planned calls to a server that we launched, through the very verbs that the recipes will use.
import { writeFileSync } from 'node:fs';
import { fieldAt, textOf } from '../../grammar/operators.js';
import type { Session } from '../../replay/session.js';
import { probe } from '../../runtime/health.js';
import { isHttp } from '../../routes/kinds.js';
import { EnvironmentError } from '../../support/errors.js';
import { loadVerb } from '../../verbs/commands/index.js';
import { executeVerb } from '../../verbs/execute.js';
import { Captured, sentBy, Upload, UPLOADS, type Answer, type Call, type Word } from '../call.js';
import { argumentsOf } from '../command.js';
import type { Send } from '../plan/requests.js';

const TIMEOUT_SECONDS = 15;
const MAX_CHARACTERS = 2_000_000;

/** The last call ended the server. */
export class ServerEnded extends Error {}

interface Printed {
  status?: number;
  open?: boolean;
  request?: object;
  response?: { body?: unknown; headers?: Record<string, string> };
  error?: { message: string; help?: string };
}

export function liveServer(session: Session, signal: AbortSignal): Send {
  const answers = new Map<Call, Answer>();
  return async (call) => {
    signal.throwIfAborted();
    const env = session.environment();
    const spell = (word: Word): string =>
      word
        .map((part) => {
          if (typeof part === 'string') return part;
          if (part instanceof Captured) return textOf(fieldAt(answers.get(part.call)?.body, part.field) ?? '');
          return (env[part.name] ?? part.fallback ?? '') + part.suffix;
        })
        .join('');
    for (const upload of sentBy(call).filter((value) => value instanceof Upload)) {
      writeFileSync(spell([upload.path]), UPLOADS[upload.extension], 'base64');
    }
    const limits = isHttp(call.route) ? [`--timeout=${TIMEOUT_SECONDS}`, `--max-chars=${MAX_CHARACTERS}`] : [];
    const args = [...argumentsOf(call).flat().map(spell), ...limits, '--unsafe-unredacted'];
    const surroundings = { cwd: session.run.root, env, readInput: () => Promise.resolve(Buffer.alloc(0)) };
    const { stdout } = await executeVerb(args, surroundings, loadVerb);
    const { status = 0, open, response, error } = JSON.parse(stdout) as Printed;
    if (error && (await probe(session.run, signal)) !== undefined) throw new ServerEnded();
    if (error && call.credentials.as !== undefined) await requireLogin(call.credentials.as, session, surroundings);
    const isClosed = status === 101 && !open;
    const answer = {
      status: isClosed ? 403 : status,
      isClosed,
      body: response?.body,
      contentType: response?.headers?.['content-type'],
    };
    answers.set(call, answer);
    return answer;
  };
}

/** A login that fails is the config's fault, and would be so for every route. */
async function requireLogin(
  name: string,
  { run }: Session,
  surroundings: Parameters<typeof executeVerb>[1],
): Promise<void> {
  const { stdout } = await executeVerb(['api', 'GET', run.server.ready ?? '/', '--as', name], surroundings, loadVerb);
  const { error } = JSON.parse(stdout) as Printed;
  if (error) throw new EnvironmentError(error.message, error.help);
}
