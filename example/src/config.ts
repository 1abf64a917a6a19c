export const config = {
  port: Number(process.env.PORT ?? 3000),
  apiKey: process.env.API_KEY ?? '',
  dataDir: process.env.DATA_DIR ?? '.featuremap/example-data',
  logLevel: process.env.LOG_LEVEL ?? 'info',
  maxQueues: Number(process.env.MAX_QUEUES ?? 10),
};
