import type { FromSchema } from 'json-schema-to-ts';
import { draft07, harnessFields, party, preconditions, repositories } from './discussion-parts.ts';
import { discussionRecord } from './discussion-record.ts';

const text = { type: 'string', minLength: 1 } as const;

export const discussionInput = {
  $schema: draft07,
  title: 'Input of a discussion',
  description: 'Give `question` to ask anything, or `open` to ask the harness question.',
  type: 'object',
  properties: {
    question: { ...text, description: 'The one question to put.' },
    id: {
      ...text,
      description: 'Names the question, so that its record can be found in `decided`, or remembered.',
    },
    schema: { description: "A JSON Schema for the reply's `data`." },

    open: {
      type: 'array',
      description:
        'What the harness question is to settle. It takes a `default` only for `repositories` alone: the one to write to.',
      minItems: 1,
      items: { enum: harnessFields },
    },
    candidates: { type: 'array', description: 'The harnesses to choose from.', items: { type: 'string' } },
    knownRepositories: { ...repositories, description: 'Repositories to confirm or correct.' },

    askedOf: { ...party, description: 'Who may answer.' },
    why: { type: 'string', description: 'What is being decided, and what depends on it.' },
    context: { type: 'string', description: 'What the asker has found out so far, in a sentence or two.' },
    verbatim: {
      ...text,
      description: 'Text that is to be approved. Every message shows it whole and unchanged.',
    },
    known: {
      type: 'array',
      description: 'Facts that bear on the question, and where each comes from.',
      items: {
        type: 'object',
        properties: { fact: text, source: { type: 'string' } },
        required: ['fact'],
        additionalProperties: false,
      },
    },
    options: {
      type: 'array',
      description: 'The answers to choose from.',
      items: {
        type: 'object',
        properties: {
          id: text,
          label: { type: 'string' },
          cost: { type: 'string' },
          hardToUndo: { type: ['string', 'boolean'], description: 'What is hard to undo, or just true.' },
        },
        required: ['id'],
        additionalProperties: false,
      },
    },
    other: { type: 'boolean', description: 'Whether an answer outside the options may settle it.' },
    recommend: {
      type: 'object',
      properties: { option: { description: 'An answer that would be valid.' }, why: { type: 'string' } },
      required: ['option'],
      additionalProperties: false,
    },
    default: {
      type: 'object',
      description:
        'Applied after silence, unless it is `hardToUndo`. Giving one declares the decision reversible.',
      properties: {
        option: { description: 'An answer that would be valid.' },
        statedIn: { ...text, description: 'Where the default is laid down, such as a policy.' },
      },
      required: ['option', 'statedIn'],
      additionalProperties: false,
    },
    ifUnsettled: { ...text, description: 'What you will do if nothing is settled, as a sentence.' },
    deadline: {
      type: 'string',
      description: 'An ISO 8601 duration, after which no reply is silence. A follow-up gets it anew.',
    },
    remindEvery: {
      type: 'string',
      description: 'An ISO 8601 duration of a minute or more, between reminders.',
    },
    postTo: {
      type: 'object',
      description: "Where a channel puts the question, in place of the channel's usual place.",
      properties: {
        github: { ...text, description: 'OWNER/REPO#N' },
        slack: { ...text, description: 'A channel.' },
      },
      additionalProperties: false,
    },
    where: {
      type: 'object',
      description: 'Left out, it comes from the calling activity and its lane.',
      properties: { process: text, task: text, role: text, askedRole: text },
      additionalProperties: false,
    },
    moreQuestions: { type: 'integer', minimum: 0, description: 'How many questions follow this one.' },
    undetermined: {
      type: 'array',
      description: 'What the asker could not determine. Each is asked first.',
      items: { enum: preconditions },
    },
    remember: {
      type: 'object',
      description: 'With an `id`: the answer is kept, and its answerer is not asked this again in the scope.',
      properties: {
        scope: { ...text, description: 'Where the answer holds, such as a repository.' },
        for: { type: 'string', description: 'An ISO 8601 duration. An older answer is asked for again.' },
      },
      required: ['scope'],
      additionalProperties: false,
    },
    decided: { type: 'array', description: 'Earlier records, oldest first.', items: discussionRecord },
  },
  required: ['askedOf'],
  additionalProperties: false,
  if: { required: ['open'] },
  then: {
    if: { properties: { open: { type: 'array', contains: { const: 'harness' } } } },
    then: {
      properties: {
        default: {
          not: {},
          description: 'expected none while "harness" is open, as that choice cannot be undone.',
        },
      },
    },
  },
  else: { required: ['question'] },
} as const;

export type DiscussionInput = FromSchema<typeof discussionInput>;
