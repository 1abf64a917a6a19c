import { createHash, createHmac, timingSafeEqual } from 'node:crypto';

export function sha256(content: string): string {
  return createHash('sha256').update(content).digest('hex');
}

export function sign(content: string, key: string): string {
  return createHmac('sha256', key).update(content).digest('hex');
}

export function safeEqual(left: string, right: string): boolean {
  const [a, b] = [Buffer.from(left), Buffer.from(right)];
  return a.length === b.length && timingSafeEqual(a, b);
}
