import type { FromSchema } from 'json-schema-to-ts';
import { harnessFields, preconditions, recordRules } from './discussion-parts.ts';
import { generalRecord } from './general-record.ts';
import { harnessRecord } from './harness-record.ts';

/** A record of either kind, as an end event writes it and `decided` takes it. */
export const discussionRecord = {
  ...recordRules,
  properties: {
    ...harnessRecord.properties,
    ...generalRecord.properties,
    stillOpen: { type: 'array', items: { enum: [...preconditions, 'answer', ...harnessFields] } },
  },
} as const;

export type DiscussionRecord = FromSchema<typeof discussionRecord>;
