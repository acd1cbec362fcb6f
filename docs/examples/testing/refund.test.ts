import { fileURLToPath } from 'node:url';
import { matchers } from 'parley-bpmn/testing';
import { expect, test } from 'vitest';
import { handlers, invariants, judges } from './handlers.ts';

expect.extend(matchers);

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));
const refund = { diagrams: [here('refund.bpmn')], handlers, judges };

test('refunds go as they were recorded', async () => {
  await expect(here('recordings')).toReplay({ ...refund, live: true });
});

test('only an approval is ever refunded', async () => {
  await expect('Process_Refund').toExplore({ ...refund, invariants });
});
