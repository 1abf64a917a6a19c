import { isAscii } from 'node:buffer';
import Module, { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { Script } from 'node:vm';

// CommonJS files with V8's compiled form. Node 22.1 has this built in; Node 20 does not.

const [OPENING = '', CLOSING = ''] = Module.wrap('\0').split('\0');

/** Compiled code serves one version of V8 only. */
export const ENGINE = `${process.versions.v8}-${process.arch}`;

export function compileScript(filename: string, source: Buffer, cachedData?: Buffer): Script {
  // As one Latin-1 string, megabytes of source are neither decoded nor copied again.
  const wrapped = Buffer.concat([Buffer.from(OPENING), source, Buffer.from(CLOSING)]);
  return new Script(wrapped.toString(isAscii(source) ? 'latin1' : 'utf8'), { filename, cachedData });
}

export function runScript(
  script: Script,
  filename: string,
  module: { exports: unknown },
  require: (name: string) => unknown = createRequire(filename),
): void {
  const body = script.runInThisContext() as (...args: unknown[]) => unknown;
  body.call(module.exports, module.exports, require, module, filename, dirname(filename));
}
