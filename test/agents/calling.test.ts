import { once } from 'node:events';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { defaultSettingsMiddleware, wrapLanguageModel } from 'ai';
import { modelJudge } from 'parley-bpmn/agents';
import { expect, test, vi } from 'vitest';
import { parleyWith } from '../support/diagram.ts';
import { askedOf, discuss, discussion, judgedBy, tonight, vague, when } from './discuss.ts';
import { apiKey, hangUp, httpError, never, standIn, type Call } from './stand-in.ts';

test('the request has a schema for strict mode, the instructions and the settings', async () => {
  const { model, calls } = await standIn(tonight);
  const middleware = defaultSettingsMiddleware({ settings: { temperature: 0 } });
  await discuss(when, vague, wrapLanguageModel({ model, middleware }), {
    instructions: 'The shop closes at 22:00.',
    providerOptions: { local: { user: 'parley' } },
  });
  const [{ body, system }] = calls as [Call];
  const { schema, strict } = body.response_format.json_schema;
  expect([strict, schema.additionalProperties]).toEqual([true, false]);
  expect(schema.required).toEqual(Object.keys(schema.properties));
  expect(system).toContain(JSON.stringify(schema));
  expect(system).toContain('The shop closes at 22:00.');
  expect(body).toMatchObject({ temperature: 0, user: 'parley' });
});

test.each([
  ['a code fence', `\`\`\`json\n${JSON.stringify(tonight)}\n\`\`\``],
  ['thinking first', `<think>{"choice":"declined"}</think>\n${JSON.stringify(tonight)}`],
  ['missing fields', { choice: 'Settles it', answer: 'tonight', quote: tonight.quote }],
])('a verdict with %s is read', async (_, turn) => {
  const { model, calls } = await standIn(turn);
  expect((await discuss(when, vague, model)).record.answer).toBe('tonight');
  expect(calls).toHaveLength(1);
});

test.each([
  ['prose', 'They mean tonight.', 'expected one JSON object'],
  ['nothing', '', 'expected one JSON object'],
  ['JSON among other words', `They wrote ${JSON.stringify(tonight)}`, 'expected one JSON object'],
  ['a list', '[]', 'expected one JSON object'],
  ['a branch that is for silence', { choice: 'no answer' }, 'expected "choice" to be'],
  ['no answer', { ...tonight, answer: null }, 'expected an "answer"'],
  ['an option that it made up', { ...tonight, answer: 'friday' }, '"now" or "tonight", but found "friday"'],
])('a model that responds with %s is told so, and asked again', async (_, turn, problem) => {
  const { model, calls } = await standIn(turn, tonight);
  expect((await discuss(when, vague, model)).record.answer).toBe('tonight');
  expect(calls[1]!.body.messages.map(({ role }: any) => role)).toEqual([
    'system',
    'user',
    'assistant',
    'user',
  ]);
  expect(calls[1]!.body.messages[3].content).toContain(problem);
});

test('nonsense three times is an incident, and a retry carries on with the same reply', async () => {
  const { model, calls } = await standIn('hm', 'hm', 'hm', tonight);
  const { parley, run } = await discuss(when, vague, model);
  expect([run.status, calls.length]).toEqual(['incident', 3]);
  expect(run.error!.message).toMatch(/after 3 calls.*found "hm"/);
  expect((await parley.retry(run.id)).output).toMatchObject({
    answer: 'tonight',
    exchange: [{ answered: vague }],
  });
});

test('a call that fails is made again', async () => {
  const { model, calls } = await standIn(httpError(503), tonight);
  expect((await discuss(when, vague, model)).record.answer).toBe('tonight');
  expect(calls[1]!.body).toEqual(calls[0]!.body);
});

test.each([
  [httpError(401), 'HTTP 401'],
  [httpError(429), 'HTTP 429'],
  [httpError(500), 'HTTP 500'],
  [hangUp, 'The connection failed with UND_ERR_SOCKET'],
  [({ response }: Call) => void response.end(`<html>${apiKey}`), 'could not be read'],
])('failure %# is an incident that says why, without the key', async (turn, why) => {
  const { model, calls } = await standIn(turn, tonight);
  const { parley, run } = await discuss(when, vague, model, { attempts: 1 });
  expect(calls[0]!.request.headers.authorization).toContain(apiKey);
  expect(run.error).toMatchObject({ code: 'HANDLER_FAILED', message: expect.stringContaining(why) });
  expect(JSON.stringify(await parley.journal(run.id))).not.toContain(apiKey);
  expect((await parley.retry(run.id)).output).toMatchObject({ answer: 'tonight' });
});

test('a key that fetch refuses as a header is not journalled', async () => {
  const { baseURL } = await standIn(tonight);
  const model = createOpenAICompatible({ name: 'local', baseURL, apiKey: `${apiKey}\nmore` })('stand-in');
  const { parley, run } = await discuss(when, vague, model, { attempts: 1 });
  expect(run.status).toBe('incident');
  expect(JSON.stringify(await parley.journal(run.id))).not.toContain(apiKey);
});

test('a slow response is waited for, with the reply already in the journal', async () => {
  let stored = '';
  const { model } = await standIn(async ({ response }: Call) => {
    response.write(' ');
    stored = JSON.stringify(await parley.journal(id));
    response.end(JSON.stringify({ choices: [{ message: { content: JSON.stringify(tonight) } }] }));
  });
  const parley = await parleyWith(judgedBy(model));
  const { id } = await parley.start(discussion, { input: { askedOf, ...when } });
  expect((await parley.answer(id, vague)).output).toMatchObject({ answer: 'tonight' });
  expect(stored).toContain(vague);
});

test.each([
  ['never responds', never],
  ['stops half way', ({ response }: Call) => void response.write('{"choices":')],
])('a server that %s times out', async (_, turn) => {
  const { model } = await standIn(turn);
  const { run } = await discuss(when, vague, model, { attempts: 1, timeout: 100 });
  expect(run.error!.message).toContain('No response came within 100 ms.');
});

test('the timeout holds for a model that ignores its signal', async () => {
  const doGenerate = vi.fn(() => new Promise<never>(() => {}));
  const { run } = await discuss(when, vague, { doGenerate }, { attempts: 2, timeout: 1 });
  expect(run.error!.message).toContain('after 2 calls. No response came within 1 ms.');
  expect(doGenerate).toHaveBeenCalledTimes(2);
});

test('cancelling the run closes the connection, and the model is not asked again', async () => {
  const { model, calls } = await standIn(never);
  const judge = vi.fn(modelJudge(model));
  const parley = await parleyWith({ judges: { [discussion]: { GW_WhatCameBack: { judge } } } });
  const { id } = await parley.start(discussion, { input: { askedOf, ...when } });
  const answering = parley.answer(id, vague);
  await vi.waitFor(() => expect(calls).toHaveLength(1), { timeout: 60_000 });
  await Promise.all([once(calls[0]!.response, 'close'), parley.cancel(id), answering]);
  await expect(judge.mock.results[0]!.value).rejects.toThrow();
  expect(calls).toHaveLength(1);
});

test('what is not a model, or not an option, is refused at once', async () => {
  const { model, provider } = await standIn();
  const refusals: [any, any, string][] = [
    ['openai/gpt-5', {}, 'but found a string. Pass what a provider returns'],
    [provider, {}, 'but found a function'],
    [{ apiKey }, {}, 'but found another object.'],
    [undefined, {}, 'but found nothing'],
    [model, null, 'expected options as an object'],
    [model, { attempt: 2 }, 'Did you mean "attempts"?'],
    [model, { attempts: 0 }, '"attempts"'],
    [model, { timeout: Infinity }, '"timeout"'],
    [model, { instructions: ['a'] }, '"instructions"'],
    [model, { providerOptions: 'a' }, '"providerOptions"'],
  ];
  for (const [given, options, message] of refusals) {
    expect(() => modelJudge(given, options)).toThrow(
      expect.objectContaining({ code: 'INVALID_OPTION', message: expect.stringContaining(message) }),
    );
  }
});
