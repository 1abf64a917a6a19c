import { conflict, DEFAULT_QUEUE, found, invalid, MAX_ATTEMPTS, newId, Store } from '../lib/index.js';
import { publish } from './events.js';
import { findQueue } from './queues.js';
import type { Task } from './tasks.js';
import { notifyWebhooks } from './webhooks.js';

export const JOB_STATUSES = ['queued', 'running', 'succeeded', 'failed', 'cancelled'] as const;
export type JobStatus = (typeof JOB_STATUSES)[number];

export interface Job {
  id: string;
  queue: string;
  task: Task;
  status: JobStatus;
  attempt: number;
  output?: string;
  error?: string;
}

const jobs = new Store<Job>('jobs');

export function getJob(id: string): Job {
  return found(jobs.lookup(id), 'job');
}

export function listJobs(filter: { status?: JobStatus; queue?: string } = {}): Job[] {
  return jobs
    .all()
    .filter((job) => filter.status === undefined || job.status === filter.status)
    .filter((job) => filter.queue === undefined || job.queue === filter.queue);
}

/** Every change of status is stored, then announced as `job.STATUS`. */
export function moveJob(job: Job, status: JobStatus): Job {
  const moved = jobs.save(job.id, { ...job, status });
  notifyWebhooks(publish(`job.${status}`, job.id));
  return moved;
}

export function submitJob(task: Task, queue = DEFAULT_QUEUE): Job {
  if (!findQueue(queue)) throw invalid(`There is no queue ${queue}`);
  return moveJob({ id: newId('job'), queue, task, status: 'queued', attempt: 1 }, 'queued');
}

export function cancelJob(id: string): Job {
  const job = getJob(id);
  if (job.status !== 'queued' && job.status !== 'running') throw conflict(`The job has ended: ${job.status}`);
  return moveJob(job, 'cancelled');
}

export function retryJob(id: string): Job {
  const job = getJob(id);
  if (job.status !== 'failed') throw conflict('Only a failed job can be retried');
  if (job.attempt >= MAX_ATTEMPTS) throw conflict(`A job has at most ${MAX_ATTEMPTS} attempts`);
  return moveJob({ ...job, attempt: job.attempt + 1, error: undefined }, 'queued');
}
