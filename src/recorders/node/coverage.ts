import type { Profiler, Session } from 'node:inspector';
import { findSourceMap } from 'node:module';
import { isAbsolute } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { CompiledText, ScriptFunction } from '../protocol.js';
import type { Log } from './log.js';

/** V8's coverage in its cheapest form: whether each function has run, with no counts and no blocks. */
export class Coverage {
  private readonly session: Session;
  private readonly known = new Set<string>();
  private isDebugging = false;

  constructor(private readonly log: Log) {
    // Some builds of Node have no inspector, and throw when it is imported.
    // eslint-disable-next-line @typescript-eslint/no-require-imports
    this.session = new (require('node:inspector') as { Session: typeof Session }).Session();
    this.session.connect();
    this.ask('Profiler.enable');
    this.ask('Profiler.startPreciseCoverage', { callCount: false, detailed: false });
  }

  /** Writes down the functions that ran since the last time, and those in them that have not. */
  take(): void {
    const { result } = this.ask<{ result: Profiler.ScriptCoverage[] }>('Profiler.takePreciseCoverage');
    for (const { scriptId: id, url, functions: covered } of result) {
      if (url.includes('/node_modules/') || !(url.startsWith('file:///') || isAbsolute(url))) continue;
      const path = isAbsolute(url) ? url : fileURLToPath(url);
      if (path === __filename) continue;
      const functions = covered.flatMap(({ functionName, ranges }) =>
        ranges.map(({ startOffset, endOffset, count }): ScriptFunction => [
          startOffset,
          endOffset,
          functionName,
          count > 0,
        ]),
      );
      // A script's first report starts with its top level, which spans the text.
      if (!this.known.has(id))
        this.log.write({ kind: 'script', id, path, compiled: this.compiled(id, url, path, functions[0]?.[1]) });
      this.known.add(id);
      this.log.write({ kind: 'functions', id, functions });
    }
    if (this.isDebugging) this.ask('Debugger.disable');
    this.isDebugging = false;
  }

  private compiled(scriptId: string, url: string, path: string, length = 0): CompiledText | undefined {
    // Starting the debugger costs a quarter of a start-up, so what Node has kept of a loader's work comes first.
    const kept = findSourceMap(url) as { payload: object; lineLengths?: number[] } | undefined;
    const saved = this.log.read(path);
    if (saved?.length === length && (!kept || saved.includes('sourceMappingURL='))) return undefined;
    if (kept?.lineLengths) return { lineLengths: kept.lineLengths, map: kept.payload };
    if (!this.isDebugging) this.ask('Debugger.enable');
    this.isDebugging = true;
    return { text: this.ask<{ scriptSource: string }>('Debugger.getScriptSource', { scriptId }).scriptSource };
  }

  /** A session in its own thread answers at once. */
  private ask<T>(method: string, parameters: object = {}): T {
    let answer: { error: Error | null; result?: object } = { error: new Error(`${method} did not answer`) };
    this.session.post(method, parameters, (error, result) => (answer = { error, result }));
    if (answer.error) throw answer.error;
    return answer.result as T;
  }
}
