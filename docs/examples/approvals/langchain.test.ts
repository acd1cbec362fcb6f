import { Command, MemorySaver } from '@langchain/langgraph';
import { createAgent, FakeToolCallingModel, humanInTheLoopMiddleware, tool } from 'langchain';
import type { Parley } from 'parley-bpmn';
import { langChainApprovals } from 'parley-bpmn/agents';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { askedOf, careful, parleyAnswering } from './desk.ts';

beforeEach(() => {
  for (const name of ['LANGSMITH_TRACING', 'LANGCHAIN_TRACING'])
    for (const suffix of ['', '_V2']) vi.stubEnv(name + suffix, undefined);
});
afterEach(() => vi.unstubAllEnvs());

type Review = Parameters<typeof humanInTheLoopMiddleware>[0];

/** Each turn lists the tables that the model wants to drop. */
async function tidy(parley: Parley, turns: string[][], review: Review = {}) {
  const dropped: string[] = [];
  const dropTable = tool(({ table }) => String(dropped.push(table)), {
    name: 'drop_table',
    schema: z.object({ table: z.string() }),
  });
  const toolCalls = turns.map((tables, turn) =>
    tables.map((table) => ({ id: `${turn}-${table}`, name: 'drop_table', args: { table } })),
  );
  const agent = createAgent({
    model: new FakeToolCallingModel({ toolCalls: [...toolCalls, []] }),
    tools: [dropTable],
    middleware: [humanInTheLoopMiddleware({ interruptOn: { drop_table: true }, ...review })],
    checkpointer: new MemorySaver(),
  });
  const thread = { configurable: { thread_id: 'thread-1' } };

  let result = await agent.invoke({ messages: ['Tidy the database'] }, thread);
  for (;;) {
    const resume = await langChainApprovals(parley, result.__interrupt__, { askedOf });
    if (!resume) break;
    result = await agent.invoke(new Command({ resume }), thread);
  }

  return { dropped, said: JSON.stringify(result.messages) };
}

test('a call runs as approved or as edited, and the model is told why another does not', async () => {
  const { dropped, said } = await tidy(await parleyAnswering(careful), [['tmp', 'temp', 'orders']]);
  expect(dropped).toEqual(['tmp', 'tmp']);
  expect(said).toContain('Billing still reads');
});

test('so it does with one interrupt for each call', async () => {
  const parley = await parleyAnswering(careful);
  const { dropped, said } = await tidy(parley, [['tmp', 'orders']], { interruptMode: 'per_call' });
  expect(dropped).toEqual(['tmp']);
  expect(said).toContain('Billing still reads');
});

test('the same call in a later turn, or another conversation, is asked about again', async () => {
  const replies = ['yes', 'no', 'no'];
  const parley = await parleyAnswering(() => replies.shift()!);
  expect((await tidy(parley, [['tmp'], ['tmp']])).dropped).toEqual(['tmp']);
  expect([(await tidy(parley, [['tmp']])).dropped, replies]).toEqual([[], []]);
});

test('no edit is offered where the middleware allows none', async () => {
  const parley = await parleyAnswering((prompt) => (prompt.includes('other arguments') ? 'no' : 'yes'));
  const review: Review = { interruptOn: { drop_table: { allowedDecisions: ['approve', 'reject'] } } };
  expect((await tidy(parley, [['tmp']], review)).dropped).toEqual(['tmp']);
  expect((await tidy(parley, [['tmp']])).dropped).toEqual([]);
});

test('an interrupt of another kind is left alone', async () => {
  const parley = await parleyAnswering(careful);
  expect(await langChainApprovals(parley, [{ id: 'a', value: 'Your name?' }], { askedOf })).toBeUndefined();
});
