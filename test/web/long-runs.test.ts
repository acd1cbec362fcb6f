import { wait, type Parley } from 'parley-bpmn';
import { expect, onTestFinished, test, vi } from 'vitest';
import { jsonParts } from '../../engine/channels/web/streamed.ts';
import { SequelIndex } from '../../engine/present/sequel-index.ts';
import { person, ship } from '../group-decision/group.ts';
import { definitions, flows, nodes, process } from '../support/diagram.ts';
import { ask, caller, discussion, question, site } from './site.ts';

const calls = (count: number, callee: string, ...others: string[]) =>
  definitions(
    process(
      'P',
      nodes('startEvent', 's'),
      `<callActivity id="call" calledElement="${callee}"><multiInstanceLoopCharacteristics><loopCardinality>=${count}</loopCardinality></multiInstanceLoopCharacteristics></callActivity>`,
      flows('s>call'),
    ),
    ...others,
  );

test('of a long journal, a page holds two entries for each open question, and few others', async () => {
  const { parley, api, linkTo, address } = await site({ xml: calls(50, discussion) });
  const run = await parley.start('P', { input: question });
  const request = run.open[0]!.id;
  await parley.answer(run.id, 'now', { request, by: person('release-manager') });
  expect((await parley.journal(run.id)).length).toBeGreaterThan(1_000);
  const held = vi.spyOn(SequelIndex.prototype, 'add');
  onTestFinished(() => held.mockRestore());
  for (const get of [
    () => api(`/runs/${run.id}/story?latest=5`),
    () => api(`/runs/${run.id}/request?id=${request}`),
    () => caller(address, linkTo(run).token)('/link'),
  ]) {
    held.mockClear();
    expect((await get()).status).toBe(200);
    expect(held.mock.calls.length).toBeGreaterThan(100);
    expect(held.mock.calls.length).toBeLessThan(120);
  }
});

const inner = process(
  'Inner',
  nodes('startEvent', 'in'),
  nodes('task', 'work last'),
  '<endEvent id="out"><errorEventDefinition/></endEvent>',
  flows('in>work>last>out'),
);

const scenarios: Record<string, (parley: Parley) => Promise<{ id: string }>> = {
  async 'a follow-up and its answer'(parley) {
    const { id } = await ask(parley);
    await parley.answer(id, 'hm');
    return parley.answer(id, 'now');
  },
  async 'a vote'(parley) {
    const { id } = await parley.start('Process_GroupDecision', { input: { ...ship, needs: 2 } });
    for (const by of ship.askedOf.slice(0, 2)) await parley.answer(id, 'ship', { by });
    return { id };
  },
  'questions and an incident': (parley) => parley.start('P'),
  async 'a failure in one call of several'(parley) {
    const { id, open } = await parley.start('P');
    for (const request of open.toReversed()) await parley.answer(id, 'yes', { request: request.id });
    const [first] = (await parley.get(id)).open;
    expect(await parley.complete(id, first!.id)).toMatchObject({ status: 'failed' });
    return { id };
  },
};

test.for(Object.entries(scenarios))('the end of a story has all that the whole has: %s', async ([, play]) => {
  let attempts = 0;
  const work = () => {
    if (++attempts === 2) throw new Error('no van');
    return wait({ prompt: 'Go?' });
  };
  const { parley, api } = await site({ xml: calls(4, 'Inner', inner), handlers: { Inner: { work } } });
  const { id } = await play(parley);
  const { lines, exchange, ...rest } = (await api(`/runs/${id}/story`)).body;
  for (const latest of [1, 3, 8]) {
    expect((await api(`/runs/${id}/story?latest=${latest}`)).body).toEqual({
      ...rest,
      lines: lines.slice(-latest),
      exchange: exchange.slice(-latest),
      earlier: { lines: lines.length - latest, turns: Math.max(0, exchange.length - latest) },
    });
  }
});

test('a large result is sent in small parts, which make the same JSON', async () => {
  const open = Array.from({ length: 5_000 }, (_, index) => ({ index, prompt: '“Go?”'.repeat(20) }));
  const value = { key: undefined, id: 'a"b', none: [], open, error: { at: [1] }, end: undefined };
  const parts: string[] = [];
  for await (const part of jsonParts(value)) parts.push(part);
  expect(parts.join('')).toBe(JSON.stringify(value));
  expect(Math.max(...parts.map(({ length }) => length))).toBeLessThan(40_000);
});
