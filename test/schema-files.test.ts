import { readdirSync, readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { expect, test } from 'vitest';
import { pathMediaType } from '../engine/values/path-fields.ts';
import { commonStandIn } from '../schemas/common.ts';
import { decisionEntryInput, heldDraft } from '../schemas/decision-draft.ts';
import { decisionEntry } from '../schemas/decision-entry.ts';
import { discussionInput } from '../schemas/discussion-input.ts';
import { generalRecord } from '../schemas/general-record.ts';
import { groupDecisionInput, groupDecisionRecord } from '../schemas/group-decision.ts';
import { harnessRecord } from '../schemas/harness-record.ts';
import { nextActionInput } from '../schemas/next-action-input.ts';
import { nextActionVerdict } from '../schemas/next-action-verdict.ts';

const published = {
  common: commonStandIn,
  'decision-entry': { ...decisionEntry, $defs: commonStandIn.$defs },
  'decision-entry-input': decisionEntryInput,
  'held-draft': heldDraft,
  'discussion-input': discussionInput,
  'general-record': generalRecord,
  'group-decision-input': groupDecisionInput,
  'group-decision-record': groupDecisionRecord,
  'harness-record': harnessRecord,
  'next-action-input': nextActionInput,
  'next-action-verdict': nextActionVerdict,
};

/** A published file refers to no other, and has no format of Parley's own. */
const textOf = (schema: object) =>
  `${JSON.stringify(schema, null, 2)}\n`
    .replaceAll('"common.schema.json#', '"#')
    .replaceAll('"format": "path"', `"contentMediaType": "${pathMediaType}"`);

// After changing a schema, run `npm run report`.
test.for(Object.entries(published))('schemas/%s.schema.json equals its source', async ([name, schema]) => {
  await expect(textOf(schema)).toMatchFileSnapshot(`../schemas/${name}.schema.json`);
});

const folder = new URL('../schemas/', import.meta.url);

test.for(readdirSync(folder).filter((name) => name.endsWith('.json')))(
  'schemas/%s loads by itself in a strict ajv',
  (name) => {
    const schema = JSON.parse(readFileSync(new URL(name, folder), 'utf8'));
    const ajv = new (schema.$schema.includes('2020-12') ? Ajv2020 : Ajv)({ logger: false });
    expect(addFormats(ajv).compile(schema)(7)).toBe(name === 'common.schema.json');
  },
);
