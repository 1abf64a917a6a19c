import { setTimeout as sleep } from 'node:timers/promises';
import { checkUrl, object, REQUEST_TIMEOUT_MS, text } from '../lib/index.js';
import { revealSecret } from './secrets.js';

export interface Task {
  type: 'echo' | 'sleep' | 'fail' | 'request';
  text?: string;
  ms?: number;
  url?: string;
  secret?: string;
}

export const taskSchema = object(
  { type: { type: 'string', enum: ['echo', 'sleep', 'fail', 'request'] } },
  { text, ms: { type: 'integer', minimum: 0, maximum: 600_000 }, url: text, secret: text },
);

async function request(task: Task): Promise<string> {
  const response = await fetch(checkUrl(task.url ?? ''), {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      ...(task.secret && { authorization: `Bearer ${revealSecret(task.secret)}` }),
    },
    body: JSON.stringify({ kind: 'request', text: task.text }),
    redirect: 'manual',
    signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
  });
  if (!response.ok) throw new Error(`The service answered ${response.status}`);
  return response.text();
}

/** Resolves with the task's output, or rejects with the reason it failed. */
export async function perform(task: Task): Promise<string> {
  switch (task.type) {
    case 'echo':
      return task.text ?? '';
    case 'sleep':
      return sleep(task.ms ?? 0, 'awake');
    case 'fail':
      throw new Error(task.text ?? 'Failed as asked');
    case 'request':
      return request(task);
  }
}
