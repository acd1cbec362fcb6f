import type { FromSchema } from 'json-schema-to-ts';
import { draft07 } from './discussion-parts.ts';
import { bindingFields } from './next-action-verdict.ts';

const name = { type: 'string', minLength: 1 } as const;

export const nextActionInput = {
  $schema: draft07,
  title: 'Input of next-action',
  type: 'object',
  properties: {
    task_id: { ...name, description: "The task. In a store: a run's id, or PROCESS/KEY." },
    ledger: {
      ...name,
      maxLength: 4096,
      format: 'path',
      description:
        'A JSON Lines file, or a Parley store: a .db or .sqlite file, or a postgres:// URL. The command takes a path as relative to the input file.',
    },
    trigger: { type: 'string', description: 'What prompted the question; a completed event if left out.' },
    expect: {
      type: 'object',
      description: `Binding fields that the task's line must have, in value and type: ${bindingFields.join(', ')}.`,
      properties: Object.fromEntries(bindingFields.map((field) => [field, {}])) as Record<
        (typeof bindingFields)[number],
        Record<never, never>
      >,
      additionalProperties: false,
    },
    summary_inputs: { type: 'array', items: name, description: 'The tasks that a summary would draw on.' },
    watch: { type: 'boolean', description: 'Wait for the line that finishes the task.' },
  },
  required: ['task_id', 'ledger'],
  additionalProperties: false,
} as const;

export type NextActionInput = FromSchema<typeof nextActionInput>;
