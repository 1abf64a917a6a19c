import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import type { Identity } from '../config/identity-keys.js';
import { recipeEnvironment } from '../runtime/environment.js';
import {
  forgetCookies,
  LOGIN_VARIABLE,
  LoginError,
  loginFile,
  loginsUnderWay,
  readLogin,
  saveLogin,
  type Login,
} from '../runtime/logins.js';
import { keepCredentials } from '../runtime/redact.js';
import { UsageError } from '../support/errors.js';
import { withLock } from '../support/lock.js';
import type { VerbCall } from './call.js';

const LOGIN_SECONDS = 60;
const SHOWN_LINES = 20;

interface Ended {
  /** Null when it was killed. */
  status: number | null;
  stdout: string;
  stderr: string;
}

type Wanted = Identity & { needsCredential: boolean };

/** Calls that start together share one login. */
export async function logIn(call: VerbCall, name: string, identity: Wanted): Promise<Login> {
  const { run } = call;
  const chain = [...loginsUnderWay(call.surroundings.env), name];
  if (chain.indexOf(name) < chain.length - 1) {
    throw new UsageError(`the login of ${name} needs itself: ${chain.join(' -> ')}`, 'take --as out of that login');
  }
  return withLock(loginFile(run, name, 'credential'), async () => {
    const meanwhile = readLogin(run, name);
    if (meanwhile && !meanwhile.predatesRestart) return meanwhile;
    forgetCookies(run, name);
    const credential = await runLogin(call, name, identity, chain);
    keepCredentials(run, [credential]);
    saveLogin(run, name, credential);
    return { credential, predatesRestart: false };
  });
}

function execute({ run, surroundings }: VerbCall, command: string, chain: string[]): Promise<Ended> {
  const env = { ...recipeEnvironment(run, surroundings.env), [LOGIN_VARIABLE]: chain.join(' ') };
  const options = { cwd: run.root, env, timeout: LOGIN_SECONDS * 1000 };
  return new Promise((resolve) => {
    const child = execFile('bash', ['-eo', 'pipefail', '-c', command], options, (_, stdout, stderr) =>
      resolve({ status: child.exitCode, stdout, stderr }),
    );
    child.stdin?.end();
  });
}

async function runLogin(call: VerbCall, name: string, identity: Wanted, chain: string[]): Promise<string> {
  const { status, stdout, stderr } = await execute(call, identity.login, chain);
  const failure = (what: string, help = `check \`identities.${name}.login\``): LoginError =>
    new LoginError(`the login of ${name} ${what}`, help);
  if (status === null) throw failure(`did not finish within ${LOGIN_SECONDS} s, or was killed`);
  if (status !== 0) {
    // What it printed to stdout may be the credential.
    const said = stderr.trimEnd().split('\n').slice(-SHOWN_LINES).join('\n');
    throw failure(`failed with exit code ${status}${said && `:\n${said}`}`);
  }
  if (identity.cookies && !existsSync(loginFile(call.run, name, 'cookies')))
    throw failure('received no cookie', 'log in with `featuremap api`, and without --jar');
  if (!identity.needsCredential) return '';

  const credential = stdout.trim();
  if (credential === '') throw failure('printed no credential', 'end it with a call that has --field');
  if (/\p{Cc}/u.test(credential))
    throw failure('printed several lines', 'print the credential with --field, and send all else to /dev/null');
  return credential;
}
