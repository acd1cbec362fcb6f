import { expect, test } from 'vitest';
import { commonStandIn } from '../schemas/common.ts';
import { decisionEntryInput, heldDraft } from '../schemas/decision-draft.ts';
import { decisionEntry } from '../schemas/decision-entry.ts';
import { discussionInput } from '../schemas/discussion-input.ts';
import { generalRecord } from '../schemas/general-record.ts';
import { harnessRecord } from '../schemas/harness-record.ts';
import { nextActionInput } from '../schemas/next-action-input.ts';
import { nextActionVerdict } from '../schemas/next-action-verdict.ts';

const published = {
  common: commonStandIn,
  'decision-entry': decisionEntry,
  'decision-entry-input': decisionEntryInput,
  'held-draft': heldDraft,
  'discussion-input': discussionInput,
  'general-record': generalRecord,
  'harness-record': harnessRecord,
  'next-action-input': nextActionInput,
  'next-action-verdict': nextActionVerdict,
};

// After changing a schema, run `npm run report`.
test.for(Object.entries(published))('schemas/%s.schema.json equals its source', async ([name, schema]) => {
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(`../schemas/${name}.schema.json`);
});
