import { describe, expect, test } from 'vitest';
import { definitions, flows, nodes, process } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { connect, connectHere, question, revisions, withDefault } from './client.ts';

const accept = (content: any) => ({ action: 'accept' as const, content });

async function withPicks(setup: Parameters<typeof connectHere>[0]) {
  const [results, shown]: any[][] = [[], []];
  const pick = (params: any) => (shown!.push(params.requestedSchema), results!.shift());
  const connection = await connectHere({ ...setup, pick });
  const ask = (given: object, ...picks: object[]) => (results!.push(...picks), connection.call('ask', given));
  const replies = async (id: string) =>
    (await connection.parley.journal(id)).flatMap((entry) =>
      entry.type === 'resolved' && entry.resolver === 'outside' ? [entry.output] : [],
    );
  return { ...connection, ask, replies, results: results!, shown: shown! };
}

describe.for(revisions)('on revision %s', (revision) => {
  test.for([
    { action: 'decline' },
    { action: 'cancel' },
    { action: 'accept' },
    accept({}),
    accept({ option: '', text: ' ', decline: false, unasked: 'x' }),
  ])('%j leaves the question open, and is offered once', async (picked) => {
    const { ask, replies, shown } = await withPicks({ revision });
    const result = await ask(withDefault, picked);
    expect(result).toMatchObject({
      status: 'waiting',
      open: [{ request: 'A_Answer:1', answerWith: { command: 'parley answer' } }],
      remarks: [expect.stringMatching(/A_Answer:1 stays open.*answerWith/)],
    });
    expect([shown.length, await replies(result.instance)]).toEqual([1, []]);
  });

  test('the picker has its own way to decline, and the agent hears what came of it', async () => {
    const { ask, replies } = await withPicks({ revision });
    const result = await ask({ ...withDefault, ifUnsettled: 'I will ask Ops.' }, accept({ decline: true }));
    expect(await replies(result.instance)).toEqual([{ declined: true }]);
    expect(result.receipts).toEqual([
      { request: 'A_Answer:1', kind: 'unsettled', tellThePerson: 'Nothing was settled. I will ask Ops.' },
    ]);
    expect((await ask(question, accept({ text: 'hm' }), accept({ option: 'us' }))).receipts).toEqual([
      { request: 'A_Answer:2', kind: 'settled', tellThePerson: expect.stringContaining('America') },
    ]);
  });

  test('own words are offered only where they can settle, and no field has a default', async () => {
    const { ask, replies, shown } = await withPicks({ revision });
    const cancel = { action: 'cancel' };
    await ask(question, cancel);
    expect(Object.keys(shown[0].properties)).toEqual(['option', 'decline']);
    const schema = { type: 'object', properties: { safe: { type: 'boolean', default: true } } };
    expect((await ask({ question: 'Safe?', schema }, accept({ safe: 'no' }))).output.answer).toEqual({
      safe: false,
    });
    expect(shown[1].properties.safe).toEqual({ type: 'string', enum: ['yes', 'no'], title: 'safe' });
    const { instance } = await ask({ ...question, other: true }, accept({ text: 'Asia' }), cancel);
    expect(await replies(instance)).toEqual([{ text: 'Asia', other: true }]);
    expect(JSON.stringify(shown)).not.toContain('"default"');
  });

  test('a typo or a rounded number is told and not recorded, and required fields may be empty', async () => {
    const { ask, replies } = await withPicks({ revision });
    const properties = {
      id: { type: 'integer', minimum: 1, title: 'Order' },
      extra: {},
      tags: { type: 'array', items: { enum: ['a'] } },
      owner: { type: ['string', 'null'] },
    };
    const given = {
      question: 'Which?',
      schema: { type: 'object', required: ['id', 'tags', 'owner'], properties },
    };
    for (const [content, why] of [
      [{ id: 0 }, 'Order: Enter 1 or more.'],
      [{ id: 2 ** 60 }, 'would be rounded'],
      [{ id: 1, extra: '[1e400]' }, 'too large'],
      [{ id: 1, extra: '{"a":1,"a":2}' }, 'there twice'],
    ] as const) {
      const { instance, remarks } = await ask(given, accept(content));
      expect([remarks, await replies(instance)]).toEqual([[expect.stringContaining(why)], []]);
    }
    expect((await ask(given, accept({ id: 1 }))).output.answer).toEqual({ id: 1, tags: [], owner: null });
  });

  test('a list that needs more entries than it would have rows is typed as JSON', async () => {
    const { ask } = await withPicks({ revision });
    const items = { type: 'object', properties: { name: { type: 'string' } } };
    const schema = { type: 'object', properties: { hosts: { type: 'array', minItems: 4, items } } };
    const hosts = ['a', 'b', 'c', 'd'].map((name) => ({ name }));
    const result = await ask({ question: 'Which?', schema }, accept({ hosts: JSON.stringify(hosts) }));
    expect(result).toMatchObject({ output: { answer: { hosts } } });
  });

  test('each of two questions that are turned away gets its remark', async () => {
    const call = (id: string) => `<callActivity id="${id}" calledElement="Process_HumanAgentDiscussion"/>`;
    const xml = definitions(
      process('P', nodes('startEvent', 's'), call('a'), call('b'), flows('s>a', 's>b')),
    );
    const connection = await withPicks({ revision, diagrams: [scratch({ 'p.bpmn': xml })] });
    connection.results.push({ action: 'cancel' }, { action: 'decline' });
    const input = { ...question, askedOf: { kind: 'person' } };
    const { remarks } = await connection.call('workflow_start', { process: 'P', subject: 'x', input });
    expect(remarks).toHaveLength(2);
  });
});

test('--picker off shows none, and the ways to answer name the request', async () => {
  const pick = () => accept({ option: 'us' });
  const { call } = await connect({ cwd: scratch(), args: ['--picker', 'off'], pick });
  const { status, instance, open } = await call('ask', question);
  expect(status).toBe('waiting');
  expect(open[0].answerWith).toEqual({
    command: expect.stringContaining('--request A_Answer:1'),
    page: expect.stringContaining(`/runs/${instance}?request=A_Answer%3A1 `),
  });
});

test("an agent's reply that names a closed question does not go to the next", async () => {
  const { call, refused, replies } = await withPicks({});
  const first = { request: 'A_Answer:1', text: 'hm' };
  const { instance, receipts } = await call('ask', { ...question, relay: true, reply: first });
  expect(receipts).toMatchObject([{ kind: 'followUp' }]);
  expect(await refused('ask', { instance, reply: { ...first, text: 'us' } })).toMatchObject({
    error: { code: 'ALREADY_ANSWERED' },
    open: [{ request: 'A_Answer:2', other: false }],
  });
  await call('ask', { instance, reply: { request: 'A_Answer:2', text: 'Asia', other: true } });
  expect(await replies(instance)).toEqual([{ text: 'hm' }, { text: 'Asia', other: true }]);
});
