import type { FunctionExpression } from '../syntax/summary.js';
import { Interruption } from './failures.js';

export const LIMITS = {
  steps: 5_000_000,
  detourSteps: 30_000,
  callDepth: 80,
  recursion: 16,
  rounds: 500,
  listLength: 5_000,
  textLength: 10_000,
};

/** What a call may spend of its caller's allowance, so that one long call leaves something for the next. */
const SHARE = 0.75;
const LONG_CALL = 300;

export class OutOfBudget extends Interruption {}

/**
 * Start-up mostly does other things than routing: it migrates, logs and schedules. Code that neither looks like routing
 * nor is handed a router is a detour. It may still compute a prefix, so it runs, but on an allowance.
 */
export class Effort {
  /** Running a callback only in case it adds routes, which is not worth loading more files for. */
  isGlancing = false;
  private steps = 0;
  private allowance = Infinity;
  private readonly fruitless = new WeakSet<FunctionExpression>();

  /** `progress` counts what has been done to routers. */
  constructor(private readonly progress: () => number) {}

  spend(steps: number): void {
    this.allowance -= steps;
    if ((this.steps += steps) > LIMITS.steps) throw new OutOfBudget();
  }

  get isSpent(): boolean {
    return this.steps > LIMITS.steps;
  }

  get isDetour(): boolean {
    return this.allowance !== Infinity;
  }

  get isExhausted(): boolean {
    return this.allowance <= 0;
  }

  /** Whether a call that is made only for its effects may wait until we know that routes are missing. */
  get skipsUnloadedCode(): boolean {
    return this.isGlancing || (this.isDetour && this.progress() > 0);
  }

  /** Whether an earlier call of it took long and touched no router. */
  wasFruitless(node: FunctionExpression): boolean {
    return this.fruitless.has(node);
  }

  /** Runs at nobody's expense. */
  afresh<T>(isDetour: boolean, run: () => T, isGlancing = false): T {
    const outer = { allowance: this.allowance, isGlancing: this.isGlancing };
    Object.assign(this, { allowance: isDetour ? LIMITS.detourSteps : Infinity, isGlancing });
    try {
      return run();
    } finally {
      Object.assign(this, outer);
    }
  }

  /** Work that is put off. A module's variable serves many, so it has its own allowance; a detour's leftovers do not. */
  later<T>(run: () => T, isModuleLevel: boolean): () => T {
    const { isDetour } = this;
    return () => (isDetour && !isModuleLevel && this.isDetour ? run() : this.afresh(isDetour, run));
  }

  detour<T>(node: FunctionExpression, run: () => T): T {
    const [outer, progress] = [this.allowance, this.progress()];
    const granted = (this.allowance = Math.min(outer * SHARE, LIMITS.detourSteps));
    try {
      return run();
    } finally {
      const used = granted - this.allowance;
      if (used > LONG_CALL && this.progress() === progress) this.fruitless.add(node);
      this.allowance = outer - used;
    }
  }
}
