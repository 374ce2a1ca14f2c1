import { defineConfig } from 'vitest/config';

/** The source loads some modules late with `require`, which the bundler understands and Node does not for TypeScript. */
const requireAsImport = {
  name: 'require-as-import',
  enforce: 'pre' as const,
  transform(code: string, id: string) {
    const paths: string[] = [];
    const replaced = code.replace(/\brequire\('(\.[^']+\.ts)'\)/g, (_call, path) => `late${paths.push(path) - 1}`);
    if (!id.includes('/src/') || paths.length === 0) return undefined;
    return `${replaced}\n${paths.map((path, index) => `import * as late${index} from '${path}';`).join('\n')}`;
  },
};

export default defineConfig({
  plugins: [requireAsImport],
  test: {
    testTimeout: 60_000,
    hookTimeout: 60_000,
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: ['test/e2e/**', 'test/oracles/**', 'test/package/**'],
        },
      },
      { extends: true, test: { name: 'package', include: ['test/package/*.test.ts'], testTimeout: 600_000 } },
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
