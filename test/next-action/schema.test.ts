import fc from 'fast-check';
import { test } from 'vitest';
import { ourSchema, validatorOf } from '../discussion/discuss.ts';
import { expectAgreement, mostly } from '../support/schema-agreement.ts';
import { needShared, shared } from '../support/shared.ts';

const event = 'registry_completed_event';
const fields =
  'task_id dispatch_id dispatch_cron_id normal_collector_cron_id fallback_callback_cron_id chat_id role';
const binding = Object.fromEntries(fields.split(' ').map((field) => [field, null]));
const text = mostly(['', 'a'], [undefined, 1]);
const flag = mostly([true, false], [undefined, 'true']);
const never = mostly([false], [undefined, true]);
const texts = mostly([[], ['a']], [undefined, 'a', [1]]);

const proposal = fc.record({
  schema: text,
  authority: mostly(['none'], [undefined, 'write']),
  action_mode: mostly(['proposal'], [undefined, 'dispatch']),
  auto_executed: never,
  kind: text,
  source_task_id: text,
  trigger_source: mostly([event], [undefined, null, 'fixed_time_gate']),
  binding: mostly(
    [binding, { ...binding, chat_id: 1, more: 1 }],
    [undefined, [], ...Object.keys(binding).map((field) => ({ ...binding, [field]: undefined }))],
  ),
  summary_candidate: flag,
  summary_inputs_completed: texts,
  payload: mostly([undefined, { a: 1 }], [[], 'a']),
  note: text,
  more: fc.constantFrom(undefined, 1),
});

test("the verdict's schema accepts and rejects what the specification's does", (context) => {
  needShared(context);
  const verdicts =
    'NEXT_ACTION_READY NEXT_ACTION_DEFERRED NEXT_ACTION_BLOCKED TRACK_MISMATCH FORBIDDEN_TRIGGER_SOURCE NO_LEDGER_RECORD';
  expectAgreement(
    ourSchema('next-action-verdict'),
    validatorOf(shared('spec/callback_event_trigger.schema.json')),
    {
      schema: mostly(['anu_v3.callback_event_trigger.v1'], [undefined, 'v2']),
      task_id: mostly(['a'], [undefined, '', 1]),
      verdict: mostly(verdicts.split(' '), [undefined, 'READY']),
      ready: flag,
      trigger_source: mostly([event, null], [undefined, 'dead_man_fallback']),
      fixed_time_used: never,
      dead_man_used: never,
      fallback_pending_non_blocking: flag,
      summary_candidate: flag,
      summary_inputs_completed: texts,
      next_action: fc.oneof(
        { weight: 4, arbitrary: proposal },
        { weight: 1, arbitrary: mostly([null], [undefined, 'a']) },
      ),
      reasons: texts,
      more: mostly([undefined], [1]),
    },
  );
});
