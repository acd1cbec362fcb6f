import type { ReadRuns, RunOutline, RunReader } from '../../engine/api/run-reader.ts';
import type { FinalStatus } from '../../engine/api/run.ts';
import type { Ledger, Line } from './ledger.ts';
import { bindingIn } from './ledger-line.ts';

const statusOf: Readonly<Record<FinalStatus, Line['status']>> = {
  ended: 'COMPLETED',
  failed: 'FAILED',
  stuck: 'FAILED',
  cancelled: 'CANCELLED',
};

/** A Parley store as a ledger, in which each run is a task. */
export function storeLedger(target: string, tasks: readonly string[], readRuns: ReadRuns): Ledger {
  let runs: RunReader | undefined;
  return {
    async read() {
      runs ??= await readRuns(target);
      if (!runs) return undefined;
      const lines: (Line | null)[] = [];
      for (const task of tasks) {
        const run = await runs.find(task);
        lines.push(run ? lineOf(task, run) : null);
      }
      return { lines };
    },
    close: async () => runs?.close(),
  };
}

function lineOf(task: string, { run, process, input, finished }: RunOutline): Line {
  return {
    place: `run ${run} of the store`,
    status: finished ? statusOf[finished.status] : 'RUNNING',
    binding: bindingIn({ dispatch_id: run, role: process, ...input, task_id: task }),
    fallback_status: null,
    end: finished?.end,
  };
}
