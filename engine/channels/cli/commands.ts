import type { Command } from './arguments/command.ts';

type Group = Readonly<Record<string, readonly [summary: string, load: () => Promise<Command>]>>;

/** What `parley --help` shows is here, so that only the command that is called gets loaded. */
const groups: Readonly<Record<string, Group>> = {
  'Run a process here and now': {
    ask: ['put one question, and print its record', async () => (await import('./commands/ask.ts')).ask],
    run: ['run a process, and print its record', async () => (await import('./commands/run.ts')).run],
    watch: [
      "wait for a task to finish in a ledger, and print next-action's verdict",
      async () => (await import('./commands/watch.ts')).watch,
    ],
    entries: [
      'check a folder of decision entries, and draw its page',
      async () => (await import('./commands/entries.ts')).entries,
    ],
  },
  'Before running': {
    check: [
      'find faults in diagrams and bindings, without running',
      async () => (await import('./commands/check.ts')).check,
    ],
    types: [
      'write TypeScript types for the ids, branches and data of diagrams',
      async () => (await import('./commands/types.ts')).types,
    ],
  },
  'Drive a stored run': {
    start: ['start a run in the store', async () => (await import('./commands/start.ts')).start],
    next: [
      'show what can be done now, with the commands that do it',
      async () => (await import('./commands/next.ts')).next,
    ],
    answer: ["reply to a run's open question", async () => (await import('./commands/answer.ts')).answer],
    complete: [
      'complete a task, or take a branch',
      async () => (await import('./commands/complete.ts')).complete,
    ],
    pass: [
      'pass a question or a task to somebody else',
      async () => (await import('./commands/pass.ts')).pass,
    ],
    link: [
      'make a link that answers one question, or that signs in',
      async () => (await import('./commands/link.ts')).link,
    ],
    revoke: [
      'stop one token or link from working',
      async () => (await import('./commands/revoke.ts')).revoke,
    ],
    send: ['send a run a message or a signal', async () => (await import('./commands/send.ts')).send],
    publish: [
      'send a message to the run that waits for it, or a signal to all',
      async () => (await import('./commands/publish.ts')).publish,
    ],
    update: ["mend a run's data", async () => (await import('./commands/update.ts')).update],
    retry: [
      'try the steps that hold an incident again',
      async () => (await import('./commands/retry.ts')).retry,
    ],
    cancel: ['stop a run for good', async () => (await import('./commands/cancel.ts')).cancel],
  },
  'Look after the store': {
    runs: ['list runs, latest moved first', async () => (await import('./commands/runs.ts')).runs],
    status: ['show a run as it is stored', async () => (await import('./commands/status.ts')).status],
    journal: ['show all that happened in a run', async () => (await import('./commands/journal.ts')).journal],
    decisions: [
      'list, search, export or withdraw remembered answers',
      async () => (await import('./commands/decisions.ts')).decisions,
    ],
    migrate: [
      'move waiting runs to edited diagrams',
      async () => (await import('./commands/migrate.ts')).migrate,
    ],
    prune: ['delete old finished runs', async () => (await import('./commands/prune.ts')).prune],
    copy: [
      'copy every run to another store, or to or from a folder',
      async () => (await import('./commands/copy.ts')).copy,
    ],
  },
  'Test a process': {
    replay: [
      "play journals or records against today's diagrams",
      async () => (await import('./commands/replay.ts')).replay,
    ],
    report: [
      'draw a path, coverage or diagrams on one self-contained HTML page',
      async () => (await import('./commands/report.ts')).report,
    ],
    explore: ['walk every path of a process', async () => (await import('./commands/explore.ts')).explore],
    fork: [
      'start a new run from a point of a journal, with another answer',
      async () => (await import('./commands/fork.ts')).fork,
    ],
  },
  'Keep running': {
    mcp: [
      'let an agent drive processes and ask questions, as an MCP server',
      async () => (await import('./commands/mcp.ts')).mcp,
    ],
    serve: [
      'serve the inbox, the run pages, the JSON API and MCP',
      async () => (await import('./commands/serve.ts')).serve,
    ],
    worker: [
      'fire timers, and carry on interrupted runs',
      async () => (await import('./commands/worker.ts')).worker,
    ],
  },
};

export const commands = Object.entries(groups).flatMap(([heading, group]) =>
  Object.entries(group).map(([name, [summary, load]]) => ({ heading, name, summary, load })),
);
