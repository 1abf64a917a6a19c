import { defineConfig } from 'vitest/config';

// The tests in these folders need more than Node, git and bash, or more time: `vitest run --mode FOLDER` runs them.
const FURTHER_STEPS = ['browser', 'go', 'python', 'slow'];

export default defineConfig(({ mode }) => ({
  define: { BUILD_ID: JSON.stringify('test'), VERSION: JSON.stringify('0.0.0') },
  test: {
    ...(FURTHER_STEPS.includes(mode)
      ? { include: [`test/${mode}/**/*.test.ts`] }
      : { include: ['test/**/*.test.ts'], exclude: FURTHER_STEPS.map((folder) => `test/${folder}/**`) }),
    maxWorkers: '100%',
    // Loading the source and the compiler anew for each file would take longer than most files' tests.
    isolate: false,
    unstubEnvs: true,
    restoreMocks: true,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
}));
