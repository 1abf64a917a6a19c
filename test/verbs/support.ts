import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { executeVerb } from '../../src/verbs/execute.js';
import { loadVerb } from '../../src/verbs/commands/index.js';
import { CLEAN_ENV, folder, PROJECT_ROOT, type Files } from '../support/repository.js';

export const EXAMPLE = {
  start: `node ${JSON.stringify(join(PROJECT_ROOT, 'example/dist/main.js'))}`,
  ready: '/health',
  env: { API_KEY: '${FEATUREMAP_KEY}', DATA_DIR: '${FEATUREMAP_STATE}' },
  auth: { header: 'X-API-Key' },
};

/** A server that starts at once. `handler` is the body of its request handler. */
export function tinyServer(handler = 'response.end("ok")'): Files {
  const source = `require('node:http').createServer((request, response) => { ${handler} }).listen(process.env.PORT, '127.0.0.1')`;
  return { 'server.cjs': source };
}

/** Runs verbs in this process, as if typed in `cwd`. The first string is split at spaces; further ones are whole words. */
export function verbsIn(cwd: string, env: Record<string, string> = {}) {
  const withInput =
    (input: string) =>
    async (line: string, ...words: string[]) => {
      const surroundings = { cwd, env: { ...CLEAN_ENV, ...env }, readInput: async () => Buffer.from(input) };
      const printed = await executeVerb([...line.split(' '), ...words], surroundings, loadVerb);
      const json = printed.stdout.startsWith('{\n') ? JSON.parse(printed.stdout) : undefined;
      return { ...printed, json, value: printed.stdout.replace(/\n$/, '') };
    };
  return Object.assign(withInput(''), { withInput });
}

export type Verbs = ReturnType<typeof verbsIn>;

/** A folder with this config, whose run is stopped when the test ends. */
export function project(config: object, files: Files = {}, env: Record<string, string> = {}) {
  const made = folder({ 'featuremap.yaml': JSON.stringify(config), ...files });
  const verb = verbsIn(made.root, env);
  onTestFinished(async () => void (await verb('stop')));
  return { ...made, verb };
}

export function isRunning(pid: number) {
  const states = execFileSync('ps', ['-A', '-o', 'pid=,stat='], { encoding: 'utf8' });
  return new RegExp(`^ *${pid} +[^Z ]`, 'm').test(states);
}

export function isListening(url: string) {
  return new Promise<boolean>((resolve) => {
    const socket = connect(Number(new URL(url).port), '127.0.0.1');
    socket.on('error', () => resolve(false)).on('connect', () => resolve(Boolean(socket.destroy())));
  });
}

/** The text of every file below a folder. */
export function everythingIn(root: string) {
  return readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'))
    .join('\n');
}
