import { fileURLToPath } from 'node:url';
import { replay } from 'parley-bpmn/testing';
import { expect, test } from 'vitest';
import { command } from '../support/command.ts';

// To record again, see test/recordings/record.ts. Live, next-action would look for its ledger.
test.for([
  ['next-action', 'Process_NextAction', false],
  ['decision-entry', 'Process_DecisionEntry', false],
  ['decision-entry', 'Process_DecisionEntry', true],
] as const)('the recordings of %s cover every step and flow of %s (live: %s)', async ([name, id, live]) => {
  const { results, coverage } = await replay(
    fileURLToPath(new URL(`../recordings/${name}`, import.meta.url)),
    { live },
  );
  expect(results.filter(({ outcome }) => outcome !== 'same')).toEqual([]);
  expect(coverage.processes.find(({ process }) => process === id)).toMatchObject({
    steps: { missed: [] },
    flows: { missed: [] },
  });
});

test('parley check finds nothing in next-action or decision-entry', async () => {
  const { stdout } = await command(['check', 'next-action', 'decision-entry', '--json']);
  expect(JSON.parse(stdout)).toMatchObject({ files: { length: 2 }, findings: [] });
});
