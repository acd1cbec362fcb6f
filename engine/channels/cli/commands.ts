import type { Command } from './command.ts';
import { answer } from './commands/answer.ts';
import { ask } from './commands/ask.ts';
import { cancel } from './commands/cancel.ts';
import { complete } from './commands/complete.ts';
import { journal } from './commands/journal.ts';
import { next } from './commands/next.ts';
import { prune } from './commands/prune.ts';
import { retry } from './commands/retry.ts';
import { run } from './commands/run.ts';
import { runs } from './commands/runs.ts';
import { send } from './commands/send.ts';
import { start } from './commands/start.ts';
import { status } from './commands/status.ts';
import { worker } from './commands/worker.ts';

/** Every command, under its heading in `parley --help`. Each has a section in docs/commands.md. */
export const commands: Readonly<Record<string, readonly Command[]>> = {
  'Run a process here and now': [ask, run],
  'Drive a stored run': [start, next, answer, complete, send, retry, cancel],
  'Look after the store': [runs, status, journal, prune],
  'Keep running': [worker],
};
