import { draft2020 } from './common.ts';

const common = (name: string): { $ref: string } => ({ $ref: `common.schema.json#/$defs/${name}` });
const text = (description: string): { type: 'string'; description: string } => ({
  type: 'string',
  description,
});

export const decisionEntry = {
  $schema: draft2020,
  title: 'Entry about one decision',
  type: 'object',
  properties: {
    type: { const: 'decision' },
    id: common('id'),
    title: text('What the entry is listed as.'),
    status: common('status'),
    date: text('When, in words. It may hold several dates.'),
    date_start: text('The first of them, as an ISO year or date.'),
    date_end: text('The last of them, likewise.'),
    body: text('Who decided, by name.'),
    instrument: {
      description: 'The form that it took; `none` if it was never put in writing.',
      enum: [
        'statute',
        'order',
        'tariff',
        'franchise',
        'rate-schedule',
        'agreement',
        'regulation',
        'settlement',
        'executive-order',
        'none',
      ],
    },
    what_was_decided: text('The decision itself.'),
    what_it_enabled: text('What could happen because of it.'),
    who_paid: text('Who bore the cost, or that the instrument leaves it unallocated.'),
    absence: text('What was left undecided, and where that was looked for.'),
    citation: text('Enough for a stranger to find the instrument.'),
    primary_text_url: text('Where the instrument can be read.'),
    primary_text_read: {
      type: 'boolean',
      description: 'True makes the entry verified; otherwise it is secondary.',
    },
    eras: common('eras'),
    tier: common('tier'),
    geography: text('The area or class of customers that it covered.'),
    sources: { type: 'array', minItems: 1, items: common('source') },
    open_items: {
      type: 'array',
      items: { type: 'string' },
      description: 'Research that remains to be done.',
    },
    related: { type: 'array', items: common('entry_ref') },
    reading: text('The chapter of a narrative that tells of it.'),
  },
  required: [
    'type',
    'id',
    'title',
    'date',
    'body',
    'what_was_decided',
    'what_it_enabled',
    'who_paid',
    'citation',
    'eras',
    'tier',
    'sources',
  ],
  additionalProperties: false,
} as const;

export type EntryField = keyof typeof decisionEntry.properties;

export const entryFields = Object.keys(decisionEntry.properties) as readonly EntryField[];
