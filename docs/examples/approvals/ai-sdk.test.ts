import { generateText, tool, type ModelMessage } from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import { aiSdkApprovals } from 'parley-bpmn/agents';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { askedOf, careful, parleyAnswering } from './desk.ts';

const usage = {
  inputTokens: { total: 1, noCache: 1, cacheRead: 0, cacheWrite: 0 },
  outputTokens: { total: 1, text: 1, reasoning: 0 },
};
const toolCalls = ['tmp', 'orders'].map((table) => ({
  type: 'tool-call' as const,
  toolCallId: table,
  toolName: 'drop_table',
  input: JSON.stringify({ table }),
}));

function agent() {
  const dropped: string[] = [];
  const model = new MockLanguageModelV3({
    doGenerate: async ({ prompt }) => ({
      content: prompt.length === 1 ? toolCalls : [{ type: 'text', text: 'Done.' }],
      finishReason: { unified: 'stop', raw: undefined },
      usage,
      warnings: [],
    }),
  });
  const drop_table = tool({
    inputSchema: z.object({ table: z.string() }),
    needsApproval: true,
    execute: ({ table }) => dropped.push(table),
  });
  return { model, tools: { drop_table }, dropped };
}

test('the approved call runs, and the model is told why the other does not', async () => {
  const parley = await parleyAnswering(careful);
  const { model, tools, dropped } = agent();
  const messages: ModelMessage[] = [{ role: 'user', content: 'Tidy the database' }];

  for (;;) {
    const result = await generateText({ model, tools, messages });
    messages.push(...result.response.messages);
    const approvals = await aiSdkApprovals(parley, result.content, { askedOf });
    if (!approvals) break;
    messages.push(approvals);
  }

  expect(dropped).toEqual(['tmp']);
  expect(JSON.stringify(model.doGenerateCalls[1]!.prompt)).toContain('Billing still reads');
});

test('saved content is the same questions, and another conversation with the same call ids is not', async () => {
  const prompts: string[] = [];
  const parley = await parleyAnswering((prompt) => (prompts.push(prompt), 'yes'));
  const { model, tools } = agent();
  const converse = async () => (await generateText({ model, tools, prompt: 'Tidy up' })).content;
  const content = await converse();
  await aiSdkApprovals(parley, content, { askedOf });
  await aiSdkApprovals(parley, JSON.parse(JSON.stringify(content)), { askedOf });
  expect(prompts).toHaveLength(2);
  await aiSdkApprovals(parley, await converse(), { askedOf });
  expect(prompts).toHaveLength(4);
  expect(prompts.join()).not.toContain('other arguments');
});
