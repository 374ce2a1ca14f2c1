import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    // Workers mostly wait for the programs that they start, so no core is kept free.
    maxWorkers: availableParallelism(),
    testTimeout: 60_000,
    hookTimeout: 60_000,
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: ['test/e2e/**', 'test/oracles/**', 'test/package/**', 'test/limits/**'],
        },
      },
      { extends: true, test: { name: 'package', include: ['test/package/*.test.ts'], testTimeout: 600_000 } },
      { extends: true, test: { name: 'limits', include: ['test/limits/*.test.ts'] } },
      { extends: true, test: { name: 'oracles', include: ['test/oracles/*.test.ts'] } },
      {
        extends: true,
        test: {
          name: 'e2e',
          include: ['test/e2e/*.test.ts'],
          testTimeout: 300_000,
          setupFiles: ['test/e2e/offline.ts'],
        },
      },
    ],
  },
});
