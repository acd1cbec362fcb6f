import type { Parley, WorkOptions } from '../api/parley.ts';
import type { Run } from '../api/run.ts';
import { runnerOf } from '../runtime/create-engine.ts';
import { announce } from '../runtime/operations/notices.ts';
import { tick } from '../runtime/operations/work.ts';

/** One round of `work`: all that is due now, then the notices that are owed. Gives the runs that moved. */
export async function workOnce(
  parley: Parley,
  { concurrency, onNotice }: Pick<WorkOptions, 'concurrency' | 'onNotice'>,
): Promise<readonly Run[]> {
  const runner = runnerOf(parley);
  try {
    return await tick(runner, concurrency);
  } finally {
    if (onNotice) await announce(runner.repository, onNotice, runner.closed);
  }
}
