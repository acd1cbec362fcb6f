import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { wait } from 'parley-bpmn';
import { replay, saveRecording } from 'parley-bpmn/testing';
import { describe, expect, test } from 'vitest';
import { web } from '../../engine/channels/web/index.ts';
import { id as discussion, pick } from '../discussion/discuss.ts';
import { boundary, message } from '../engine/drawing.ts';
import { forEach, P, zeebe } from '../messages/drawing.ts';
import { manualClock } from '../support/clock.ts';
import { command } from '../support/command.ts';
import { definitions, flow, flows, nodes, parleyOn, parleyWith, process } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { caller, site } from '../web/site.ts';

const ana = { kind: 'person', id: 'ana' } as const;
const start = nodes('startEvent', 's');
const deciding = (from: string, condition: string, suffix = '') =>
  `<exclusiveGateway id="G${suffix}" default="G${suffix}_No${suffix}"/>${nodes('endEvent', `Yes${suffix} No${suffix}`)}
   ${flows(`${from}>G${suffix}>No${suffix}`)}${flow(`G${suffix}`, `Yes${suffix}`, { when: `=${condition}` })}`;
const gate = definitions(process('P', start, deciding('s', 'total > 10')));

test('an update is journalled, outlasts a restart, and replays', async () => {
  const cwd = scratch({ 'p.bpmn': gate });
  const store = join(cwd, 'runs.db');
  const { id } = await (await parleyWith({ store, diagrams: [cwd] })).start('P', { input: { order: 7 } });
  const args = [
    '--data',
    '{"total": 50}',
    '--reason',
    'It was left out',
    '--by',
    'person:ana',
    '--store',
    store,
  ];
  await command(['update', id, ...args]);

  const parley = await parleyWith({ store });
  expect((await parley.get(id)).status).toBe('incident');
  expect(await parley.retry(id)).toMatchObject({ end: 'Yes', output: { order: 7, total: 50 } });
  expect((await command(['journal', id, '--store', store])).stdout).toMatch(
    /data was updated by .*ana.*50.*left out/s,
  );
  for (const live of [false, true])
    expect((await replay(parley, { live })).results).toMatchObject([{ outcome: 'same' }]);
  await saveRecording(join(cwd, 'run.jsonl'), await parley.journal(id), { redact: ['total'] });
  expect(readFileSync(join(cwd, 'run.jsonl'), 'utf8')).toContain('"total":"[redacted 1]"');
  await expect(parley.update(id, { data: { total: 1 } })).rejects.toMatchObject({ code: 'RUN_FINISHED' });
});

test('a handler that is retried sees it, and a conditional event fires', async () => {
  const watch = `<boundaryEvent id="B" attachedToRef="Wait"><conditionalEventDefinition><condition>=stop = true</condition></conditionalEventDefinition></boundaryEvent>`;
  const xml = definitions(
    process(
      'P',
      start,
      nodes('task', 'Mail Wait'),
      nodes('endEvent', 'Stopped'),
      watch,
      flows('s>Mail>Wait', 'B>Stopped'),
    ),
  );
  const parley = await parleyOn(xml, {
    handlers: { P: { Mail: ({ data }) => ({ host: data.to.split('@')[1] }) } },
  });
  const { id } = await parley.start('P', { input: { stop: false } });
  await parley.update(id, { data: { to: 'a@b' } });
  await parley.retry(id);
  expect(await parley.update(id, { data: { stop: true } })).toMatchObject({
    end: 'Stopped',
    output: { host: 'b' },
  });
});

test('it reaches each instance of a multi-instance sub-process that has no value of its own', async () => {
  const each = `<subProcess id="Each"><multiInstanceLoopCharacteristics><loopCardinality>2</loopCardinality></multiInstanceLoopCharacteristics>
    ${nodes('startEvent', 's2')}${nodes('task', 'A B See')}${flows('s2>A>B>See')}</subProcess>`;
  const seen: unknown[] = [];
  const parley = await parleyOn(definitions(process('P', start, each, flows('s>Each'))), {
    handlers: {
      P: {
        A: ({ index }) => (index === 0 ? { rate: 'own' } : {}),
        See: ({ data }) => void seen.push(data.rate),
      },
    },
  });
  const { id, open } = await parley.start('P', { input: { rate: 'old' } });
  await parley.update(id, { data: { rate: 'new' } });
  for (const request of open) await parley.complete(id, request.id);
  expect(seen).toEqual(['own', 'new']);
});

test("a called process's data is mended through one of its requests", async () => {
  const xml = definitions(
    process('P', start, '<callActivity id="Call" calledElement="Q"/>', flows('s>Call')),
    process('Q', nodes('startEvent', 'q'), deciding('q', 'total > 10')),
  );
  const parley = await parleyOn(xml);
  const { id } = await parley.start('P');
  await parley.update(id, { data: { total: 1 } });
  expect((await parley.retry(id)).status).toBe('incident');
  await expect(parley.update(id, { data: { total: 50 }, request: 'H' })).rejects.toThrow(
    'such as "Call:1/G:1"',
  );
  await parley.update(id, { data: { total: 50 }, request: 'G' });
  expect((await parley.retry(id)).output).toMatchObject({ total: 1, Call: { end: 'Yes' } });
  expect((await replay(parley)).results).toMatchObject([{ outcome: 'same' }]);
});

test.each([
  [{}, 'INVALID_INPUT'],
  [{ data: {} }, 'INVALID_INPUT'],
  [{ data: [1] }, 'INVALID_INPUT'],
  [{ data: { total: '50' } }, 'INVALID_INPUT'],
  [{ data: { total: 50 }, reasn: 'typo' }, 'INVALID_OPTION'],
])('%j is refused, and nothing is stored', async (options: any, code) => {
  const parley = await parleyOn(gate, {
    schemas: { P: { input: { properties: { total: { type: 'number' } } } } },
  });
  const { id } = await parley.start('P');
  const before = await parley.journal(id);
  await expect(parley.update(id, options)).rejects.toMatchObject({ code });
  expect(await parley.journal(id)).toEqual(before);
});

describe("somebody's word", () => {
  const call = `<callActivity id="Ask" calledElement="${discussion}"/>`;
  const xml = definitions(
    process('P', start, call, nodes('task', 'Plain Named Later'), flows('s>Ask>Plain>Named>Later')),
  );
  const handlers = {
    P: { Plain: () => wait({ prompt: 'Why?' }), Named: () => wait({ prompt: 'When?', replyAs: 'when' }) },
  };
  const refused = { code: 'WRONG_ANSWERER' };

  test('cannot be written before it is given', async () => {
    const parley = await parleyOn(xml, { handlers });
    const { id, open } = await parley.start('P', { input: pick });
    const reply = { reply: { text: 'pg' } };
    await expect(parley.update(id, { data: reply, request: open[0]!.id })).rejects.toMatchObject(refused);
    await expect(parley.update(id, { data: { Ask: { end: 'End_Answered' } } })).rejects.toMatchObject(
      refused,
    );
    const alone = await parley.start(discussion, { input: pick });
    await expect(parley.update(alone.id, { data: reply })).rejects.toMatchObject(refused);
  });

  test('cannot be changed or made up afterwards', async () => {
    const parley = await parleyOn(xml, { handlers });
    const { id } = await parley.start('P', { input: pick });
    for (const text of ['pg', 'because', 'now']) await parley.answer(id, text, { by: ana });
    for (const data of [
      { Ask: {} },
      { text: 'other' },
      { when: {} },
      { decided: [{ answer: 'lite', answeredBy: ana }] },
    ])
      await expect(parley.update(id, { data }), JSON.stringify(data)).rejects.toMatchObject(refused);
    await parley.update(id, { data: { text: 'because', note: 'fine' } });
  });

  const outputs = (...pairs: string[]) =>
    zeebe(
      'ioMapping',
      '',
      pairs.map((pair) => pair.replace(/(.+)>(.+)/, '<zeebe:output source="=$1" target="$2"/>')).join(''),
    );
  const propagating = (id: string) =>
    zeebe('calledElement', `processId="${id}" propagateAllChildVariables="true"`);
  const asking = { Q: () => wait({ prompt: 'Which?' }) };

  test.each([
    ['verdict', `<task id="X">${outputs('text>verdict', '1>free')}</task>`],
    ['X', `<task id="X">${forEach('each', '[1]')}</task>`],
    ['kept', `<subProcess id="X">${outputs('text>kept', '1>free')}${nodes('task', 'Q')}</subProcess>`],
    ['X', '<callActivity id="X" calledElement="R"/>'],
    ['text', `<callActivity id="X">${propagating('R')}</callActivity>`],
    [
      'db',
      `<callActivity id="X" calledElement="${discussion}">${outputs('answer>db', '1>free')}</callActivity>`,
    ],
    ['answer', `<callActivity id="X">${propagating(discussion)}</callActivity>`],
  ])('cannot be changed where the diagram has put it: %s (%#)', async (name, step) => {
    const own = step.startsWith('<task') ? { X: asking.Q } : step.startsWith('<sub') ? asking : {};
    const parley = await parleyOn(
      definitions(
        process('P', start, step, nodes('task', 'Later'), flows('s>X>Later')),
        process('R', nodes('task', 'RQ')),
      ),
      { handlers: { P: own, R: { RQ: asking.Q } } },
    );
    const { id } = await parley.start('P', { input: pick });
    await parley.answer(id, 'pg', { by: ana });
    await expect(parley.update(id, { data: { [name]: 'lite' } })).rejects.toMatchObject(refused);
    await parley.update(id, { data: { free: 2, question: 'Another?' } });
    const { output } = await parley.complete(id, 'Later');
    expect(output).toMatchObject({ free: 2, [name]: expect.anything() });
  });

  test.each([
    [{}, { text: 'yes' }],
    [{ schema: { properties: { approved: { type: 'boolean' } } } }, { approved: true }],
  ])('cannot be put where a reply is awaited, or none came: %j', async (question, data) => {
    const clock = manualClock();
    const parley = await parleyOn(
      definitions(process('P', start, nodes('task', 'Q Later'), flows('s>Q>Later'))),
      {
        clock,
        handlers: { P: { Q: () => wait({ prompt: 'Pay?', deadline: 'PT1S', ...question }) } },
      },
    );
    const { id } = await parley.start('P');
    await expect(parley.update(id, { data })).rejects.toMatchObject(refused);
    clock.advance(1_000);
    await expect(parley.update(id, { data })).rejects.toMatchObject(refused);
  });

  test('is not replaced by repeating a payload of the same name', async () => {
    const side = boundary('Heard', 'Q', message('plain'), false) + flows('s>Q', 'Heard>Side');
    const parley = await parleyOn(P(nodes('task', 'Q Side'), side), { handlers: { P: asking } });
    const { id } = await parley.start('P');
    await parley.send(id, { message: 'plain', payload: { text: 'yes' } });
    await parley.answer(id, 'no', { request: 'Q' });
    await parley.update(id, { data: { text: 'yes' }, request: 'Side' });
    expect((await parley.complete(id, 'Side')).output).toMatchObject({ text: 'no' });
  });
});

test("over HTTP, an agent's token can neither update nor migrate a run", async () => {
  const { parley, address, server } = await site({ xml: gate });
  const { id } = await parley.start('P');
  const agent = caller(address, web.signInLink(server.site, { kind: 'agent', id: 'bot' }).token);
  expect((await agent(`/runs/${id}/update`, { data: { total: 50 } })).status).toBe(403);
  expect((await agent(`/runs/${id}/migrate`, {})).status).toBe(403);
});

test('over HTTP, a path outside the workspace is refused', async () => {
  const input = { properties: { file: { type: 'string', format: 'path' } } };
  const { parley, api } = await site({ xml: gate, workspace: scratch(), schemas: { P: { input } } });
  const { id } = await parley.start('P');
  const { body } = await api(`/runs/${id}/update`, { data: { file: join(scratch(), 'out.txt') } });
  expect(body.error.message).toContain('inside the workspace');
});
