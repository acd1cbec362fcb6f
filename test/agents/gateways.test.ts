import { modelJudge } from 'parley-bpmn/agents';
import { expect, test } from 'vitest';
import { definitions, flow, flows, nodes, parleyOn, process } from '../support/diagram.ts';
import { rulingsAt, standIn, type Turn } from './stand-in.ts';

const gateway = (tag: string, names = ['urgent', 'routine']) => [
  `<startEvent id="S"/><${tag} id="G" name="How urgent?"><documentation>An outage is urgent.</documentation></${tag}>`,
  nodes('endEvent', 'Page Queue'),
  flows('S>G'),
  flow('G', 'Page', { name: names[0] }),
  flow('G', 'Queue', { name: names[1] }),
];
const ticket = { ticket: 'Checkout is down' };

async function judged(body: string[], turns: Turn[], input: object = ticket, more = {}) {
  const { model, calls } = await standIn(...turns);
  const parley = await parleyOn(definitions(process('P', ...body)), {
    judges: { P: { G: modelJudge(model) } },
    ...more,
  });
  const run = await parley.start('P', { input });
  return { parley, run, calls, rulings: await rulingsAt(parley, run.id, 'G') };
}

test('the model picks a branch from the diagram and the data, and its reason is journalled', async () => {
  const verdict = { reason: 'It is an outage.', choice: 'urgent', output: { approved: true } };
  const { run, calls, rulings } = await judged(gateway('exclusiveGateway'), [verdict]);
  expect([run.end, run.output]).toEqual(['Page', ticket]);
  expect(rulings).toMatchObject([{ choice: ['G_Page'], reason: 'It is an outage.' }]);
  for (const part of ['How urgent?', 'An outage is urgent.', '"urgent", which leads to Page', '"routine"']) {
    expect(calls[0]!.system).toContain(part);
  }
  expect(calls[0]!.system).not.toContain(ticket.ticket);
  expect(calls[0]!.material).toEqual({ data: ticket });
});

test.each([[['', '']], [['same', 'same']]])('flows named %j go by their ids', async (names) => {
  const { run, calls } = await judged(gateway('exclusiveGateway', names), [{ choice: 'G_Queue' }]);
  const { choice } = calls[0]!.body.response_format.json_schema.schema.properties;
  expect(choice.anyOf[0].enum).toEqual(['G_Page', 'G_Queue']);
  expect(run.end).toBe('Queue');
});

test.each([{ choice: 'soon' }, { choice: ['urgent', 'routine'] }, { choice: [] }, {}])(
  '%j is nonsense at an exclusive gateway, and is asked again',
  async (verdict) => {
    const { run, calls } = await judged(gateway('exclusiveGateway'), [verdict, { choice: 'routine' }]);
    expect([run.end, calls.length]).toEqual(['Queue', 2]);
  },
);

test('an inclusive gateway takes several', async () => {
  const { rulings, calls } = await judged(gateway('inclusiveGateway'), [{ choice: ['urgent', 'routine'] }]);
  expect(rulings).toMatchObject([{ choice: ['G_Page', 'G_Queue'] }]);
  expect(calls[0]!.system).toContain('list each of these that applies');
});

test('at an ad-hoc sub-process it is told of each step, and picks them until it picks none', async () => {
  const tools = `<adHocSubProcess id="G"><task id="Look" name="Read the logs"><documentation>Shows recent errors.</documentation></task><task id="Fix"/></adHocSubProcess>`;
  const handlers = { P: { Look: () => ({ errors: 3 }) } };
  const { run, calls } = await judged(
    [tools],
    [{ choice: ['Read the logs'] }, { choice: [] }],
    {},
    { handlers },
  );
  expect([run.status, calls[1]!.material]).toEqual(['ended', { data: { errors: 3 } }]);
  expect(calls[1]!.system).toContain('"Read the logs" (times chosen so far: 1): Shows recent errors.');
});

test('a model that cannot tell is an incident, and is not pressed for a guess', async () => {
  const turns = [{ choice: null, reason: 'No impact is stated.' }, { choice: 'routine' }];
  const { run, calls } = await judged(gateway('exclusiveGateway'), turns);
  expect([run.status, calls.length]).toEqual(['incident', 1]);
  expect(run.error!.message).toContain('the model could not tell: "No impact is stated."');
});

test("a loop's condition is put to the model", async () => {
  const loop =
    '<loopCondition xsi:type="tFormalExpression" language="text/plain">the draft has typos</loopCondition>';
  const body = [
    `<startEvent id="S"/><task id="G"><standardLoopCharacteristics>${loop}</standardLoopCharacteristics></task>`,
    flows('S>G'),
  ];
  let passes = 0;
  const handlers = { P: { G: () => ({ passes: ++passes }) } };
  const { run, calls } = await judged(body, [{ choice: 'yes' }, { choice: 'no' }], {}, { handlers });
  expect([run.status, passes]).toEqual(['ended', 2]);
  expect(calls[0]!.system).toContain('whether this condition holds: the draft has typos');
});

test("a conditional event's condition is put to the model", async () => {
  const condition =
    '<condition xsi:type="tFormalExpression" language="text/plain">customers are affected</condition>';
  const body = [
    `<intermediateCatchEvent id="G"><conditionalEventDefinition>${condition}</conditionalEventDefinition></intermediateCatchEvent>`,
    '<startEvent id="S"/><endEvent id="E"/>',
    flows('S>G>E'),
  ];
  const { run, calls } = await judged(body, [{ choice: 'yes' }]);
  expect(run.end).toBe('E');
  expect(calls[0]!.system).toContain('customers are affected');
});

test("data too large for a prompt is refused, and a guard's show gets round that", async () => {
  const [body, turns] = [gateway('exclusiveGateway'), [{ choice: 'urgent' }]];
  const input = { ...ticket, log: 'x'.repeat(100_000) };
  const whole = await judged(body, turns, input);
  expect([whole.run.error!.code, whole.calls.length]).toEqual(['LIMIT_EXCEEDED', 0]);
  expect(whole.run.error!.message).toMatch(/at most 100000 characters.*"show"/);

  const guards = { P: { G: { show: ({ data }: any) => ({ ticket: data.ticket }) } } };
  const shown = await judged(body, turns, input, { guards });
  expect([shown.run.end, shown.calls[0]!.material]).toEqual(['Page', { data: ticket }]);
});
