import { draft07, harnessFields, harnessValues, recordFields, recordRules } from './discussion-parts.ts';

export const harnessRecord = {
  $schema: draft07,
  title: 'Record of the harness question',
  ...recordRules,
  properties: {
    ...recordFields,
    ...harnessValues,
    stillOpen: { type: 'array', items: { enum: harnessFields } },
  },
} as const;
