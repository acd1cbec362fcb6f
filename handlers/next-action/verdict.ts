import type { Context, Json } from '../../engine/index.ts';
import { listOf, show } from '../../engine/values/wording.ts';
import { completedEvent, verdictFormat, type NextActionVerdict } from '../../schemas/next-action-verdict.ts';
import { isStore } from './ledger.ts';
import type { NextActionData } from './task-status.ts';

type Step<Result> = (context: Context<NextActionData>) => Result;

export const A_Propose: Step<object> = ({ data }) => {
  const { task_id: task, line, summary, summary_candidate: isSummary = false } = data;
  const fallback = fallbackToCancel(data);
  return {
    next_action: {
      schema: 'parley.next_action.v1',
      authority: 'none',
      action_mode: 'proposal',
      auto_executed: false,
      kind: isSummary ? 'summarize' : 'continue',
      source_task_id: task,
      trigger_source: completedEvent,
      binding: line!.binding,
      summary_candidate: isSummary,
      summary_inputs_completed: summary!.completed,
      payload: { cancel_fallback: fallback, end: line!.end },
      note: [
        isSummary
          ? `Summarize ${listOf(summary!.completed, 'and')}`
          : `Go on with what follows ${show(task)}`,
        fallback === undefined ? '.' : `, and cancel the fallback ${show(fallback)}.`,
      ].join(''),
    },
  };
};

/** Only a fallback that is pending and has an id can be cancelled. */
function fallbackToCancel({
  fallback_pending_non_blocking: isPending,
  line,
}: NextActionData): Json | undefined {
  const id = line?.binding.fallback_callback_cron_id;
  return isPending && id !== null && id !== '' ? id : undefined;
}

export const End_ForbiddenTriggerSource = ending('FORBIDDEN_TRIGGER_SOURCE', ({ trigger }) => [
  `The trigger was ${show(trigger)}, and only ${show(completedEvent)} may move work on. Ask again when the task's COMPLETED line is written, or watch the ledger for it.`,
]);

export const End_NoLedgerRecord = ending('NO_LEDGER_RECORD', ({ task_id: task, ledger }) => [
  isStore(ledger)
    ? `The store has no run ${show(task)}. Give a run's id, or PROCESS/KEY for one that was started with a key.`
    : `The ledger has no line for task ${show(task)}. Check the id, and that whatever dispatched the task writes to this ledger.`,
]);

export const End_TrackMismatch = ending('TRACK_MISMATCH', ({ mismatches, expect, line }) => [
  ...mismatches!.map(
    (field) =>
      `Expected ${field} to be ${show(expect![field])}, but ${line!.place} has ${show(line!.binding[field])}.`,
  ),
  'That may be another dispatch of the task. Find out which is yours before anything follows from it.',
]);

export const End_Blocked = ending('NEXT_ACTION_BLOCKED', (data) => [
  `${stateOf(data)} Nothing may follow it: find out why, then dispatch it again or drop what depends on it.`,
]);

export const End_Deferred = ending('NEXT_ACTION_DEFERRED', (data) => [
  `${stateOf(data)} Ask again when it is COMPLETED, or watch the ledger. Time passing will not make it ready.`,
]);

export const End_Ready = ending('NEXT_ACTION_READY', (data) => [
  `${stateOf(data)} The next action is a proposal: nothing is done until somebody acts on it.`,
]);

function stateOf({ task_id: task, line }: NextActionData): string {
  const end = line!.end === undefined ? '' : `, which ended at ${line!.end}`;
  return `Task ${show(task)} is ${line!.status} (${line!.place}${end}).`;
}

/** A verdict holds no time, no path and no id of its own run, so that every scan gives the same bytes. */
function ending(
  verdict: NextActionVerdict['verdict'],
  reasons: (data: NextActionData) => string[],
): Step<NextActionVerdict> {
  const ready = verdict === 'NEXT_ACTION_READY';
  return ({ data }) => ({
    schema: verdictFormat,
    task_id: data.task_id,
    verdict,
    ready,
    trigger_source: ready ? completedEvent : null,
    fixed_time_used: false,
    dead_man_used: false,
    fallback_pending_non_blocking: data.fallback_pending_non_blocking ?? false,
    summary_candidate: data.summary_candidate ?? false,
    summary_inputs_completed: data.summary?.completed ?? [],
    next_action: (ready && data.next_action) || null,
    reasons: [...reasons(data), ...remarks(data)],
  });
}

function remarks({
  fallback_pending_non_blocking: isPending,
  summary,
  summary_candidate: isSummary,
  reading,
}: NextActionData): string[] {
  return [
    isPending && 'Its fallback is pending, which blocks nothing.',
    isSummary && 'Every summary input is complete, so a summary is a candidate.',
    !!summary?.waiting.length && `A summary still needs ${listOf(summary.waiting, 'and')} to complete.`,
    reading?.tail?.isWhole === false &&
      `Line ${reading.tail.number} of the ledger is half written, and does not count yet.`,
  ].filter((remark) => typeof remark === 'string');
}
