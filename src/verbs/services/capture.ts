import { setTimeout as sleep } from 'node:timers/promises';
import type { Background } from '../../runtime/background.js';
import { appendRecord, readRecords } from '../../runtime/run.js';
import { Connection, type SocketSpec, type SocketState } from '../socket.js';

const OUTBOX_POLL_MS = 20;

export interface CaptureStatus extends SocketState {
  /** How many frames of `ws send` have gone out. */
  sent: number;
}

/** Records a socket's frames, and sends those that `ws send` leaves in the outbox. */
export async function captureSocket(capture: Background): Promise<void> {
  const spec = capture.read<SocketSpec>('spec.json') as SocketSpec;
  const connection = new Connection(spec, (text) => appendRecord(capture.file('events.jsonl'), text));
  let sent = 0;
  let ended = false;
  const report = (): void => capture.write('status.json', { ...connection.state, sent } satisfies CaptureStatus);
  void connection.ended.then(() => (ended = true));
  process.on('SIGTERM', () => connection.leave());

  await connection.opened;
  report();
  while (!ended) {
    for (const text of readRecords<string>(capture.file('outbox.jsonl')).slice(sent)) {
      if (await connection.send(text)) sent += 1;
      report();
    }
    if (connection.state.truncated) report();
    await sleep(OUTBOX_POLL_MS);
  }
  report();
}
