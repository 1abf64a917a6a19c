import { buildApp } from './app.js';
import { config } from './config.js';
import { resumeJobs } from './services/index.js';

const describeOnly = process.argv.includes('--openapi');
const app = await buildApp({ openapi: describeOnly });

if (describeOnly) {
  await app.ready();
  console.log(JSON.stringify(app.swagger(), null, 2));
} else {
  await app.listen({ host: '127.0.0.1', port: config.port });
  resumeJobs();
  process.once('SIGTERM', () => void app.close().then(() => process.exit(0)));
}
