import { describe, expect, test, vi } from 'vitest';
import { NewsReader } from '../../engine/channels/mcp/news.ts';
import { wait, type Context } from 'parley-bpmn';
import { boundary, message, refs, signal } from '../engine/drawing.ts';
import { definitions, flows, nodes, process } from '../support/diagram.ts';
import { engineWith } from '../support/engine.ts';
import { scratch } from '../support/scratch.ts';

const by = { kind: 'agent' } as const;

test("each entry is read once, and a note is news until the agent's next step after hearing it", async () => {
  const xml = definitions(
    process('P', nodes('startEvent', 's'), nodes('task', 'a b c d'), flows('s>a>b>c>d')),
  );
  const b = ({ notify }: Context) => (notify('Halfway'), wait({ prompt: 'Go on?' }));
  const engine = await engineWith({ diagrams: [scratch({ 'p.bpmn': xml })], handlers: { P: { b } } });
  const { parley } = engine;
  const reads = vi.spyOn(engine.services.store, 'page');
  const reader = new NewsReader(engine);
  const run = await parley.start('P');
  const read: unknown[] = [];
  async function news() {
    reads.mockClear();
    const found = await reader.read(run);
    read.push(...reads.mock.settledResults.flatMap(({ value }) => value.entries));
    return found;
  }
  const notes = async () => (await news()).notes;

  expect(await news()).toMatchObject({ hasMoved: false, returned: [], notes: [], sequels: [] });
  await parley.complete(run.id, 'a', { by });
  await parley.answer(run.id, 'yes', { by });
  expect(await notes()).toEqual(['Halfway']);
  await parley.complete(run.id, 'c', { by });
  expect(await notes()).toEqual([]);

  expect(read).toEqual(await parley.journal(run.id));
});

test('it keeps only the runs that it read last, as others may have finished elsewhere', async () => {
  const xml = definitions(process('P', nodes('startEvent', 's'), nodes('task', 'a'), flows('s>a')));
  const engine = await engineWith({ diagrams: [scratch({ 'p.bpmn': xml })] });
  const reader = new NewsReader(engine);
  const [followed, left] = [await engine.parley.start('P'), await engine.parley.start('P')];
  for (const run of [followed, left, followed]) await reader.read(run);
  await engine.parley.cancel(left.id);
  for (let others = 0; others < 999; others++) await reader.read(await engine.parley.start('P'));
  expect([reader.lastRead(followed.id), reader.lastRead(left.id)]).toEqual([2, 0]);
});

describe('a call is news once it has come back, with the end that its caller sees', () => {
  async function calling() {
    const caller = process(
      'P',
      '<startEvent id="s"/><callActivity id="call" calledElement="Q"/><task id="next"/>',
      boundary('stop', 'call', signal),
      flows('s>call>next', 'stop>next'),
    );
    const callee = process(
      'Q',
      nodes('task', 'work remind'),
      '<startEvent id="qs"/>',
      nodes('endEvent', 'Done Reminded'),
      boundary('nudge', 'work', message(), false),
      flows('qs>work>Done', 'nudge>remind>Reminded'),
    );
    const engine = await engineWith({ diagrams: [scratch({ 'p.bpmn': definitions(caller, callee, refs) })] });
    const { parley } = engine;
    const { id } = await parley.start('P');
    await parley.send(id, { message: 'm' });
    const reader = new NewsReader(engine);
    const returnedAfter = async (step: string) =>
      (await reader.read(await parley.complete(id, step, { by }))).returned;
    return { parley, id, reader, returnedAfter };
  }

  test.for([
    ['remind', 'work'],
    ['work', 'remind'],
  ] as const)('when %s is done before %s', async ([first, second]) => {
    const { returnedAfter } = await calling();
    expect(await returnedAfter(first)).toEqual([]);
    expect(await returnedAfter(second)).toEqual([{ node: 'call', end: 'Done' }]);
    expect(await returnedAfter('next')).toEqual([]);
  });

  test('and not when it is interrupted after an end', async () => {
    const { parley, id, reader, returnedAfter } = await calling();
    await returnedAfter('remind');
    expect((await reader.read(await parley.send(id, { signal: 'Stop' }))).returned).toEqual([]);
  });
});
