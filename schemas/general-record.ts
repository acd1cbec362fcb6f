import { draft07, generalValues, preconditions, recordFields, recordRules } from './discussion-parts.ts';

export const generalRecord = {
  $schema: draft07,
  title: 'Record of a question',
  ...recordRules,
  properties: {
    ...recordFields,
    ...generalValues,
    stillOpen: {
      type: 'array',
      description: 'What an unsettled question has left open.',
      items: { enum: [...preconditions, 'answer'] },
    },
  },
} as const;
