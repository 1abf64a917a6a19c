// Parsers of options' values.
import { InvalidArgumentError } from 'commander';

/** Timers overflow after about 24 days. */
const MAX_SECONDS = 86_400;

export function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,3}$/.test(text)) throw new InvalidArgumentError('Expected a whole number from 1 to 9999.');
  return Number(text);
}

export function seconds(text: string): number {
  if (!/^\d*\.?\d+$/.test(text) || Number(text) > MAX_SECONDS) {
    throw new InvalidArgumentError(`Expected seconds, at most ${MAX_SECONDS}.`);
  }
  return Number(text);
}

export function timeout(text: string): number {
  if (seconds(text) === 0) throw new InvalidArgumentError('Expected more than 0 seconds.');
  return Number(text);
}

export function shard(text: string): { index: number; total: number } {
  const [, index = 0, total = 0] = (/^(\d+)\/(\d+)$/.exec(text) ?? []).map(Number);
  if (index < 1 || index > total) throw new InvalidArgumentError('Expected I/N with I from 1 to N, such as 2/4.');
  return { index, total };
}

export function variable(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value = ''] = /^([A-Za-z_]\w*)=(.*)$/s.exec(text) ?? [];
  if (name === undefined) throw new InvalidArgumentError('Expected NAME=VALUE.');
  return { ...earlier, [name]: value };
}

export const collect = (text: string, earlier: string[] = []): string[] => [...earlier, text];
