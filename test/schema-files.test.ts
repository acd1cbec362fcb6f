import { expect, test } from 'vitest';
import { discussionInput } from '../schemas/discussion-input.ts';
import { generalRecord } from '../schemas/general-record.ts';
import { harnessRecord } from '../schemas/harness-record.ts';

const published = {
  'discussion-input': discussionInput,
  'general-record': generalRecord,
  'harness-record': harnessRecord,
};

// After changing a schema, run this file with `--update`.
test.for(Object.entries(published))('schemas/%s.schema.json equals its source', async ([name, schema]) => {
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(`../schemas/${name}.schema.json`);
});
