import { inspect } from 'node:util';
import { CommanderError } from 'commander';
import type { Run, RunStatus } from '../../../api/run.ts';
import { messageOf, ParleyError, type ErrorCode } from '../../../values/errors.ts';
import { printJson, red, tell } from './terminal.ts';

export const exit = { ok: 0, failed: 1, usage: 2, waiting: 3 } as const;
export type ExitStatus = (typeof exit)[keyof typeof exit];

const byRunStatus: Readonly<Record<RunStatus, ExitStatus>> = {
  ended: exit.ok,
  waiting: exit.waiting,
  running: exit.waiting,
  incident: exit.failed,
  failed: exit.failed,
  stuck: exit.failed,
  cancelled: exit.failed,
};

export function exitStatusOf(run: Run): ExitStatus {
  return byRunStatus[run.status];
}

export function usageError(message: string): ParleyError {
  return new ParleyError('INVALID_OPTION', message);
}

/** Every other code blames the command line or what it names. */
const notTheUsersFault: ReadonlySet<ErrorCode> = new Set<ErrorCode>([
  'STORE_UNAVAILABLE',
  'STORE_FULL',
  'STORE_READ_ONLY',
  'STORE_DAMAGED',
  'CHANNEL_FAILED',
  'UNEXPECTED_STATE',
  'CLOSED',
]);

/** Says what went wrong: on standard error, and with `--json` on standard output too. */
export function reportFailure(thrown: unknown, json: boolean): ExitStatus {
  // Commander has printed its help, version or complaint by now.
  if (thrown instanceof CommanderError) return thrown.exitCode === 0 ? exit.ok : exit.usage;
  onError(thrown);
  if (!(thrown instanceof ParleyError)) {
    if (json) printJson({ error: { code: 'UNEXPECTED', message: messageOf(thrown) } });
    return exit.failed;
  }
  if (json) printJson({ error: { code: thrown.code, message: thrown.message, ...thrown.details } });
  return notTheUsersFault.has(thrown.code) ? exit.failed : exit.usage;
}

/** Says what went wrong, and ends nothing. A bug is shown with its stack. */
export function onError(error: unknown): void {
  tell(red('error: '), error instanceof ParleyError ? error.message : inspect(error));
}
