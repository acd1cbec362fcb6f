import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const source = (file: string): string => fileURLToPath(new URL(file, import.meta.url));

const all = ['test/**/*.test.ts', 'docs/examples/**/*.test.ts'];

/** What needs PostgreSQL, a browser, a terminal or the registry, or starts many programs. */
const slow = [
  'test/postgres/*.test.ts',
  'test/package/{install,report}.test.ts',
  'test/durability/{disks,kills,programs,races}.test.ts',
  'test/web/{inbox-page,run-page,report,serve}.test.ts',
  'test/mcp/harness.test.ts',
  'test/cli/picker.test.ts',
  'test/check/types.test.ts',
  'test/next-action/store.test.ts',
];

export default defineConfig({
  resolve: {
    alias: [
      { find: /^parley-bpmn$/, replacement: source('index.ts') },
      { find: /^parley-bpmn\/agents$/, replacement: source('agents.ts') },
      { find: /^parley-bpmn\/testing$/, replacement: source('testing.ts') },
    ],
  },
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Loading the engine takes longer than most files' tests, so a worker keeps it from file to file.
    isolate: false,
    maxWorkers: '100%',
    projects: [
      { extends: true, test: { name: 'quick', include: all, exclude: [...slow, '**/node_modules/**'] } },
      {
        extends: true,
        test: {
          name: 'slow',
          include: slow,
          globalSetup: 'test/support/global-setup.ts',
          setupFiles: 'test/support/file-setup.ts',
        },
      },
    ],
  },
});
