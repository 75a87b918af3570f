import { defineConfig } from 'vitest/config';

export default defineConfig(({ mode }) => ({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['**/node_modules/**', 'test/fixtures/**', ...(mode === 'quick' ? ['**/*.long.test.ts'] : [])],
    // Most tests wait on child processes, so no core needs to be kept free.
    maxWorkers: '100%',
    testTimeout: 90_000,
    hookTimeout: 90_000,
  },
}));
