import { isDeepStrictEqual } from 'node:util';
import type { ReadRuns } from '../../engine/api/run-reader.ts';
import type { Context } from '../../engine/index.ts';
import { pause } from '../../engine/values/pause.ts';
import { unreadable } from '../../engine/values/read-file.ts';
import type { NextActionInput } from '../../schemas/next-action-input.ts';
import { bindingFields, type NextActionVerdict } from '../../schemas/next-action-verdict.ts';
import { openLedger, type Ledger, type Line, type Reading } from './ledger.ts';

/** What the gateways decide on. */
export interface TaskStatus {
  readonly line: Line | null;
  /** The fields of `expect` in which the line differs. */
  readonly mismatches: readonly (typeof bindingFields)[number][];
  readonly summary: { readonly completed: string[]; readonly waiting: string[] };
  readonly reading: Reading | null;
}

export type NextActionData = NextActionInput &
  Partial<TaskStatus> &
  Partial<Pick<NextActionVerdict, 'summary_candidate' | 'fallback_pending_non_blocking' | 'next_action'>>;

// Polling, because change notifications miss network folders, and a file that is replaced or yet to be made.
const pollMilliseconds = 100;

export function A_ReadLedger(
  { data, signal }: Context<NextActionData>,
  readRuns: ReadRuns,
): Promise<TaskStatus> {
  return withLedger(data, readRuns, async (ledger) => {
    const reading = await ledger.read(undefined, signal);
    // A mistyped path is not to pass for a ledger in which the task has no line.
    if (!reading && !data.watch) throw unreadable(data.ledger, { code: 'ENOENT' });
    return taskStatusOf(data, reading);
  });
}

export function A_AwaitLine(
  { data, signal, notify }: Context<NextActionData>,
  readRuns: ReadRuns,
): Promise<TaskStatus> {
  const { task_id: task, line } = data;
  const state = line ? `is ${line.status}` : data.reading ? 'has no line yet' : 'has no ledger yet';
  notify(`Watching ${data.ledger}: task ${JSON.stringify(task)} ${state}.`);
  return withLedger(data, readRuns, async (ledger) => {
    for (let reading = data.reading ?? undefined; ; signal.throwIfAborted()) {
      reading = await ledger.read(reading, signal);
      const status = taskStatusOf(data, reading);
      const isSame = status.line?.status === line?.status && status.mismatches.length === 0;
      if (!isSame) return status;
      await pause(pollMilliseconds, signal);
    }
  });
}

async function withLedger<T>(
  data: NextActionData,
  readRuns: ReadRuns,
  use: (ledger: Ledger) => Promise<T>,
): Promise<T> {
  const ledger = await openLedger(data.ledger, tasksOf(data), readRuns);
  try {
    return await use(ledger);
  } finally {
    await ledger.close();
  }
}

export function tasksOf({ task_id: task, summary_inputs: inputs = [] }: NextActionData): string[] {
  return [task, ...new Set(inputs)];
}

export function taskStatusOf(data: NextActionData, reading: Reading | undefined): TaskStatus {
  const last = reading?.tail?.line;
  const [, ...inputs] = tasksOf(data);
  const [line = null, ...inputLines] = tasksOf(data).map((task, at) =>
    last?.binding.task_id === task ? last : reading?.lines[at],
  );
  const { expect = {} } = data;
  const isComplete = (at: number): boolean => inputLines[at]?.status === 'COMPLETED';
  return {
    line,
    mismatches: bindingFields.filter(
      (field) => line && field in expect && !isDeepStrictEqual(expect[field], line.binding[field]),
    ),
    summary: {
      completed: inputs.filter((_, at) => isComplete(at)),
      waiting: inputs.filter((_, at) => !isComplete(at)),
    },
    reading: reading ?? null,
  };
}
