import { join } from 'node:path';
import { toStandardJsonSchema } from '@valibot/to-json-schema';
import { jsonSchema } from 'ai';
import { wait, type ParleyOptions } from 'parley-bpmn';
import { explore, replay } from 'parley-bpmn/testing';
import { pino } from 'pino';
import * as v from 'valibot';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { manualClock } from '../support/clock.ts';
import { definitions, flows, nodes, parleyWith, process } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';

const discussion = 'Process_HumanAgentDiscussion';
const xml = definitions(
  process('P', '<startEvent id="s"/><endEvent id="e"/>', nodes('task', 'A'), flows('s>A>e')),
  process(
    'Caller',
    `<startEvent id="s2"/><callActivity id="Ask" calledElement="${discussion}"/><endEvent id="e2"/>`,
    flows('s2>Ask>e2'),
  ),
);

/** Programs that share one store, and the warnings that they log. */
function programs() {
  const folder = scratch({ 'test.bpmn': xml });
  const warnings: string[] = [];
  const logger = pino({ level: 'warn' }, { write: (line) => void warnings.push(line) });
  const diagrams = [join(folder, 'test.bpmn')];
  const open = (options: ParleyOptions = {}) =>
    parleyWith({ diagrams, store: join(folder, 'runs.db'), logger, ...options });
  return { open, diagrams, warnings };
}

const isEven = (n: number) => n % 2 === 0;
const inZod = z.object({ n: z.number().refine(isEven, 'has to be even') });
const inValibot = v.object({ n: v.pipe(v.number(), v.check(isEven, 'has to be even')) });
const notEven = expect.stringContaining('n: has to be even.');
const question = { question: 'How many?', askedOf: { kind: 'person' } };
const [odd, even] = [{ output: { n: 1 } }, { output: { n: 2 } }];

describe.for([
  ['zod', inZod],
  ['valibot', toStandardJsonSchema(inValibot)],
  ['valibot with no JSON Schema', inValibot],
] as const)('%s', ([, schema]) => {
  test('checks an input, an output and a record', async () => {
    const parley = await programs().open({
      schemas: { P: { input: schema, outputs: { A: schema }, records: { e: schema } } },
      handlers: { P: { e: ({ data }) => ({ n: Number(data.n) / 2 }) } },
    });
    for (const n of [1, 'lots'])
      await expect(parley.start('P', { input: { n } })).rejects.toMatchObject({ code: 'INVALID_INPUT' });
    const start = async () => (await parley.start('P', { input: { n: 2 } })).id;
    const run = await start();
    await expect(parley.complete(run, 'A', odd)).rejects.toMatchObject({
      code: 'INVALID_OUTPUT',
      message: notEven,
    });
    expect((await parley.complete(run, 'A', even)).error).toMatchObject({
      code: 'INVALID_RECORD',
      message: notEven,
    });
    expect((await parley.complete(await start(), 'A', { output: { n: 4 } })).output).toEqual({ n: 2 });
  });

  test('checks the answer to a wait', async () => {
    const parley = await programs().open({ handlers: { P: { A: () => wait({ prompt: '?', schema }) } } });
    const { id } = await parley.start('P');
    await expect(parley.complete(id, 'A', odd)).rejects.toMatchObject({ message: notEven });
    expect((await parley.complete(id, 'A', even)).status).toBe('ended');
    expect(JSON.stringify(await parley.journal(id))).not.toContain('unrefined');
  });

  test.for([discussion, 'Caller'])("checks the discussion's answer in %s", async (started) => {
    const input = { ...question, schema };
    const parley = await programs().open({ handlers: { Caller: { Ask: { input: () => input } } } });
    const { id } = await parley.start(started, started === discussion ? { input } : {});
    expect((await parley.answer(id, { data: { n: 1 } })).open[0]!.prompt).toEqual(notEven);
    expect(JSON.stringify((await parley.answer(id, { data: { n: 2 } })).output)).toContain(
      '"answer":{"n":2}',
    );
  });
});

test('its JSON Schema serves forms and explore, without the parts that JSON Schema lacks', async () => {
  const { open, diagrams } = programs();
  const partly = z.object({ ok: z.boolean().refine((ok) => ok), odd: z.custom().optional() });
  const schemas = { P: { outputs: { A: partly }, records: { e: partly } } };
  const [request] = (await (await open({ schemas })).start('P')).open;
  expect(request!.schema).toMatchObject({ properties: { ok: { type: 'boolean' } }, required: ['ok'] });
  expect(await explore('P', { diagrams, schemas })).toMatchObject({
    findings: [],
    ends: [{ moves: [{}, { output: { ok: true } }] }],
  });
});

test('defaults and transforms change nothing that is recorded, and the run replays', async () => {
  const { open, diagrams } = programs();
  const schema = z.object({
    text: z.string().transform((text) => text.length),
    sure: z.boolean().default(true),
  });
  const schemas = { P: { input: schema, outputs: { A: schema }, records: { e: schema } } };
  const parley = await open({ schemas });
  const { id } = await parley.start('P', { input: { text: 'a' } });
  const run = await parley.complete(id, 'A', { output: { text: 'yes', more: 1 } });
  expect(run.output).toEqual({ text: 'yes', more: 1 });
  const journal = await parley.journal(id);
  expect((await replay([journal], { diagrams, schemas, live: true })).ok).toBe(true);
  expect((await replay([journal], { diagrams })).ok).toBe(true);
});

describe('a program without the code', () => {
  test('refuses an answer that the code has to check, and keeps it in the journal', async () => {
    const { open } = programs();
    const schemas = { P: { input: inZod.partial(), outputs: { A: inZod } } };
    const { id } = await (await open({ schemas })).start('P');
    const bare = await open();
    const lacking = { code: 'INVALID_SCHEMA', message: expect.stringMatching(/zod schema.*--handlers/) };
    await expect(bare.complete(id, 'A', { output: {} })).rejects.toMatchObject({ code: 'INVALID_OUTPUT' });
    await expect(bare.complete(id, 'A', odd)).rejects.toMatchObject(lacking);
    expect((await bare.journal(id)).at(-1)).toMatchObject({ type: 'refused', sent: odd });
    await expect(bare.update(id, { data: { n: 1 } })).rejects.toMatchObject(lacking);

    const restarted = await open({ schemas });
    await expect(restarted.update(id, { data: { n: 1 } })).rejects.toMatchObject({ message: notEven });
    await expect(restarted.complete(id, 'A', odd)).rejects.toMatchObject({ message: notEven });
    expect((await restarted.complete(id, 'A', even)).status).toBe('ended');
  });

  test('leaves a record to a worker that has it', async () => {
    const { open } = programs();
    const worker = await open({ schemas: { P: { records: { e: inZod } } } });
    const { id } = await worker.start('P');
    const bare = await open();
    expect(await bare.complete(id, 'A', odd)).toMatchObject({
      status: 'running',
      pending: [{ element: 'e' }],
    });
    expect(await worker.tick()).toMatchObject([{ error: { code: 'INVALID_RECORD', message: notEven } }]);
  });

  test('takes the result of z.toJSONSchema for a JSON Schema', async () => {
    const { open } = programs();
    const { id } = await (
      await open({ schemas: { P: { outputs: { A: z.toJSONSchema(inZod) } } } })
    ).start('P');
    expect((await (await open()).complete(id, 'A', odd)).status).toBe('ended');
  });
});

describe('a kept message that needs a schema is left for a program that has it', () => {
  const receiving = definitions(
    '<message id="m" name="count"/>',
    process('R', '<receiveTask id="B" messageRef="m"/>', nodes('task', 'A'), flows('A>B')),
    process('Other', '<startEvent id="s"><messageEventDefinition messageRef="m"/></startEvent>'),
  );
  const count = (n: number) => ({ message: 'count', payload: { n }, keep: 'PT1H' });
  async function two() {
    const folder = scratch({ 'test.bpmn': receiving });
    const clock = manualClock();
    const setup = { diagrams: [folder], store: join(folder, 'runs.db'), clock };
    const full = await parleyWith({ ...setup, schemas: { R: { outputs: { B: inZod } } } });
    return { full, bare: await parleyWith(setup), clock, id: (await full.start('R')).id };
  }

  test('if it was sent, however late that program comes', async () => {
    const { full, bare, clock, id } = await two();
    for (const n of [1, 2]) await bare.send(id, count(n));
    expect((await bare.complete(id, 'A')).open).toMatchObject([{ element: 'B' }]);
    expect(await bare.tick()).toEqual([]);
    clock.advance(2 * 3_600_000);
    expect(await full.tick()).toMatchObject([{ id, status: 'ended', output: { n: 2 } }]);
    const refused = (await full.journal(id)).filter(({ type }) => type === 'refused');
    expect(refused).toMatchObject([{ message: notEven }]);
  });

  test('if it was published, and starts no run meanwhile', async () => {
    const { full, bare, id } = await two();
    await bare.complete(id, 'A');
    await expect(bare.publish({ ...count(2), keep: undefined })).rejects.toMatchObject({
      code: 'INVALID_SCHEMA',
    });
    expect(await bare.publish(count(2))).toMatchObject({ started: [], keptUntil: expect.any(String) });
    expect(await bare.tick()).toEqual([]);
    expect(await full.tick()).toMatchObject([{ id, status: 'ended', output: { n: 2 } }]);
  });
});

test("a run is held to the JSON Schema that it began with, and to today's code", async () => {
  const { open } = programs();
  const { id } = await (await open({ schemas: { P: { outputs: { A: inZod } } } })).start('P');
  const today = await open({
    schemas: { P: { outputs: { A: z.object({ n: z.number().max(9).optional() }) } } },
  });
  for (const output of [{}, { n: 10 }])
    await expect(today.complete(id, 'A', { output })).rejects.toMatchObject({ code: 'INVALID_OUTPUT' });
  await today.migrate();
  expect((await today.complete(id, 'A', { output: {} })).status).toBe('ended');
});

describe("a question's schema", () => {
  const upTo: NonNullable<ParleyOptions['handlers']>[string] = {
    A: ({ data }) =>
      wait({ prompt: '?', schema: z.object({ n: z.number().refine((n) => n <= Number(data.most)) }) }),
  };

  test('is its own, where others have the same JSON Schema', async () => {
    const parley = await programs().open({ handlers: { P: upTo } });
    const [low, high] = [
      await parley.start('P', { input: { most: 1 } }),
      await parley.start('P', { input: { most: 2 } }),
    ];
    await expect(parley.complete(low.id, 'A', even)).rejects.toMatchObject({ code: 'INVALID_OUTPUT' });
    expect((await parley.complete(high.id, 'A', even)).status).toBe('ended');
  });

  const ask = () => wait({ prompt: '?', schema: inZod });
  test.for<[string, ParleyOptions]>([
    ['its handler is pure', { handlers: { P: { A: { handler: ask, pure: true } } } }],
    [
      'it is among the schemas too',
      { handlers: { P: { A: ask } }, schemas: { P: { outputs: { A: inZod } } } },
    ],
  ])('holds after a restart if %s', async ([, options]) => {
    const { open, warnings } = programs();
    const { id } = await (await open(options)).start('P');
    const restarted = await open(options);
    await expect(restarted.complete(id, 'A', odd)).rejects.toMatchObject({ message: notEven });
    expect((await restarted.complete(id, 'A', even)).status).toBe('ended');
    expect(warnings).toEqual([]);
  });

  test('otherwise leaves its JSON Schema, and the journal and the log say so', async () => {
    const { open, warnings, diagrams } = programs();
    const handlers = { P: { A: ask } };
    const first = await open({ handlers });
    const waiting = await first.start('P');
    const asking = await first.start(discussion, { input: { ...question, schema: inZod } });
    const restarted = await open({ handlers });
    await expect(restarted.complete(waiting.id, 'A')).rejects.toMatchObject({ code: 'INVALID_OUTPUT' });
    warnings.length = 0;
    await restarted.complete(waiting.id, 'A', odd);
    await restarted.answer(asking.id, { data: { n: 1 } });
    for (const { id } of [waiting, asking]) {
      const journal = await restarted.journal(id);
      expect(journal).toContainEqual(expect.objectContaining({ resolver: 'outside', unrefined: true }));
      expect((await replay([journal], { diagrams })).ok).toBe(true);
    }
    expect(warnings).toEqual(Array(2).fill(expect.stringContaining('JSON Schema alone')));
  });

  test('comes back when the discussion is started again with its key', async () => {
    const { open } = programs();
    const options = { key: 'once', input: { ...question, schema: inZod } };
    await (await open()).start(discussion, options);
    const restarted = await open();
    const { id } = await restarted.start(discussion, options);
    expect((await restarted.answer(id, { data: { n: 1 } })).open[0]!.prompt).toEqual(notEven);
  });

  test('holds in both programs that start the discussion with one key at once', async () => {
    const { open } = programs();
    const options = { key: 'once', input: { ...question, schema: inZod } };
    const both = [await open(), await open()];
    const { id } = (await Promise.all(both.map((parley) => parley.start(discussion, options))))[0]!;
    for (const parley of both) await parley.answer(id, { data: { n: 1 } });
    const journal = await both[0]!.journal(id);
    const answers = journal.filter((entry) => entry.type === 'resolved' && entry.resolver === 'outside');
    expect(answers.map((entry) => 'unrefined' in entry)).toEqual([false, false]);
  });

  test('holds for an answer in words, and for the default', async () => {
    const parley = await programs().open();
    const input = { ...question, schema: inZod.shape.n };
    const { id } = await parley.start(discussion, { input });
    expect((await parley.answer(id, '3')).open[0]!.prompt).toContain('has to be even');
    expect((await parley.answer(id, '4')).output).toMatchObject({ answer: 4 });
    await expect(
      parley.start(discussion, { input: { ...input, default: { option: 3, statedIn: 'policy' } } }),
    ).rejects.toMatchObject({ code: 'INVALID_INPUT' });
  });
});

test.for([
  ['is asynchronous', z.object({}).refine(async () => true), /asynchronous/],
  ['throws in zod', z.object({}).refine(() => JSON.parse('{')), /refinement threw/],
  ['throws in valibot', v.custom(() => JSON.parse('{')), /valibot schema threw/],
] as const)('a schema that %s lets nothing through', async ([, input, message]) => {
  const parley = await programs().open({ schemas: { P: { input } } });
  await expect(parley.start('P')).rejects.toMatchObject({
    code: 'INVALID_SCHEMA',
    message: expect.stringMatching(message),
  });
});

test.for([
  ['the fields of a zod object', inZod.shape, /Standard Schema under "n"/],
  ['zod inside JSON Schema', { type: 'object', properties: inValibot.entries }, /Standard Schema under "n"/],
  ['bare fields', { n: { type: 'number' } }, /no keyword of JSON Schema, only "n"/],
  ['another validator', { type: 'object', validate: () => true }, /method "validate"/],
  ["the AI SDK's wrapper", jsonSchema({ type: 'object' }), /no keyword/],
  ['a function', () => inZod, /a function/],
] as const)('%s is refused as a schema', async ([, schema, why]) => {
  const { open } = programs();
  const refusal = { code: 'INVALID_SCHEMA', message: expect.stringMatching(why) };
  await expect(open({ schemas: { P: { input: schema } } })).rejects.toMatchObject(refusal);
  const parley = await open({ handlers: { P: { A: () => wait({ prompt: '?', schema }) } } });
  expect((await parley.start('P')).error).toMatchObject(refusal);
  await expect(parley.start(discussion, { input: { ...question, schema } })).rejects.toMatchObject({
    code: 'INVALID_INPUT',
  });
});
