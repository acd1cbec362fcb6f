import type { JsonObject } from '../../engine/index.ts';
import { bindingIn } from './ledger-line.ts';
import { statuses, type Line } from './ledger.ts';
import { taskStatusOf, tasksOf, type NextActionData, type TaskStatus } from './task-status.ts';

const task = { task_id: 'build', ledger: 'ledger.jsonl' };

export const examples = [task, { ...task, expect: { dispatch_id: 'd-1' }, summary_inputs: ['lint'] }];

/** What a ledger could say: nothing, another dispatch, or each status, with the summary's inputs complete or not. */
function possibleStatuses(given: JsonObject): TaskStatus[] {
  const data = given as NextActionData;
  const [id, ...inputs] = tasksOf(data);
  const lineOf = (status: Line['status'], fields: JsonObject, fallback: string | null = null): Line => ({
    place: 'an example line',
    status,
    binding: bindingIn(fields),
    fallback_status: fallback,
  });
  const expected = { fallback_callback_cron_id: 'an-example', ...(data.expect as JsonObject), task_id: id! };
  const lines = [
    null,
    lineOf('COMPLETED', { task_id: id! }),
    ...statuses.flatMap((status) => [lineOf(status, expected), lineOf(status, expected, 'PENDING')]),
  ];
  return lines.flatMap((line) =>
    (['COMPLETED', 'RUNNING'] as const).map((status) => {
      const others = inputs.map((each) => (each === id ? line : lineOf(status, { task_id: each })));
      return taskStatusOf(data, { lines: [line, ...others] });
    }),
  );
}

export const standIns = { A_ReadLedger: possibleStatuses, A_AwaitLine: possibleStatuses };
