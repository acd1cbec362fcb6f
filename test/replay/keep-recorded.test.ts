import { join } from 'node:path';
import type { Context } from 'parley-bpmn';
import { assertReplays, replay, saveRecording } from 'parley-bpmn/testing';
import { expect, test, vi } from 'vitest';
import { askedOf, discussion, vague, when } from '../agents/discuss.ts';
import { manualClock } from '../support/clock.ts';
import { command } from '../support/command.ts';
import { definitions, flow, flows, nodes, parleyWith, process } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';

/** Draft stands for a model. Good sends its draft back until it is the second. */
const xml = definitions(
  process(
    'P',
    nodes('startEvent', 's'),
    nodes('task', 'Draft'),
    nodes('exclusiveGateway', 'Good'),
    `<subProcess id="Sending">${nodes('task', 'Send')}</subProcess>`,
    nodes('endEvent', 'e'),
    flows('s>Draft>Good', 'Sending>e'),
    flow('Good', 'Draft', { name: 'no' }),
    flow('Good', 'Sending', { name: 'yes' }),
  ),
);
const Good = ({ data }: Context) => (data.draft === 2 ? 'yes' : 'no');
const Send = ({ data }: Context) => ({ sent: data.draft });

async function recorded(options: { failsFirst?: boolean } = {}) {
  const diagrams = [scratch({ 'p.bpmn': xml })];
  const clock = manualClock();
  let drafts = 0;
  const Draft = vi.fn(({ notify }: Context) => (notify('Drafting'), { draft: ++drafts }));
  if (options.failsFirst) Draft.mockRejectedValueOnce(new Error('Overloaded'));
  const handlers = { P: { Draft: { handler: Draft, attempts: 2, backoff: 1000 }, Send } };
  const judges = { P: { Good } };
  const parley = await parleyWith({ diagrams, handlers, judges, clock });
  const { id } = await parley.start('P');
  clock.advance(5000);
  expect((await parley.next(id)).status).toBe('ended');
  Draft.mockClear();
  const live = { diagrams, handlers, judges, live: true, keepRecorded: ['Draft'] };
  return { journal: await parley.journal(id), live, Draft };
}

test.for([{}, { failsFirst: true }])('a kept step does not run, bound or not: %j', async (options) => {
  const { journal, live, Draft } = await recorded(options);
  for (const handlers of [live.handlers, { P: { Send } }]) {
    expect((await replay([journal], { ...live, handlers })).results).toMatchObject([
      { outcome: 'same', unchecked: ['Draft, which is kept as recorded'] },
    ]);
  }
  await assertReplays([journal], live);
  expect(Draft).not.toHaveBeenCalled();
});

test('the other steps run, and a turn of the kept one that was not recorded is a difference', async () => {
  const { journal, live, Draft } = await recorded();
  const differenceWith = async (changed: object) =>
    (await replay([journal], { ...live, ...changed })).results[0]!.difference?.message;
  expect(await differenceWith({ handlers: { P: { Draft, Send: () => ({ sent: 0 }) } } })).toContain('Send');
  expect(await differenceWith({ judges: { P: { Good: () => 'no' } } })).toContain('no answer to "Draft:3"');
  expect(
    await differenceWith({ judges: { P: { Good: () => 'no' } }, keepRecorded: ['Draft', 'Good'] }),
  ).toBeUndefined();
  expect(Draft).not.toHaveBeenCalled();
});

test('a judge of the discussion is kept, in a journal and in a bare record', async () => {
  const judge = vi.fn(() => ({ choice: 'settles it', output: { answer: 'tonight' } }));
  const judges = { [discussion]: { GW_WhatCameBack: judge } };
  const input = { askedOf, ...when };
  const [judged, plain] = [await parleyWith({ judges }), await parleyWith()];
  const { output } = await judged.answer((await judged.start(discussion, { input })).id, vague);
  await plain.answer((await plain.start(discussion, { input })).id, 'now');
  const record = scratch({ 'record.json': JSON.stringify(output) });
  const { results } = await replay([judged, plain, record], {
    judges,
    input,
    live: true,
    keepRecorded: ['GW_WhatCameBack'],
  });
  const same = {
    outcome: 'same',
    unchecked: expect.arrayContaining(['GW_WhatCameBack, which is kept as recorded']),
  };
  expect(results).toMatchObject([same, same, same]);
  expect(judge).toHaveBeenCalledTimes(1);
});

test.for<[any, string]>([
  [['Darft'], 'but found "Darft". Did you mean "Draft"?'],
  [['Sending'], 'Sending only runs other steps'],
  ['Draft', 'expected a list of element ids'],
])('%j is refused before anything runs', async ([keepRecorded, message]) => {
  const { journal, live, Draft } = await recorded();
  await expect(replay([journal], { ...live, keepRecorded })).rejects.toMatchObject({
    code: 'INVALID_OPTION',
    message: expect.stringContaining(message),
  });
  expect(Draft).not.toHaveBeenCalled();
});

test('an ad-hoc sub-process can be kept, whoever chose its steps', async () => {
  const body = `<adHocSubProcess id="Work">${nodes('task', 'Step')}</adHocSubProcess>`;
  const diagrams = [scratch({ 'p.bpmn': definitions(process('P', body)) })];
  const parley = await parleyWith({ diagrams });
  const { id, open } = await parley.start('P');
  await parley.complete(id, open[0]!.id, { choice: [] });
  const { results } = await replay(parley, { diagrams, live: true, keepRecorded: ['Work'] });
  expect(results).toMatchObject([{ outcome: 'same' }]);
});

test('the command takes it for each step', async () => {
  const { journal, live } = await recorded();
  const file = join(scratch(), 'run.jsonl');
  await saveRecording(file, journal);
  const keeping = (...ids: string[]) =>
    command([
      'replay',
      file,
      '--diagrams',
      ...live.diagrams,
      '--live',
      ...ids.flatMap((id) => ['--keep-recorded', id]),
    ]);
  expect(await keeping('Draft', 'Good', 'Send')).toMatchObject({ status: 0 });
  expect(await keeping('Draft', 'Good')).toMatchObject({ status: 1 });
  expect(await keeping('draft')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Did you mean "Draft"?'),
  });
});
