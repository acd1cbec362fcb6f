import { assertReplays } from 'parley-bpmn/testing';
import { test } from 'vitest';
import { handlers } from './handlers.ts';

test('an approved version is shipped', async () => {
  await assertReplays('approved.jsonl', { diagrams: ['deploy.bpmn'], handlers, live: true });
});
