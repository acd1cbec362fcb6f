import { describe, expect, test, vi } from 'vitest';
import { shell } from '../support/command.ts';
import { scratch } from '../support/scratch.ts';
import { connect, connectHere, question, revisions, storeIn, withDefault } from './client.ts';

const accept = (content: any) => ({ action: 'accept' as const, content });
const person = { kind: 'person' };
const agent = { kind: 'agent', id: 'test-agent' };

describe.for(revisions)('on revision %s', (revision) => {
  test('with a trusted picker, accept, decline and cancel are a reply, a refusal and silence', async () => {
    const results: any[] = [];
    const shown: any[] = [];
    const pick = (params: any) => (shown.push(params), results.shift());
    const { call } = await connectHere({ revision, pick, picker: 'trusted' });
    const ask = (given: object, ...picks: object[]) => (results.push(...picks), call('ask', given));

    expect(await ask(withDefault, accept({ option: 'us' }))).toMatchObject({
      end: 'End_Answered',
      output: { answer: 'us', determinedBy: 'asked', answeredBy: person },
    });
    expect(shown[0].message).toContain('Which region?');
    expect(shown[0].requestedSchema.properties.option).toEqual({
      type: 'string',
      title: 'Your choice',
      oneOf: [
        { const: 'eu', title: 'Europe' },
        { const: 'us', title: 'America' },
      ],
    });
    expect(await ask(withDefault, { action: 'decline' })).toMatchObject({
      end: 'End_Unsettled',
      output: { exchange: [{ answered: '[declined]' }] },
    });
    expect(await ask(withDefault, { action: 'cancel' })).toMatchObject({
      end: 'End_Defaulted',
      output: { answer: 'eu', determinedBy: 'assumed' },
      notes: [expect.stringContaining('the runbook')],
    });
    // Words beside a pick are kept, and get a follow-up.
    expect(
      await ask(question, accept({ option: 'us', text: 'but not yet' }), accept({ option: 'eu' })),
    ).toMatchObject({
      output: { answer: 'eu', exchange: [{ answered: 'us\nbut not yet' }, { answered: 'eu' }] },
    });

    const harness = { open: ['harness', 'repositories'], candidates: ['bootstrap'] };
    const filled = {
      option: 'bootstrap',
      'repositories.1.url': 'a/b',
      'repositories.1.role': 'written-to',
      'repositories.2.url': '',
    };
    expect(await ask(harness, accept(filled))).toMatchObject({
      output: {
        outcome: 'settled',
        harness: 'bootstrap',
        repositories: [{ url: 'a/b', role: 'written-to' }],
      },
    });
    const schema = { type: 'object', properties: { text: { type: 'integer' }, ports: { type: 'array' } } };
    expect(
      await ask({ question: 'Which?', schema }, accept({ 'data.text': 3, ports: '[80]' })),
    ).toMatchObject({
      output: { answer: { text: 3, ports: [80] } },
    });
    const referring = {
      $defs: {
        size: {
          oneOf: [
            { const: 's', title: 'Small' },
            { const: 'l', title: 'Large' },
          ],
        },
      },
      allOf: [{ properties: { size: { $ref: '#/$defs/size' } } }],
      properties: { count: { anyOf: [{ type: 'integer' }, { type: 'null' }] } },
    };
    await ask({ question: 'Which?', schema: referring }, accept({ size: 'l', count: 2 }));
    expect(shown.at(-1).requestedSchema.properties).toMatchObject({
      size: { type: 'string', oneOf: referring.$defs.size.oneOf },
      count: { type: 'integer' },
    });
  });

  test('without a picker the prompt comes at once, and the answer after a restart', async () => {
    const cwd = scratch();
    const first = await connect({ cwd, revision, env: { PARLEY_STORE: `${cwd}/runs.db` } });
    const { instance, status, open } = await first.call('ask', { ...question, key: 'region' });
    expect([status, open[0].prompt]).toEqual(['waiting', expect.stringContaining('Which region?')]);
    process.kill(first.transport.pid!, 'SIGKILL');

    const { call } = await connect({ cwd, revision });
    expect(await call('ask', { ...question, key: 'region' })).toMatchObject({ instance, status: 'waiting' });
    const fetched = call('ask', { instance, wait: true });
    expect((await shell(open[0].answerWith.command.replace('REPLY', 'us'))).status).toBe(0);
    expect(await fetched).toMatchObject({ output: { answer: 'us', answeredBy: person } });
  });
});

test('a slow person holds up no call, is not silent, and is still heard', async () => {
  const pickers: any[] = [];
  const pick = (_: any, signal: AbortSignal) =>
    new Promise<any>((answer) => pickers.push({ answer, signal }));
  const { call, parley } = await connectHere({ revision: '2025-11-25', patience: 50, pick });
  // On a busy machine a call may run out of time before its question is put. A later one then offers it.
  const askUntilShown = async (given: object, count: number) => {
    const { instance } = await call('ask', given);
    while (pickers.length < count) await call('ask', { instance });
    return instance;
  };
  const instance = await askUntilShown(withDefault, 1);
  expect([(await call('ask', { instance })).status, pickers.length]).toEqual(['waiting', 1]);
  pickers[0].answer(accept({ option: 'us' }));
  await vi.waitFor(
    async () => expect((await parley.get(instance)).output).toMatchObject({ answer: 'us' }),
    90_000,
  );

  // A picker closes when its question is answered elsewhere.
  await parley.answer(await askUntilShown(question, 2), 'eu');
  await vi.waitFor(() => expect(pickers[1].signal.aborted).toBe(true), 90_000);
});

test('a picker that is answered after a restart counts, and one that comes too late is journalled', async () => {
  const cwd = scratch();
  const pick = () => accept({});
  const params = { name: 'ask', arguments: question };
  const first = await connect({ cwd, pick });
  const { requestState }: any = await first.client.callTool(params, { allowInputRequired: true });
  await first.client.close();

  const { client } = await connect({ cwd, pick });
  const answer = async (option: string): Promise<any> =>
    (await client.callTool({ ...params, requestState, inputResponses: { reply: accept({ option }) } } as any))
      .structuredContent;
  expect(await answer('us')).toMatchObject({ output: { answer: 'us', answeredBy: person } });
  const late = await answer('eu');
  expect(late).toMatchObject({
    output: { answer: 'us' },
    remarks: [expect.stringContaining('already answered')],
  });
  const parley = await storeIn(cwd);
  expect((await parley.journal(late.instance)).at(-1)).toMatchObject({
    type: 'refused',
    sent: { output: { text: 'eu' } },
  });
  expect((await parley.runs()).runs).toHaveLength(1);
});

test('a picker works where no secret can be kept', async () => {
  // A file in the folder's place stops root too, as permissions would not.
  const cwd = scratch({ '.parley': '' });
  const { call, seen } = await connect({ cwd, pick: () => accept({ option: 'us' }) });
  expect(await call('ask', question)).toMatchObject({ output: { answer: 'us', answeredBy: person } });
  await vi.waitFor(() => expect(seen.stderr.match(/Set PARLEY_SECRET/g)).toHaveLength(1), 30_000);
});

test("an agent's word never becomes a person's", async () => {
  const { call, refused, parley } = await connectHere();
  const { instance } = await call('ask', withDefault);
  const step = { instance, node: 'A_Answer' };
  const wrong = { error: { code: 'WRONG_ANSWERER' }, status: 'waiting' };

  expect(await refused('ask', { instance, reply: { text: 'us' }, actor: 'person' })).toMatchObject(wrong);
  expect((await parley.journal(instance)).at(-1)).toMatchObject({ type: 'refused', by: { kind: 'agent' } });
  expect(
    await refused('workflow_complete', { ...step, facts: { text: 'us' }, actor: 'Requestor' }),
  ).toMatchObject(wrong);
  expect(await call('workflow_gate', { instance, activity: 'A_Answer' })).toMatchObject({ allowed: false });

  // Relayed, it is another question, which says so and names the agent.
  const relayed = await call('ask', { instance, relay: true, reply: { text: 'us' } });
  expect(relayed.output).toMatchObject({ answer: 'us', answeredBy: agent });
  expect(relayed.output.exchange[0].asked).toContain('put through an agent');
  expect((await parley.get(instance)).status).toBe('cancelled');
  expect(await call('ask', { instance, relay: true, reply: { text: 'us' } })).toEqual(relayed);
  const others = await parley.start('Process_HumanAgentDiscussion', {
    input: { ...question, askedOf: person },
  });
  expect(await refused('ask', { instance: others.id, relay: true })).toMatchObject(wrong);

  // Not even where it is asked itself can it bring the default about.
  const own = (await call('ask', { ...withDefault, relay: true })).instance;
  expect(
    await refused('workflow_complete', { ...step, instance: own, facts: { silent: true } }),
  ).toMatchObject(wrong);
  expect((await refused('ask', { instance: own, reply: { silent: true } })).text).toContain('silent');
  expect(await call('ask', { instance: own, reply: { declined: true } })).toMatchObject({
    end: 'End_Unsettled',
  });
});

test("a person's answer is remembered for an agent's next question, and a relayed one is not theirs", async () => {
  const cwd = scratch();
  const { call } = await connect({ cwd });
  const remembering = { ...question, id: 'region', remember: { scope: 'shop' } };
  await call('ask', { ...remembering, relay: true, reply: { text: 'eu' } });
  const { instance, status } = await call('ask', remembering);
  expect(status).toBe('waiting');
  await (await storeIn(cwd)).answer(instance, 'us');
  expect((await call('ask', remembering)).output).toMatchObject({
    answer: 'us',
    recalled: { run: instance },
  });
});

test('earlier decisions come from the store, and deadlines pass while the server runs', async () => {
  const cwd = scratch();
  const { call, refused } = await connect({ cwd });
  const parley = await storeIn(cwd);
  const named = { ...question, id: 'region' };
  const { instance } = await call('ask', named);
  expect((await refused('ask', { ...named, decided: [instance] })).error.message).toContain('has ended');
  const { output } = await parley.answer(instance, 'us');
  expect((await refused('ask', { ...named, decided: [output] })).text).toContain('decided');
  expect(await call('ask', { ...named, decided: [instance] })).toMatchObject({
    output: { answer: 'us', answeredBy: person },
  });

  const timed = await call('ask', { ...withDefault, deadline: 'PT0.2S' });
  await vi.waitFor(async () => expect((await parley.get(timed.instance)).end).toBe('End_Defaulted'), 90_000);
});
