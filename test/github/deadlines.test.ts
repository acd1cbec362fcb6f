import { wait } from 'parley-bpmn';
import { replay } from 'parley-bpmn/testing';
import { expect, test, vi } from 'vitest';
import { definitions, flows, nodes, process } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { person, question, setUp } from './setup.ts';

const hour = 3_600_000;

async function expectToReplay(journal: readonly object[]) {
  const recordings = scratch({ 'run.jsonl': journal.map((entry) => `${JSON.stringify(entry)}\n`).join('') });
  for (const live of [false, true])
    expect((await replay(recordings, { live })).results).toMatchObject([{ outcome: 'same' }]);
}

test('a reply that was written in time counts, though it is read after the deadline', async () => {
  const { hub, clock, ask, round, recordOf, parley } = await setUp();
  const run = await ask({ deadline: 'PT1H' });
  await round();
  const { created_at: written } = hub.add('ana-gh', 'tonight');
  clock.advance(2 * hour);
  await round();
  expect(await recordOf(run)).toMatchObject({ answer: 'tonight', answeredBy: person('ana') });
  const journal = await parley.journal(run);
  expect(journal).toContainEqual(
    expect.objectContaining({ metadata: { writtenAt: new Date(written).toISOString() } }),
  );
  await expectToReplay(journal);
});

test('so does each vote of a group, and a follow-up gets its whole time', async () => {
  const { hub, clock, round, parley, recordOf, ask } = await setUp();
  const input = { ...question, askedOf: [person('ana'), person('ben')], needs: 2, deadline: 'PT1H' };
  const { id } = await parley.start('Process_GroupDecision', { input });
  const unclear = await ask({ deadline: 'PT1H', postTo: { github: 'acme/shop#9' } });
  await round();
  for (const account of ['ana-gh', 'ben-gh']) hub.add(account, 'tonight');
  hub.add('ana-gh', 'hmm', 'acme/shop#9');
  clock.advance(5 * hour);
  await round();
  expect(await recordOf(id)).toMatchObject({ answer: 'tonight' });
  for (const run of [id, unclear]) await expectToReplay(await parley.journal(run));
  expect((await parley.get(unclear)).open).toMatchObject([
    { card: { isFollowUp: true }, deadline: new Date(clock.now() + hour).toISOString() },
  ]);
});

test('one that was written after the deadline does not count', async () => {
  const { hub, clock, ask, round, recordOf } = await setUp();
  const run = await ask({ deadline: 'PT1S' });
  await round();
  hub.add('ana-gh', 'now');
  clock.advance(hour);
  await round();
  expect(await recordOf(run)).toMatchObject({ outcome: 'unsettled' });
  await hub.shows('This came too late');
});

test('once the deadline has taken effect, a reply from before it is kept, and its author is told', async () => {
  const { hub, clock, ask, round, recordOf, parley } = await setUp();
  const run = await ask({ deadline: 'PT1H' });
  await round();
  hub.add('ana-gh', 'now');
  clock.advance(2 * hour);
  await parley.tick();
  await round();
  expect(await recordOf(run)).toMatchObject({ outcome: 'unsettled' });
  expect((await parley.journal(run)).filter(({ type }) => type === 'refused')).toHaveLength(1);
  expect(hub.own().map(({ body }) => body)).toEqual([
    expect.stringContaining('Its time ran out'),
    expect.stringContaining('You wrote this in time'),
  ]);
});

test('a reply in time begins no step whose own time is over', async () => {
  const window = `<subProcess id="w">${nodes('startEvent', 'ws')}${nodes('task', 'ask')}${nodes('task', 'deploy')}${flows('ws>ask>deploy')}</subProcess>
    <boundaryEvent id="over" attachedToRef="w"><timerEventDefinition><timeDuration>PT1H</timeDuration></timerEventDefinition></boundaryEvent>`;
  const xml = definitions(
    process(
      'P',
      nodes('startEvent', 's'),
      window,
      nodes('endEvent', 'late'),
      flows('s>w'),
      flows('over>late'),
    ),
  );
  const deploy = vi.fn();
  const { hub, clock, parley, round, repliesOf } = await setUp({
    diagrams: [scratch({ 'p.bpmn': xml })],
    handlers: { P: { ask: () => wait({ prompt: 'Go?' }), deploy } },
  });
  const { id } = await parley.start('P');
  await round();
  hub.add('ana-gh', 'go');
  clock.advance(2 * hour);
  await round();
  expect([await repliesOf(id), deploy.mock.calls.length, (await parley.get(id)).status]).toEqual([
    ['go'],
    0,
    'ended',
  ]);
});
