import { defineConfig } from 'vitest/config';

export default defineConfig({
  define: { BUILD_ID: JSON.stringify('test'), VERSION: JSON.stringify('0.0.0') },
  test: { include: ['test/**/*.test.ts'], testTimeout: 120_000, hookTimeout: 120_000 },
});
