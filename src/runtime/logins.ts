// One login for each identity and server, shared by the processes of all verbs through the run's folder.
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { EnvironmentError } from '../support/errors.js';
import { writeAtomically } from '../support/files.js';
import type { Run } from './run.js';

/** While a login runs: the names of the identities that are logging in, the outermost first. */
export const LOGIN_VARIABLE = '__fm_logins';

/** The identity's login command failed, so the call itself was never made. */
export class LoginError extends EnvironmentError {}

export interface Login {
  credential: string;
  /** The server has restarted since, and may have forgotten it. */
  predatesRestart: boolean;
}

export function loginsUnderWay(env: NodeJS.ProcessEnv): string[] {
  return env[LOGIN_VARIABLE]?.split(' ').filter(Boolean) ?? [];
}

export function loginFile({ dir }: Run, name: string, kind: 'credential' | 'earlier' | 'cookies'): string {
  mkdirSync(join(dir, 'logins'), { recursive: true });
  return join(dir, 'logins', `${name}.${kind}`);
}

export function readLogin(run: Run, name: string): Login | undefined {
  const [current, earlier] = [loginFile(run, name, 'credential'), loginFile(run, name, 'earlier')];
  const file = [current, earlier].find((each) => existsSync(each));
  return file === undefined ? undefined : { credential: readFileSync(file, 'utf8'), predatesRestart: file === earlier };
}

export function saveLogin(run: Run, name: string, credential: string): void {
  writeAtomically(loginFile(run, name, 'credential'), credential, 0o600);
}

export function forgetCookies(run: Run, name: string): void {
  rmSync(loginFile(run, name, 'cookies'), { force: true });
}

export function noteRestart({ dir }: Run): void {
  const folder = join(dir, 'logins');
  for (const file of existsSync(folder) ? readdirSync(folder) : []) {
    if (file.endsWith('.credential'))
      renameSync(join(folder, file), join(folder, file.replace(/credential$/, 'earlier')));
  }
}
