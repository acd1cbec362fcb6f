import { readFileSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { validatorOf } from '../discussion/discuss.ts';
import { manualClock } from '../support/clock.ts';
import { command } from '../support/command.ts';
import { parleyWith } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { needShared, shared } from '../support/shared.ts';
import { id, ledgerOf, line, verdictOn } from './resolve.ts';

const otherTrack = { expect: { dispatch_id: 'd2' } };
const pending = { fallback_status: 'PENDING', fallback_callback_cron_id: 'f1' };

// Each case also meets the conditions of the verdicts after it, where it can.
test.for([
  [
    'FORBIDDEN_TRIGGER_SOURCE',
    '',
    { trigger: 'fixed_time_gate', ...otherTrack },
    'The trigger was "fixed_time_gate"',
  ],
  ['NO_LEDGER_RECORD', line('b', 'COMPLETED'), otherTrack, 'no line for task "a"'],
  [
    'TRACK_MISMATCH',
    line('a', 'FAILED', { dispatch_id: 'd1' }),
    otherTrack,
    'be "d2", but line 1 of the ledger has "d1"',
  ],
  ['NEXT_ACTION_BLOCKED', line('a', 'COMPLETED') + line('a', 'CANCELLED'), {}, 'CANCELLED (line 2 of'],
  ['NEXT_ACTION_DEFERRED', line('a', 'FAILED') + line('a', 'PENDING'), {}, 'PENDING (line 2 of'],
  [
    'NEXT_ACTION_READY',
    line('a', 'COMPLETED', pending),
    { trigger: 'registry_completed_event' },
    'a proposal',
  ],
] as const)('%s, from the command line', async ([verdict, ledger, input, reason], context) => {
  const folder = scratch({
    'ledger.jsonl': ledger,
    'task.json': JSON.stringify({ task_id: 'a', ledger: 'ledger.jsonl', ...input }),
  });
  const { status, stdout } = await command(['run', 'next-action', '--input', `${folder}/task.json`]);
  const record = JSON.parse(stdout);
  const ready = verdict === 'NEXT_ACTION_READY';
  expect(status).toBe(0);
  expect(record).toMatchObject({ verdict, ready, trigger_source: ready ? 'registry_completed_event' : null });
  expect(record.next_action !== null).toBe(ready);
  expect(record.reasons[0]).toContain(reason);
  needShared(context);
  expect(validatorOf(shared('spec/callback_event_trigger.schema.json'))(record)).toBe(true);
});

test('years later a scan gives the same bytes, and the ledger is untouched', async () => {
  const content = line('a', 'RUNNING', pending);
  const ledger = ledgerOf(content);
  const { mtimeMs } = statSync(ledger);
  const clock = manualClock();
  const parley = await parleyWith({ clock });
  const scan = async () =>
    JSON.stringify((await parley.start(id, { input: { task_id: 'a', ledger } })).output);
  const first = await scan();
  clock.advance(1e11);
  expect(await scan()).toBe(first);
  expect(first).toContain('NEXT_ACTION_DEFERRED');
  expect([readFileSync(ledger, 'utf8'), statSync(ledger).mtimeMs]).toEqual([content, mtimeMs]);
});

test.for([
  [pending, true, { cancel_fallback: 'f1' }],
  [{ ...pending, fallback_status: 'pending' }, true, { cancel_fallback: 'f1' }],
  [{ fallback_status: 'PENDING' }, true, {}],
  [{ ...pending, fallback_status: 'FIRED' }, false, {}],
  [{ fallback_callback_cron_id: 'f1' }, false, {}],
  [{}, false, {}],
] as const)(
  'the fallback %j never blocks, and is cancelled only if it is there',
  async ([fields, noted, payload]) => {
    const verdict = await verdictOn(line('a', 'COMPLETED', fields));
    expect(verdict).toMatchObject({ ready: true, fallback_pending_non_blocking: noted });
    expect(verdict.next_action.payload).toEqual(payload);
  },
);

test.for([
  [undefined, false, []],
  [[], false, []],
  [['b', 'c'], false, ['b']],
  [['b', '__proto__'], false, ['b']],
  [['b', 'a', 'b'], true, ['b', 'a']],
] as const)('the summary inputs %j', async ([summary_inputs, candidate, completed]) => {
  const ledger =
    line('c', 'COMPLETED') + line('a', 'COMPLETED') + line('b', 'COMPLETED') + line('c', 'RUNNING');
  expect(await verdictOn(ledger, { summary_inputs })).toMatchObject({
    summary_candidate: candidate,
    summary_inputs_completed: completed,
    next_action: { kind: candidate ? 'summarize' : 'continue' },
  });
});

test('a summary is a candidate while the task itself is not ready', async () => {
  expect(
    await verdictOn(line('b', 'COMPLETED') + line('a', 'RUNNING'), { summary_inputs: ['b'] }),
  ).toMatchObject({
    summary_candidate: true,
    next_action: null,
  });
});

test.for([
  [{ chat_id: 7 }, 'NEXT_ACTION_READY'],
  [{ role: null }, 'NEXT_ACTION_READY'],
  [{ chat_id: '7' }, 'TRACK_MISMATCH'],
  [{ role: 'builder' }, 'TRACK_MISMATCH'],
] as const)('expecting %j of the last line alone gives %s', async ([expected, verdict]) => {
  const ledger = line('a', 'RUNNING', { role: 'builder' }) + line('a', 'COMPLETED', { chat_id: 7 });
  expect(await verdictOn(ledger, { expect: expected })).toMatchObject({ verdict });
});

test.for([
  [{ expect: { dispach_id: 'd' } }, 'Did you mean "dispatch_id"?'],
  [{ ledger: 'postgres://app:s3cret@db/runs' }, /^(?!.*s3cret).*PGPASSWORD/],
] as const)('the input %j is refused', async ([input, message]) => {
  await expect(verdictOn('', input)).rejects.toThrow(message);
});
