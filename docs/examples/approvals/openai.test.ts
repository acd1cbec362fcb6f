import { Agent, Runner, RunState, setTracingDisabled, shellTool, tool } from '@openai/agents-core';
import { assistantMessage, functionCall, ScriptedModel } from '@openai/agents-core/testing';
import { openAiApprovals } from 'parley-bpmn/agents';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { askedOf, careful, parleyAnswering } from './desk.ts';

setTracingDisabled(true);
const runner = new Runner({ tracingDisabled: true });

function tidier() {
  const dropped: string[] = [];
  const model = new ScriptedModel([
    ['tmp', 'orders'].map((table) => functionCall('drop_table', { table }, { callId: table })),
    [assistantMessage('Done.')],
  ]);
  const dropTable = tool({
    name: 'drop_table',
    description: 'Drops a table',
    parameters: z.object({ table: z.string() }),
    needsApproval: true,
    execute: ({ table }) => dropped.push(table),
  });
  return { agent: new Agent({ name: 'Tidier', model, tools: [dropTable] }), model, dropped };
}

test('the approved call runs, and the model is told why the other does not', async () => {
  const parley = await parleyAnswering(careful);
  const { agent, model, dropped } = tidier();
  const conversation = 'conversation-1';

  let result = await runner.run(agent, 'Tidy the database');
  while (result.interruptions.length > 0) {
    await openAiApprovals(parley, result.state, { askedOf, scope: conversation });
    result = await runner.run(agent, result.state);
  }

  expect([dropped, result.finalOutput]).toEqual([['tmp'], 'Done.']);
  expect(JSON.stringify(model.lastCall!.request.input)).toContain('Billing still reads');
});

test('a state that was saved has the same questions', async () => {
  const parley = await parleyAnswering(careful);
  const { agent, dropped } = tidier();
  const { state } = await runner.run(agent, 'Tidy the database');
  const restored = await RunState.fromString(agent, state.toString());
  for (const each of [state, restored]) await openAiApprovals(parley, each, { askedOf });
  await runner.run(agent, restored);
  expect([dropped, (await parley.runs()).runs.length]).toEqual([['tmp'], 2]);
});

test('the commands of a shell call are shown', async () => {
  const parley = await parleyAnswering((prompt) => (prompt.includes('make clean') ? 'yes' : 'no'));
  const action = { commands: ['make clean'] };
  const model = new ScriptedModel([
    [{ type: 'shell_call', callId: 'shell-1', status: 'completed', action }],
    [assistantMessage('Done.')],
  ]);
  const actions: unknown[] = [];
  const shell = { run: async (given: unknown) => (actions.push(given), { output: [] }) };
  const agent = new Agent({ name: 'Builder', model, tools: [shellTool({ shell, needsApproval: true })] });
  const { state } = await runner.run(agent, 'Clean up');
  await openAiApprovals(parley, state, { askedOf });
  await runner.run(agent, state);
  expect(actions).toEqual([action]);
});
