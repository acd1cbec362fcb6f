import { draft07, generalValues, preconditions, recordFields, recordRules } from './discussion-parts.ts';

export const generalRecord = {
  $schema: draft07,
  title: 'Record of any other question',
  ...recordRules,
  properties: {
    ...recordFields,
    ...generalValues,
    stillOpen: { type: 'array', items: { enum: [...preconditions, 'answer'] } },
  },
} as const;
