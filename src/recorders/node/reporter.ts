import type { Coverage } from './coverage.js';
import type { Log } from './log.js';

const POLL_MS = 25;
/** Work that tells nobody, such as a timer's, is reported this often. */
const QUIET_MS = 1000;
/** Reports that nobody waits for may take this long, and then this share of the time. */
const ALLOWANCE_MS = 60;
const SHARE = 0.03;

const now = performance.now.bind(performance);

/**
 * Decides when a thread reports. V8 keeps coverage in memory, and SIGKILL gives no warning, so a thread reports before
 * it tells anybody anything. When that gets too dear it notes that it owes a report: if it dies then, the runner knows.
 */
export class Reporter {
  /** Called when a report is first put off. */
  onFirstDebt?: () => void;
  private isOwing = true;
  private answered = '';
  private readonly startedAt = now();
  private reportedAt = this.startedAt;
  /** Undefined until the first report, which holds all of start-up and has to be paid for in any case. */
  private spent?: number;

  constructor(
    private readonly log: Log,
    private readonly coverage: Coverage,
  ) {
    log.write({ kind: 'started' });
    setInterval(() => this.poll(), POLL_MS).unref();
  }

  report(request = this.answered): void {
    const began = now();
    try {
      this.coverage.take();
    } catch (error) {
      this.log.write({ kind: 'failed', message: String(error) });
    }
    this.log.write({ kind: 'reported', request });
    this.answered = request;
    this.isOwing = false;
    this.reportedAt = now();
    this.spent = this.spent === undefined ? 0 : this.spent + this.reportedAt - began;
  }

  beforeSpeaking(): void {
    if (this.canAfford()) return this.report();
    if (!this.isOwing) this.log.write({ kind: 'owing' });
    this.isOwing = true;
    this.onFirstDebt?.();
    this.onFirstDebt = undefined;
  }

  private poll(): void {
    const request = this.log.request();
    const isDue = this.isOwing || now() - this.reportedAt > QUIET_MS;
    if (request !== this.answered || (isDue && this.canAfford())) this.report(request);
  }

  private canAfford(): boolean {
    return (this.spent ?? 0) < ALLOWANCE_MS + SHARE * (now() - this.startedAt);
  }
}
