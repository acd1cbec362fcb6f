import { approveToolCall, claudeCanUseTool } from 'parley-bpmn/agents';
import { expect, test } from 'vitest';
import { askedOf, careful, parleyAnswering } from './desk.ts';

test('the tool runs on the arguments that were approved', async () => {
  const parley = await parleyAnswering(careful);
  const dropTable = (input: unknown) => `Dropped ${JSON.stringify(input)}`;

  const call = { id: 'call-1', name: 'drop_table', input: { table: 'tmp' } };
  const approval = await approveToolCall(parley, call, {
    askedOf: { kind: 'person', id: 'on-call' },
    deadline: 'PT2H',
  });
  const result = approval.approved ? dropTable(approval.input) : approval.reason;

  expect(result).toBe('Dropped {"table":"tmp"}');
  expect(approval.record?.answeredBy).toEqual(askedOf);
});

test('canUseTool allows, edits and denies, and stops at its signal', async () => {
  const parley = await parleyAnswering(careful);
  const options = { canUseTool: claudeCanUseTool(parley, { askedOf }) };
  const use = (table: string, signal = new AbortController().signal) =>
    options.canUseTool('drop_table', { table }, { signal, toolUseID: 'toolu_1' });

  expect(await Promise.all([use('tmp'), use('temp'), use('orders')])).toEqual([
    { behavior: 'allow', updatedInput: { table: 'tmp' } },
    { behavior: 'allow', updatedInput: { table: 'tmp' } },
    { behavior: 'deny', message: expect.stringContaining('Billing still reads') },
  ]);
  await expect(use('logs', AbortSignal.abort(new Error('Interrupted')))).rejects.toThrow('Interrupted');
});
