import type { FromSchema } from 'json-schema-to-ts';
import { draft2020 } from './common.ts';
import { entryFields, type EntryField } from './decision-entry.ts';
import { party } from './discussion-parts.ts';

/** A draft's fields may hold anything: what is wrong with one is asked about, not refused. */
const draftFields = Object.fromEntries(entryFields.map((field) => [field, {}])) as Record<
  EntryField,
  Record<never, never>
>;

const draft = { type: 'object', properties: draftFields, additionalProperties: false } as const;

const settings = {
  askedOf: { ...party, description: 'Who is asked about the gaps; any person if left out.' },
  deadline: {
    type: 'string',
    description: 'An ISO 8601 duration, after which an open question holds the draft.',
  },
  common: { type: 'string', minLength: 1, format: 'path', description: 'The real common.schema.json.' },
} as const;

export const decisionEntryInput = {
  $schema: draft2020,
  title: 'Input of decision-entry',
  description:
    "Any of an entry's fields, either here or in `draft`. The record of a held draft is such an input.",
  type: 'object',
  properties: {
    ...draftFields,
    draft: { ...draft, description: 'Its own `open_items` are research to do, and do not hold it back.' },
    ...settings,
  },
  additionalProperties: false,
} as const;

export const heldDraft = {
  $schema: draft2020,
  title: 'Record of a draft that is held',
  type: 'object',
  properties: {
    draft: { ...draft, description: 'The draft, with every answer so far written in.' },
    open_items: {
      type: 'array',
      description: 'What keeps it from being published, in the order of asking.',
      minItems: 1,
      items: { type: 'string' },
    },
    ...settings,
  },
  required: ['draft', 'open_items'],
  additionalProperties: false,
} as const;

export type DecisionEntryInput = FromSchema<typeof decisionEntryInput>;
export type HeldDraft = FromSchema<typeof heldDraft>;
