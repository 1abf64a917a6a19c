import { config } from '../config.js';
import { checkName, conflict, DEFAULT_QUEUE, found, Store } from '../lib/index.js';

export interface Queue {
  name: string;
  paused: boolean;
}

const queues = new Store<Queue>('queues');

export function findQueue(name: string): Queue | undefined {
  return queues.lookup(name) ?? (name === DEFAULT_QUEUE ? { name, paused: false } : undefined);
}

export function listQueues(): Queue[] {
  const created = queues.all().filter((queue) => queue.name !== DEFAULT_QUEUE);
  return [found(findQueue(DEFAULT_QUEUE), 'queue'), ...created];
}

export function createQueue(name: string, paused: boolean): Queue {
  if (findQueue(checkName(name))) throw conflict(`The queue ${name} exists`);
  if (listQueues().length >= config.maxQueues) throw conflict(`There are at most ${config.maxQueues} queues`);
  return queues.save(name, { name, paused });
}

export function pauseQueue(name: string, paused: boolean): Queue {
  return queues.save(name, { ...found(findQueue(name), 'queue'), paused });
}

// Known bug, kept on purpose (see the README): a queue with waiting jobs should be refused with 409.
export function deleteQueue(name: string): void {
  if (name === DEFAULT_QUEUE) throw conflict('The default queue stays');
  found(findQueue(name), 'queue');
  queues.remove(name);
}
