// Slack's reference for `conversations.replies` says that a bot token cannot read a channel's threads, and its reference
// for the scope says that it can. The channel has to work either way.

import { join } from 'node:path';
import { expect, test } from 'vitest';
import { textOf } from '../support/block-kit.ts';
import { scratch } from '../support/scratch.ts';
import { standInForSlack, type Fault } from '../support/slack.ts';
import { ana, person, setUp, workerOn } from './setup.ts';

const denied: Fault = { error: 'missing_scope' };
const postTo = { slack: 'decisions' };

test.for<Fault>([denied, { status: 429, headers: { 'retry-after': '600' } }])(
  'with %o, a reply under the question of another worker is taken from its event',
  async (fault) => {
    const [team, store] = [await standInForSlack(), join(scratch(), 'runs.db')];
    const [one, other] = [await workerOn(team, { store }), await workerOn(team, { store })];
    await one.ask({ postTo });
    await one.round();
    // Once it has taken this, the listener has read the threads that there are so far.
    team.write(ana, team.own()[0]!, 'tonight');
    other.listen();
    await team.connected();
    await team.shows('Answered by ana');
    team.fail('conversations.replies', fault, Infinity);
    const run = await one.ask({ postTo, question: 'And the second?' });
    await one.post();
    await team.reply(ana, await team.shows('And the second?'), 'now');
    expect(await one.repliesOf(run)).toEqual([{ text: 'now' }]);
  },
);

test('a question and a follow-up whose posting failed still arrive, and the log says what may be missed', async () => {
  const { team, ask, round, parley, logged } = await setUp();
  team.fail('conversations.replies', denied, Infinity);
  const run = await ask({ postTo });
  team.fail('chat.postMessage', { drop: true, isDone: true });
  await expect(round()).rejects.toThrow('no answer');
  await round();
  await parley.answer(run, 'tonite', { by: person('ana') });
  team.fail('chat.postMessage', { drop: true });
  await expect(round()).rejects.toThrow('no answer');
  await round();
  expect(team.own().map(({ blocks }) => textOf(blocks))).toEqual([
    expect.stringContaining('Answered by ana'),
    expect.stringContaining('Follow-up'),
  ]);
  expect(logged.join()).toContain('while no worker is connected may be missed');
});

test('a question in several parts still says what became of it', async () => {
  const { team, ask, round, parley } = await setUp();
  team.fail('conversations.replies', denied, Infinity);
  const run = await ask({ postTo, context: 'word '.repeat(5_000) });
  await round();
  await parley.answer(run, 'now', { by: person('ana') });
  await round();
  expect(textOf(team.own()[0]!.blocks)).toContain('Answered by ana');
});

test("Slack's own trouble fails the round, and is no reason to post a follow-up again", async () => {
  const { team, ask, round, parley } = await setUp();
  const run = await ask({ postTo });
  await round();
  team.fail('conversations.replies', { error: 'internal_error' }, Infinity);
  await expect(round()).rejects.toThrow('internal_error');
  await parley.answer(run, 'tonite', { by: person('ana') });
  team.fail('chat.postMessage', { drop: true, isDone: true });
  for (const _ of [1, 2]) await expect(round()).rejects.toThrow();
  team.mend();
  await round();
  expect(team.own()).toHaveLength(2);
});
