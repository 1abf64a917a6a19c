import { Background } from '../runtime/background.js';
import type { Run } from '../runtime/run.js';

/** What the family's server did while one script ran. Under an outside harness, nothing is known. */
export interface ServerAccount {
  /** It had ended before the script began. */
  wasDown: boolean;
  isDown: boolean;
  /** Not redacted. */
  log: string;
}

/** Call this before the script, and what it returns afterwards. */
export function watchServer(run: Run): () => ServerAccount {
  const server = Background.server(run);
  const isDown = (): boolean => server.exists && !server.running;
  const [wasDown, mark] = [isDown(), server.outputMark()];
  return () => ({ wasDown, isDown: isDown(), log: server.output('output', mark) });
}
