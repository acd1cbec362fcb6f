import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { command } from '../support/command.ts';
import { definitions, flow, flows, nodes, process } from '../support/diagram.ts';
import { compileErrors, project, root } from './project.ts';

const diagram = definitions(
  process(
    'Order',
    '<startEvent id="s"/>',
    nodes('task', 'Price Note Free Guarded'),
    '<callActivity id="Ask" calledElement="Process_HumanAgentDiscussion"/>',
    ...['Judge', 'Rule'].map(
      (id) =>
        `<task id="${id}"><extensionElements><h:adjudication codes="keep drop"/></extensionElements></task>`,
    ),
    nodes('exclusiveGateway', 'Ok'),
    nodes('endEvent', 'Paid Dropped'),
    flows('s>Price>Note>Free>Guarded>Judge>Rule>Ask>Ok'),
    flow('Ok', 'Paid', { name: 'yes' }),
    flow('Ok', 'Dropped', { name: 'no' }),
  ),
  process('_9-lives.x', '<startEvent id="s2"/>'),
);

const module = `
import { z } from 'zod';
const part = z.object({ name: z.string(), get parts() { return z.array(part).nullable(); } });
export const guards = { Order: { Guarded: { review: () => ({ total: 1 }) } } };
export const schemas = {
  Order: {
    input: z.object({
      amount: z.number(),
      size: z.enum(['S', 'L']).default('S'),
      part: part.optional(),
      prices: z.record(z.string(), z.number()).optional(),
      pay: z.discriminatedUnion('by', [z.object({ by: z.literal('card'), last4: z.string() }), z.object({ by: z.literal('cash') })]).optional(),
    }),
    outputs: {
      Price: { type: 'object', required: ['total'], properties: { total: { type: 'integer', description: 'ends a comment */' } } },
      Note: z.looseObject({ note: z.string().optional() }),
      Judge: z.object({ why: z.string().optional() }),
      Guarded: z.object({ total: z.number() }),
    },
    records: { Paid: z.object({ total: z.number(), more: z.unknown() }), Dropped: z.object({ why: z.string() }) },
  },
  '_9-lives.x': { input: true },
};`;

const program = (body: string) => `import { createParley } from 'parley-bpmn';
import type { Processes } from './flows.ts';
const parley = await createParley<Processes>();
${body}`;
const table = (rows: string) =>
  `import type { Handlers } from './flows.ts';\nexport const handlers: Handlers = { Order: { ${rows} } };`;
const asked = `question: 'Buy?', askedOf: { kind: 'person' }`;
const asking = (fields: string) => table(`Ask: { input: () => ({ ${asked}, ${fields} }) }`);

/** A program, and what its error has to say. */
const wrong: Record<string, [string, RegExp]> = {
  process: [program(`await parley.start('Ordre');`), /"Ordre"/],
  input: [program(`await parley.start('Order', { input: { amount: 'lots' } });`), /'string'.*'number'/],
  'nested-input': [
    program(
      `await parley.start('Order', { input: { amount: 1, part: { name: 'a', parts: [{ name: 1, parts: null }] } } });`,
    ),
    /'number'.*'string'/,
  ],
  'started-discussion': [
    program(`await parley.start('Process_HumanAgentDiscussion', { input: { ${asked}, dedline: 'P1D' } });`),
    /dedline.*Did you mean.*deadline/,
  ],
  record: [program(`(await parley.start('Order')).output?.total;`), /'total' does not exist/],
  end: [program(`export const is = (await parley.start('Order')).end === 'Payed';`), /"Payed"/],
  output: [table(`Price: () => ({ total: 'lots' })`), /'string'.*'number'/],
  'misspelt-output': [table(`Price: { handler: async () => ({ totl: 1 }) }`), /totl.*Price_Output/],
  outcome: [table(`Rule: () => ({ outcome: 'kep' })`), /"kep"/],
  'no-output': [table(`Price: () => {}`), /'void'/],
  'end-handler': [table(`Dropped: () => ({ why: 1 })`), /'number'.*'string'/],
  'called-discussion': [asking(`dedline: 'P1D'`), /no such field/],
  'clipped-field': [asking(`option: [{ id: 'a' }]`), /no such field/],
  'longer-field': [asking(`deadlines: 'P1D'`), /no such field/],
  'nested-field': [asking(`options: [{ id: 'a', lable: 'A' }]`), /no such field/],
};

const right = `
import { createParley, wait, type DiscussionInput, type DiscussionRecord, type Parley, type Run } from 'parley-bpmn';
import { z } from 'zod';
import type { Handlers, Processes } from './flows.ts';
import { schemas } from './module.ts';
interface Priced { total: number; currency: string }
declare const priced: Priced, question: DiscussionInput, record: DiscussionRecord;
const options = [{ id: 'a', label: 'A' }] as const;
const handlers: Handlers<{ n: number }> = {
  Order: {
    Price: async ({ data }) => (data.n > 0 ? priced : wait({ prompt: '?', schema: z.object({}) })),
    Note: () => {},
    Judge: () => ({ outcome: 'keep' }),
    Rule: async () => ({ outcome: 'drop', more: 1 }),
    Free: () => ({ any: 'thing' }),
    Guarded: () => ({ left: 'to the guard' }),
    Ask: { input: () => ({ ${asked}, options, known: [{ fact: 'x' }], decided: [record], schema: z.number() }) },
    Paid: () => undefined,
    Dropped: { handler: () => ({ why: 'no' }), attempts: 2 },
  },
};
export const declared: Handlers = { Order: { Ask: { input: () => question } } };
const parley = await createParley<Processes>({ handlers, schemas });
const run = await parley.start('Order', { key: 'k', input: { amount: 1, prices: { a: 1 }, pay: { by: 'cash' } } });
export const total: number | undefined = run.end === 'Paid' ? run.output?.total : undefined;
const later = await parley.answer(run.id, 'yes');
export const why: string | undefined = later.process === 'Order' && later.end === 'Dropped' ? later.output?.why : '';
const { output } = await parley.start('Process_HumanAgentDiscussion', { input: question });
export const outcome: string | undefined = output?.outcome;
await parley.start('Process_HumanAgentDiscussion', { input: { ...question, decided: [output!] } });
await parley.start('_9-lives.x', { input: { any: 1 } });
export const plain: [Parley, Run] = [parley, run];
`;

test('a wrong id, input or output does not compile, and its error is short', async () => {
  const files = Object.entries(wrong).map(([name, [source]]) => [`${name}.ts`, source]);
  const cwd = project({
    ...Object.fromEntries(files),
    'right.ts': right,
    'module.ts': module,
    'test.bpmn': diagram,
  });
  const written = await command(['types', 'test.bpmn', '--handlers', 'module.ts', '--out', 'flows.ts'], {
    cwd,
  });
  expect(written).toMatchObject({ status: 0, stderr: '' });
  const errors = compileErrors(cwd);
  expect(errors).toEqual(
    Object.fromEntries(
      Object.entries(wrong).map(([name, [, why]]) => [`${name}.ts`, expect.stringMatching(why)]),
    ),
  );
  expect(Object.values(errors).filter((text) => text.length > 2000)).toEqual([]);
});

const withMessages = `
import { generateText, type LanguageModel, type ModelMessage } from 'ai';
import { createParley, type Bindings, type Context, type Handler } from 'parley-bpmn';
import type { Guards, Handlers, Judges } from './flows.ts';
declare const model: LanguageModel;
interface Data { messages: ModelMessage[] }
const handlers: Handlers<Data> = {
  Order: { Free: async ({ data: { messages } }) => ({ messages: [...messages, ...(await generateText({ model, messages })).response.messages] }) },
};
const judges: Judges<Data> = { Order: { Ok: ({ data }) => (data.messages[0]?.role === 'user' ? 'yes' : 'no') } };
const guards: Guards<Data> = { Order: { Ok: { show: ({ data }) => ({ messages: data.messages.slice(-1) }) } } };
await createParley({ handlers, judges, guards });

const Free: Handler<Data> = ({ data }) => ({ count: data.messages.length });
const Ask = { input: ({ data }: Context<Data>) => ({ question: data.messages.join() }) };
await createParley({ handlers: { Order: { Free, Ask } } satisfies Bindings['handlers'] });
`;

const withoutSchemas = `
import { createParley, type Bindings, type Guard, type Handler, type Json, type JsonObject, type Parley } from 'parley-bpmn';
import type { Handlers } from './flows.ts';
interface Data { item: { name: string }; inner?: Data[] }
const keep = (json: Json | undefined) => ({ json });
const handlers: Handlers<Data> = { Order: { Free: ({ data }) => keep(data), Ask: { input: ({ data }) => data } } };
const parley: Awaited<ReturnType<typeof createParley>> = await createParley({ handlers });
export const output: Json | undefined = (await parley.start('any id', { input: { any: 1 } })).output;
export const wrapped: Parley = { ...parley, start: (id: string) => parley.start(id) };
export const open: () => Promise<Parley> = createParley;
export const inline: Bindings = {
  handlers: { P: { a: ({ data }) => keep(data.x), b: { items: ({ data }) => [keep(data)], handler: ({ item }) => keep(item) } } },
  judges: { P: { x: ({ data }) => (keep(data) ? 'yes' : 'no'), y: { judge: ({ data }) => ({ choice: 'no', output: data }) } } },
  guards: { P: { x: { show: ({ data }): JsonObject => data, review: (_, { data }) => keep(data) } } },
};
const step = inline.handlers?.P?.a;
export const taken: [Handler | undefined, Guard | undefined] = [typeof step === 'function' ? step : undefined, inline.guards?.P?.x];
`;

test("the AI SDK's messages fit in the data, and programs without schemas compile as they did", async () => {
  const cwd = project({
    'test.bpmn': diagram,
    'messages.ts': withMessages,
    'without-schemas.ts': withoutSchemas,
    'release.ts': readFileSync(join(root, 'docs/examples/release/handlers.ts')),
    'wrong-judge.ts': `import { createParley } from 'parley-bpmn';\nawait createParley({ judges: { P: { x: () => 1 } } });`,
  });
  await command(['types', 'test.bpmn', '--out', 'flows.ts'], { cwd });
  expect(compileErrors(cwd)).toEqual({ 'wrong-judge.ts': expect.stringContaining("'number'") });
});
