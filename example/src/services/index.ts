export * from './artifacts.js';
export * from './catalog.js';
export * from './events.js';
export * from './jobs.js';
export * from './queues.js';
export * from './secrets.js';
export { taskSchema, type Task } from './tasks.js';
export * from './webhooks.js';
export { resumeJobs, wakeWorker } from './worker.js';
