import { spawnSync } from 'node:child_process';
import { mkdirSync, rmdirSync, statSync } from 'node:fs';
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
import type { VerbCall } from './call.js';
import { poll } from './outcome.js';

const LOGIN_SECONDS = 120;
const SHOWN_LINES = 20;

type Wanted = Identity & { needsCredential: boolean };

/** Calls that start together share one login. */
export async function logIn(call: VerbCall, name: string, identity: Wanted): Promise<Login> {
  const { run } = call;
  const chain = [...loginsUnderWay(call.surroundings.env), name];
  if (chain.indexOf(name) < chain.length - 1) {
    throw new UsageError(`the login of ${name} needs itself: ${chain.join(' -> ')}`, 'take --as out of that login');
  }
  const lock = loginFile(run, name, 'lock');
  await poll(Infinity, () => tryToLock(lock), Boolean);
  try {
    const meanwhile = readLogin(run, name);
    if (meanwhile && !meanwhile.predatesRestart) return meanwhile;
    forgetCookies(run, name);
    const credential = runLogin(call, name, identity, chain);
    keepCredentials(run, [credential]);
    saveLogin(run, name, credential);
    return { credential, predatesRestart: false };
  } finally {
    rmdirSync(lock);
  }
}

function tryToLock(lock: string): boolean {
  const since = statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
  if (Date.now() - since > LOGIN_SECONDS * 1000) rmdirSync(lock);
  return mkdirSync(lock, { recursive: true }) !== undefined;
}

function runLogin({ run, surroundings }: VerbCall, name: string, identity: Wanted, chain: string[]): string {
  const { status, stdout, stderr, error } = spawnSync('bash', ['-eo', 'pipefail', '-c', identity.login], {
    cwd: run.root,
    env: { ...recipeEnvironment(run, surroundings.env), [LOGIN_VARIABLE]: chain.join(' ') },
    stdio: ['ignore', 'pipe', 'pipe'],
    encoding: 'utf8',
    timeout: LOGIN_SECONDS * 1000,
  });
  const failure = (what: string, help = `check \`identities.${name}.login\``): LoginError =>
    new LoginError(`the login of ${name} ${what}`, help);
  if (error) throw failure(`did not finish: ${error.message}`);
  if (status !== 0) {
    // What it printed to stdout may be the credential.
    const said = stderr.trimEnd().split('\n').slice(-SHOWN_LINES).join('\n');
    throw failure(`failed with exit code ${status}${said && `:\n${said}`}`);
  }
  if (identity.cookies && !statSync(loginFile(run, name, 'cookies'), { throwIfNoEntry: false }))
    throw failure('received no cookie', 'log in with `featuremap api`, and without --jar');
  if (!identity.needsCredential) return '';

  const credential = stdout.trim();
  if (credential === '') throw failure('printed no credential', 'end it with a call that has --field');
  if (/\p{Cc}/u.test(credential))
    throw failure('printed several lines', 'print the credential with --field, and send all else to /dev/null');
  return credential;
}
