import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const source = (file: string): string => fileURLToPath(new URL(file, import.meta.url));

const all = ['test/**/*.test.ts', 'docs/examples/**/*.test.ts'];

/** What `npm run test:quick` leaves out. */
const slow = [
  // These need PostgreSQL, a browser, a terminal or the registry.
  'test/postgres/*.test.ts',
  'test/formats/*.test.ts',
  'test/next-action/store.test.ts',
  'test/web/{inbox-page,run-page,report,serve}.test.ts',
  'test/web/forms.test.ts',
  'test/web/{revoke,sign-in}.test.ts',
  'test/web/{run-marks,run-following,runs-page}.test.ts',
  'test/web/{decisions-page,team-pages}.test.ts',
  'test/decision-entry/page.test.ts',
  'test/mcp/harness.test.ts',
  'test/github/commands.test.ts',
  'test/slack/commands.test.ts',
  'test/web/{inbox-*,session}.test.ts',
  'test/cli/picker.test.ts',
  'test/package/install.test.ts',
  // These start many programs.
  'test/durability/*.test.ts',
  'test/store/sqlite-faults.test.ts',
  'test/cli/{copy-folder,handlers,imports,telemetry}.test.ts',
  'test/package/bundlers.test.ts',
  'test/web/library-links.test.ts',
  'test/mcp/{ask,harness-calls,http,workflow}.test.ts',
  'test/agents/{approval-channels,replay-and-commands}.test.ts',
  'docs/examples/{agent,approvals}/*.test.ts',
  'test/replay/commands.test.ts',
  'test/check/{types,data-types}.test.ts',
  'test/next-action/watch.test.ts',
  'test/package/report.test.ts',
  'test/manual/{channels,first-steps,library,shell-examples}.test.ts',
  'docs/examples/next-action/*.test.ts',
  // These wait for real time to pass, or for a stock bpmn-engine.
  'test/bpmn-engine/*.test.ts',
  'test/agents/approval.test.ts',
  'test/mcp/protocol.test.ts',
  'test/slack/{answers,failures,text,unread-threads}.test.ts',
  // These try hundreds of cases, or very large ones.
  'test/semantics/{oracle,snapshots}.test.ts',
  'test/engine/{limits,stepper}.test.ts',
  'test/discussion/{corpus,rules}.test.ts',
  'test/data/scenarios.test.ts',
  'test/replay/every-case.test.ts',
  'test/mending/random-positions.test.ts',
  'test/explore/explore.test.ts',
  'test/group-decision/every-path.test.ts',
  'test/check/dead-join.test.ts',
  'test/decide/feel.test.ts',
  'test/store/sqlite-scale.test.ts',
  'test/next-action/ledger-file.test.ts',
];

export default defineConfig({
  resolve: {
    alias: [
      { find: /^parley-bpmn$/, replacement: source('index.ts') },
      { find: /^parley-bpmn\/agents$/, replacement: source('agents.ts') },
      { find: /^parley-bpmn\/bpmn-engine$/, replacement: source('bpmn-engine.ts') },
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
