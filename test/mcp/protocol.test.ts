import { expect, test, vi } from 'vitest';
import { connectHere, question, revisions } from './client.ts';

const accept = (content: any) => ({ action: 'accept' as const, content });

test('each tool has a title, an output schema, and hints that say what it may do', async () => {
  const { tools } = await (await connectHere()).client.listTools();
  const having = (hint: string) =>
    tools
      .filter(({ annotations }: any) => annotations[hint])
      .map(({ name }) => name.replace('workflow_', ''));
  for (const tool of tools)
    expect(tool).toMatchObject({ title: expect.any(String), outputSchema: { type: 'object' } });
  expect(having('readOnlyHint')).toEqual(['list', 'gate']);
  expect(having('idempotentHint')).toEqual(['list', 'start', 'next', 'gate']);
  expect(having('destructiveHint')).toEqual(['start', 'complete', 'pass', 'retry']);
  expect(having('openWorldHint')).toEqual(['start', 'next', 'complete', 'pass', 'retry', 'ask']);
});

test.for(revisions)('on revision %s, progress rises while a call waits', async (revision) => {
  const { client, parley, call } = await connectHere({ revision });
  const { instance } = await call('ask', question);
  const seen: number[] = [];
  const waiting = client.callTool(
    { name: 'ask', arguments: { instance, wait: true } },
    { onprogress: ({ progress }) => seen.push(progress) },
  );
  await vi.waitFor(() => expect(seen.slice(0, 2)).toEqual([1, 2]), 30_000);
  await parley.answer(instance, 'eu', { by: { kind: 'person' } });
  expect((await waiting).structuredContent).toMatchObject({ status: 'ended' });
});

test('a requestState that was changed or made up records nothing', async () => {
  const { client, parley } = await connectHere({ pick: () => accept({}) });
  const params = { name: 'ask', arguments: question };
  const stateOf = async (): Promise<string> =>
    ((await client.callTool(params, { allowInputRequired: true })) as any).requestState;
  const [one, other] = [await stateOf(), await stateOf()];
  const { runs } = await parley.runs();
  const mixed = one.replace(/[^.]+$/, other.split('.').at(-1)!);
  const inputResponses = { reply: accept({ option: 'eu' }) };
  for (const requestState of [mixed, JSON.stringify({ run: runs[0]!.id, offered: ['A_Answer:1'] })]) {
    const result = await client.callTool({ ...params, requestState, inputResponses } as any);
    expect(result.structuredContent).toMatchObject({ error: { code: 'INVALID_INPUT' } });
  }
  expect((await parley.runs()).runs).toEqual(runs);
});

test('on revision 2025-06-18, a pick is an enum, and a list is a yes or no for each', async () => {
  const pick = vi.fn();
  const { call } = await connectHere({ revision: '2025-06-18', pick });
  const shown = () => pick.mock.lastCall![0].requestedSchema.properties;

  pick.mockReturnValue(accept({ option: 'us' }));
  expect((await call('ask', question)).output.answer).toBe('us');
  expect(shown().option).toEqual({
    type: 'string',
    title: 'Your choice',
    enum: ['eu', 'us'],
    enumNames: [expect.stringContaining('Europe'), expect.stringContaining('America')],
  });

  const regions = { type: 'array', title: 'Regions', items: { enum: ['eu', 'us', 'asia'] } };
  const schema = { type: 'object', properties: { regions }, required: ['regions'] };
  pick.mockReturnValue(accept({ 'regions.eu': 'yes', 'regions.us': 'no', 'regions.asia': 'yes' }));
  expect((await call('ask', { question: 'Where?', schema })).output.answer).toEqual({
    regions: ['eu', 'asia'],
  });
  expect(shown()['regions.us']).toEqual({ type: 'string', title: 'Regions: us', enum: ['yes', 'no'] });
  expect(shown()).not.toHaveProperty('regions');

  pick.mockReturnValue(accept({}));
  expect((await call('ask', { question: 'Where?', schema })).remarks).toEqual([
    expect.stringContaining('empty'),
  ]);
});
