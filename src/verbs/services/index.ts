import { existsSync } from 'node:fs';
import { Background } from '../../runtime/background.js';
import { readRun } from '../../runtime/run.js';

const ORPHAN_CHECK_MS = 1000;

/** The body of a stub's or a capture's own process. It talks to the verbs through the files in its folder. */
export async function runService([dir = '', kind, name = '']: readonly string[]): Promise<void> {
  const service = new Background(readRun(dir), kind === 'stub' ? 'stub' : 'capture', name);
  // Once its folder is gone, no verb can end it.
  setInterval(() => existsSync(service.folder) || process.exit(), ORPHAN_CHECK_MS).unref();
  if (service.kind === 'stub') await (await import('./stub.js')).serveStub(service);
  else await (await import('./capture.js')).captureSocket(service);
}
