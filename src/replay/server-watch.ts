import { Background } from '../runtime/background.js';
import { acceptsConnections } from '../runtime/ports.js';
import { portOf, type Run } from '../runtime/run.js';

/** What the family's server did while one script ran. Under an outside harness, nothing is known. */
export interface ServerAccount {
  /** It had ended before the script began. */
  wasDown: boolean;
  isDown: boolean;
  /** It is down, and no verb stopped it. */
  hasDied: boolean;
  /** Not redacted. */
  log: string;
}

/** Call this before the script, and what it gives afterwards. */
export async function watchServer(run: Run): Promise<() => Promise<ServerAccount>> {
  const server = Background.server(run);
  // A watcher or another child of the start command may outlive the server, so the port is asked too.
  const isDown = async (): Promise<boolean> =>
    server.exists && !(server.running && (await acceptsConnections(portOf(run))));
  const [wasDown, mark] = [await isDown(), server.outputMark()];
  return async () => {
    const down = await isDown();
    return { wasDown, isDown: down, hasDied: down && server.identity !== undefined, log: server.recentOutput(mark) };
  };
}
