import { defineConfig } from 'vitest/config';

// The tests under test/browser need Chromium, so they have a mode of their own.
export default defineConfig(({ mode }) => ({
  define: { BUILD_ID: JSON.stringify('test'), VERSION: JSON.stringify('0.0.0') },
  test: {
    ...(mode === 'browser'
      ? { include: ['test/browser/*.test.ts'] }
      : { include: ['test/**/*.test.ts'], exclude: ['test/browser/**'] }),
    maxWorkers: '100%',
    unstubEnvs: true,
    restoreMocks: true,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
}));
