import type { FromSchema } from 'json-schema-to-ts';
import { draft07 } from './discussion-parts.ts';

export const verdictFormat = 'anu_v3.callback_event_trigger.v1';
export const completedEvent = 'registry_completed_event';

/** What says which dispatch of a task a ledger's line is about. */
export const bindingFields = [
  'task_id',
  'dispatch_id',
  'dispatch_cron_id',
  'normal_collector_cron_id',
  'fallback_callback_cron_id',
  'chat_id',
  'role',
] as const;

const text = { type: 'string' } as const;
const texts = { type: 'array', items: text } as const;

const proposal = {
  type: 'object',
  properties: {
    schema: { ...text, description: 'Parley writes `parley.next_action.v1`.' },
    authority: { const: 'none' },
    action_mode: { const: 'proposal' },
    auto_executed: { const: false },
    kind: { ...text, description: '`summarize` with a summary candidate, and otherwise `continue`.' },
    source_task_id: text,
    trigger_source: { const: completedEvent },
    binding: {
      type: 'object',
      description:
        "The line's binding fields, with null for those that it lacks. For a stored run, `dispatch_id` defaults to its id and `role` to its process.",
      required: bindingFields,
    },
    summary_candidate: { type: 'boolean' },
    summary_inputs_completed: texts,
    payload: {
      type: 'object',
      description: "`cancel_fallback` is the id of a pending fallback, and `end` a stored run's end event.",
    },
    note: text,
  },
  required: [
    'schema',
    'authority',
    'action_mode',
    'auto_executed',
    'kind',
    'source_task_id',
    'trigger_source',
    'binding',
  ],
} as const;

export const nextActionVerdict = {
  $schema: draft07,
  title: 'Verdict on what may follow a task',
  type: 'object',
  properties: {
    schema: { const: verdictFormat },
    task_id: { type: 'string', minLength: 1 },
    verdict: {
      description: 'The first of these that applies.',
      enum: [
        'FORBIDDEN_TRIGGER_SOURCE',
        'NO_LEDGER_RECORD',
        'TRACK_MISMATCH',
        'NEXT_ACTION_BLOCKED',
        'NEXT_ACTION_DEFERRED',
        'NEXT_ACTION_READY',
      ],
    },
    ready: { type: 'boolean', description: 'Whether the verdict is NEXT_ACTION_READY.' },
    trigger_source: { enum: [completedEvent, null], description: 'Null unless it is ready.' },
    fixed_time_used: { const: false, description: 'No clock has a say in a verdict.' },
    dead_man_used: { const: false, description: 'A fallback that fired has no say in a verdict.' },
    fallback_pending_non_blocking: {
      type: 'boolean',
      description: "Whether the task's line matches `expect`, and its fallback is pending.",
    },
    summary_candidate: {
      type: 'boolean',
      description: 'Whether inputs were declared and all are complete, even if the task is not.',
    },
    summary_inputs_completed: {
      ...texts,
      description: 'The inputs that are complete, in the order declared.',
    },
    next_action: {
      description: 'Null unless it is ready. Whoever reads it decides whether to act.',
      anyOf: [{ type: 'null' }, proposal],
    },
    reasons: { ...texts, description: 'Why, and what a person can do about it.' },
  },
  required: [
    'schema',
    'task_id',
    'verdict',
    'ready',
    'trigger_source',
    'fixed_time_used',
    'dead_man_used',
    'fallback_pending_non_blocking',
    'summary_candidate',
    'summary_inputs_completed',
    'next_action',
    'reasons',
  ],
  additionalProperties: false,
} as const;

export type NextActionVerdict = FromSchema<typeof nextActionVerdict>;
