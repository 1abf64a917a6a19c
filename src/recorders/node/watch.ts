// The few places where the recorder stands between the program and Node. None changes a result.
import childProcess from 'node:child_process';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { Socket } from 'node:net';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import threads from 'node:worker_threads';
import { recorderVariables } from '../protocol.js';
import type { Log } from './log.js';
import type { Reporter } from './reporter.js';

type Callable = (...args: unknown[]) => unknown;

/** Lets `look` see, and change, the arguments of each call. A proxy keeps the function's name and properties. */
function before(owner: object, names: string, look: (args: unknown[]) => void): void {
  const functions = owner as Record<string, Callable | undefined>;
  for (const name of names.split(' ')) {
    const original = functions[name];
    if (!original) continue;
    functions[name] = new Proxy(original, {
      apply(target, self, args: unknown[]): unknown {
        look(args);
        return Reflect.apply(target, self, args);
      },
      construct(target, args: unknown[], kind): object {
        look(args);
        return Reflect.construct(target, args, kind) as object;
      },
    });
  }
}

export function watchReads(log: Log): void {
  const seen = new Set<string>();
  const noting =
    (kind: 'read' | 'listed') =>
    ([given]: unknown[]): void => {
      const name = given instanceof URL && given.protocol === 'file:' ? fileURLToPath(given) : given;
      if (log.busy || !(typeof name === 'string' || Buffer.isBuffer(name))) return;
      const path = resolve(name.toString());
      if (path.includes('/node_modules/') || seen.has(kind + path)) return;
      seen.add(kind + path);
      log.write({ kind, path });
    };
  for (const owner of [fs, fs.promises]) {
    before(owner, 'open openSync openAsBlob readFile readFileSync copyFile copyFileSync cp cpSync', noting('read'));
    before(owner, 'readdir readdirSync opendir opendirSync', noting('listed'));
  }
  syncBuiltinESMExports();
}

export function watchMessages(reporter: Reporter): void {
  const speak = (): void => reporter.beforeSpeaking();
  before(Socket.prototype, '_write _writev', speak);
  before(threads.MessagePort.prototype, 'postMessage', speak);
  before(Atomics, 'notify', speak);
  // A child's channel to its parent is set up after we are loaded.
  process.nextTick(() => before(process, 'send', speak));
}

export function watchEndings(reporter: Reporter, log: Log): void {
  const report = (): void => reporter.report();
  process.on('exit', () => {
    report();
    log.write({ kind: 'ended' });
  });
  before(process, 'abort reallyExit', report);
  before(process, 'kill', ([, signal]) => void (signal === 0 || report()));
  process.on('worker', (worker) => {
    const { threadId } = worker;
    worker.once('exit', () => log.write({ kind: 'ended' }, threadId));
  });
  if (threads.isMainThread) reporter.onFirstDebt = () => watchSignals(reporter);
}

/** A listener keeps a signal from ending a process that is stuck in a loop, so only one that gets into debt has any. */
function watchSignals(reporter: Reporter): void {
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP'] as const) {
    // It is gone before the program's own listeners run, some of which count the others.
    process.prependOnceListener(signal, () => {
      if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
      else reporter.report();
    });
  }
}

/** A child or a worker that is given an environment of its own is recorded all the same. */
export function passOnToChildren(reporter: Reporter, recorders: string, folder: string): void {
  const withRecorders = (env: NodeJS.ProcessEnv): NodeJS.ProcessEnv => ({
    ...env,
    ...recorderVariables(env, recorders, folder),
  });
  const passOn = (args: unknown[]): void => {
    for (const [at, options] of args.entries()) {
      const env = (options as { env?: NodeJS.ProcessEnv | symbol } | undefined)?.env;
      if (typeof env !== 'object' || env === null) continue;
      args[at] = { ...(options as object), env: withRecorders(env) };
    }
  };
  before(childProcess, 'spawnSync execSync execFileSync', (args) => {
    // The thread stands still until the child ends, which a server never does.
    reporter.report();
    passOn(args);
  });
  before(childProcess.ChildProcess.prototype, 'spawn', ([given]) => {
    const options = given as { envPairs?: string[] };
    const pairs = (options.envPairs ?? []).map((pair) => pair.split(/=(.*)/s, 2) as [string, string]);
    const env = Object.fromEntries(pairs);
    options.envPairs = Object.entries(withRecorders(env)).map(([name, value]) => `${name}=${value}`);
  });
  before(threads, 'Worker', passOn);
  syncBuiltinESMExports();
}
