import { getJob, listJobs, moveJob, type Job } from './jobs.js';
import { findQueue } from './queues.js';
import { perform } from './tasks.js';

async function work(job: Job): Promise<void> {
  moveJob(job, 'running');
  const ending = await perform(job.task).then(
    (output) => ({ status: 'succeeded' as const, output }),
    (error: Error) => ({ status: 'failed' as const, error: error.message }),
  );
  if (getJob(job.id).status === 'running') moveJob({ ...job, ...ending }, ending.status);
}

/** Starts every waiting job whose queue is not paused, once the current request has been answered. */
export function wakeWorker(): void {
  setImmediate(() => {
    for (const job of listJobs({ status: 'queued' })) {
      if (findQueue(job.queue)?.paused === false) void work(job);
    }
  });
}

/** A job that a restart cut short starts again. */
export function resumeJobs(): void {
  for (const job of listJobs({ status: 'running' })) moveJob(job, 'queued');
  wakeWorker();
}
