import type { FromSchema } from 'json-schema-to-ts';
import { discussionInput } from './discussion-input.ts';
import { draft07, generalValues, party } from './discussion-parts.ts';
import { generalRecord } from './general-record.ts';

const {
  askedOf: _askedOf,
  open: _open,
  candidates: _candidates,
  knownRepositories: _knownRepositories,
  undetermined: _undetermined,
  default: _default,
  decided: _decided,
  remember: _remember,
  ...passedOn
} = discussionInput.properties;

/** The fields that mean the same as in a discussion, and that each discussion is given. */
export const questionFields = passedOn;

export const groupDecisionInput = {
  $schema: draft07,
  title: 'Input of a group decision',
  type: 'object',
  properties: {
    ...questionFields,
    id: { ...questionFields.id, description: 'Names the question in the record and in each vote.' },
    askedOf: {
      type: 'array',
      description: 'The members, who are all asked at once. Each needs an id of their own.',
      minItems: 1,
      maxItems: 200,
      items: party,
    },
    needs: {
      anyOf: [{ type: 'integer', minimum: 1 }, { const: 'all' }],
      description: 'How many members have to give the same answer, or "all". Left out, 1.',
    },
    veto: {
      type: 'array',
      description: 'The ids of options that one vote decides, whatever the others say.',
      items: { type: 'string' },
    },
    escalateTo: {
      type: 'array',
      description: 'Who is asked, in turn, if the members do not decide. Each decides alone.',
      maxItems: 200,
      items: party,
    },
    remember: {
      not: {},
      description:
        'expected none for a group, as a remembered answer is no vote. Use a key to ask only once.',
    },
    default: { description: 'Never stated or applied, as it is no vote. Giving one logs a warning.' },
    decided: { description: 'Never counted, as everybody is asked afresh. Giving any logs a warning.' },
  },
  required: ['question', 'askedOf'],
  additionalProperties: false,
} as const;

const { $schema: _dialect, title: _title, ...vote } = generalRecord;

export const groupDecisionRecord = {
  $schema: draft07,
  title: 'Record of a group decision',
  type: 'object',
  properties: {
    outcome: generalRecord.properties.outcome,
    id: generalValues.id,
    answer: generalValues.answer,
    other: generalValues.other,
    decidedBy: { enum: ['agreement', 'veto', 'escalation'], description: 'Absent when it is unsettled.' },
    votes: {
      type: 'array',
      description: 'The record of each answer that counted, oldest first. Nobody has two.',
      items: vote,
    },
  },
  required: ['outcome', 'votes'],
  additionalProperties: false,
  if: { properties: { outcome: { const: 'settled' } } },
  then: { required: ['answer', 'decidedBy'] },
} as const;

export type GroupDecisionInput = FromSchema<typeof groupDecisionInput>;
export type GroupDecisionRecord = FromSchema<typeof groupDecisionRecord>;
