import type { Command } from './arguments/command.ts';

type Group = Readonly<Record<string, () => Promise<Command>>>;

/**
 * Every command, under its heading in `parley --help`. Only the one that is called gets loaded.
 */
const groups: Readonly<Record<string, Group>> = {
  'Run a process here and now': {
    ask: async () => (await import('./commands/ask.ts')).ask,
    run: async () => (await import('./commands/run.ts')).run,
    watch: async () => (await import('./commands/watch.ts')).watch,
    entries: async () => (await import('./commands/entries.ts')).entries,
  },
  'Before running': {
    check: async () => (await import('./commands/check.ts')).check,
    types: async () => (await import('./commands/types.ts')).types,
  },
  'Drive a stored run': {
    start: async () => (await import('./commands/start.ts')).start,
    next: async () => (await import('./commands/next.ts')).next,
    answer: async () => (await import('./commands/answer.ts')).answer,
    complete: async () => (await import('./commands/complete.ts')).complete,
    pass: async () => (await import('./commands/pass.ts')).pass,
    link: async () => (await import('./commands/link.ts')).link,
    revoke: async () => (await import('./commands/revoke.ts')).revoke,
    send: async () => (await import('./commands/send.ts')).send,
    publish: async () => (await import('./commands/publish.ts')).publish,
    update: async () => (await import('./commands/update.ts')).update,
    retry: async () => (await import('./commands/retry.ts')).retry,
    cancel: async () => (await import('./commands/cancel.ts')).cancel,
  },
  'Look after the store': {
    runs: async () => (await import('./commands/runs.ts')).runs,
    status: async () => (await import('./commands/status.ts')).status,
    journal: async () => (await import('./commands/journal.ts')).journal,
    decisions: async () => (await import('./commands/decisions.ts')).decisions,
    migrate: async () => (await import('./commands/migrate.ts')).migrate,
    prune: async () => (await import('./commands/prune.ts')).prune,
    copy: async () => (await import('./commands/copy.ts')).copy,
  },
  'Test a process': {
    replay: async () => (await import('./commands/replay.ts')).replay,
    report: async () => (await import('./commands/report.ts')).report,
    explore: async () => (await import('./commands/explore.ts')).explore,
    fork: async () => (await import('./commands/fork.ts')).fork,
  },
  'Keep running': {
    mcp: async () => (await import('./commands/mcp.ts')).mcp,
    serve: async () => (await import('./commands/serve.ts')).serve,
    worker: async () => (await import('./commands/worker.ts')).worker,
  },
};

/** The command of this name or, if there is none, all of them. */
export function loadCommands(name?: string): Promise<{ heading: string; command: Command }[]> {
  const all = Object.entries(groups).flatMap(([heading, group]) =>
    Object.entries(group).map(([key, load]) => ({ heading, key, load })),
  );
  const called = all.filter(({ key }) => key === name);
  return Promise.all(
    (called.length > 0 ? called : all).map(async ({ heading, load }) => ({ heading, command: await load() })),
  );
}
