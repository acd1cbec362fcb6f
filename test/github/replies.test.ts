import { expect, test } from 'vitest';
import { tagIn } from '../support/github.ts';
import { person, setUp, workerOn } from './setup.ts';

const mail =
  '—\r\nReply to this email directly, view it on GitHub, or unsubscribe.\r\nYou are receiving this because you were mentioned.Message ID: ***@***.***>';

test.for([
  ['a quote', '> When should I run the migration?\n\ntonight', 'tonight'],
  ['quotes between the words', 'now\n> Right now\nno wait,\n  > > deeper\ntonight', 'now\nno wait,\ntonight'],
  ['nothing from a code block', 'see\n```\n> npm test\n```\n> quoted', 'see\n```\n> npm test\n```'],
  [
    'a mail',
    'tonight\r\n\r\nOn Tue, Jan 1, 2030 at 9:00 AM bot ***@***.***> wrote:\r\n\r\n> Right now\r\n>\r\n',
    'tonight',
  ],
  [
    'a wrapped attribution',
    'tonight\n\nOn Tue, Jan 1, 2030 at 9:00 AM bot ***@***.***>\nwrote:\n\n> Right now',
    'tonight',
  ],
  ['a German one', 'tonight\nAm 01.01.2030 um 09:00 schrieb bot ***@***.***>:\n> Right now', 'tonight'],
  [
    'no line above one',
    'On 3 May 2030, not before\nOn Jan 1, 2030 bot wrote:\n> Right now',
    'On 3 May 2030, not before',
  ],
  [
    'no words that lead to a quote',
    'Not at 02:00, because of this:\n> outage',
    'Not at 02:00, because of this:',
  ],
  [
    'an unmarked copy',
    `now\r\n${'_'.repeat(32)}\r\nFrom: bot ***@***.***>\r\nRight now\r\n${mail}\r\nbut tell me first`,
    'now\nbut tell me first',
  ],
  [
    'no signature or struck word',
    '~~now~~ tonight\n-- \nunless it rains',
    '~~now~~ tonight\n-- \nunless it rains',
  ],
])('a reply loses %s', async ([, comment, reply]) => {
  const { hub, ask, round, repliesOf } = await setUp();
  const run = await ask();
  await round();
  hub.add('ana-gh', comment!);
  await round();
  expect(await repliesOf(run)).toEqual([reply]);
});

test('earlier comments, strangers, bots and those who were not asked use up nothing, and hear nothing', async () => {
  const { hub, ask, round, repliesOf } = await setUp();
  const earlier = hub.add('ana-gh', 'hello');
  const run = await ask();
  await round();
  hub.edit(earlier, 'now');
  for (const login of ['stranger', 'ana', 'ben-gh', 'ana-gh[bot]']) hub.add(login, 'now');
  hub.add('ana-gh', 'now').user.type = 'Bot';
  await round();
  expect([await repliesOf(run), hub.own().length]).toEqual([[], 1]);
});

test('an edit changes nothing, and a comment that was edited first, or written by an app, is not taken', async () => {
  const { hub, ask, round, repliesOf } = await setUp();
  const run = await ask();
  await round();
  hub.edit(hub.add('ana-gh', 'tonight'), 'now');
  hub.add('ana-gh', 'now').performed_via_github_app = { slug: 'assistant' };
  hub.add('ana-gh', '> only a quote');
  const taken = hub.add('ana-gh', 'hmm');
  await round();
  hub.edit(taken, 'now');
  await round();
  expect(await repliesOf(run)).toEqual(['hmm']);
  for (const text of ['was edited before', 'an app wrote', 'was empty']) await hub.shows('@ana-gh', text);
});

test('a comment that was written before the follow-up is no reply to it', async () => {
  const { hub, ask, round, repliesOf } = await setUp();
  const run = await ask();
  await round();
  hub.add('ana-gh', 'tonite');
  hub.add('ana-gh', 'yes');
  await round();
  await round();
  expect(await repliesOf(run)).toEqual(['tonite']);
  await hub.shows('too late');
  await hub.shows('Follow-up', 'Did you mean');
});

test('among several open questions, a reply has to name one or quote it', async () => {
  const { hub, ask, round, repliesOf } = await setUp();
  const topics = ['migration', 'backup', 'reindexing', 'cleanup'];
  const runs = [];
  for (const topic of topics) runs.push(await ask({ question: `When should I run the ${topic}?` }));
  const bens = await ask({ askedOf: person('ben'), question: 'And you?' });
  await round();
  const tags = await Promise.all(topics.map(async (topic) => tagIn(await hub.shows(topic))));
  for (const text of ['now', `${tags[0]} and ${tags[1]}: now`, 'Q-00000 now', '> When should I run\nnow'])
    hub.add('ana-gh', text);
  hub.add('ben-gh', `${tags[0]} now`);
  await round();
  expect(await Promise.all([...runs, bens].map(repliesOf))).toEqual([[], [], [], [], []]);
  expect(hub.own().filter(({ body }) => body.includes('which one question'))).toHaveLength(4);
  await hub.shows('@ben-gh', 'expected a reply from');

  hub.add('ana-gh', `\`${tags[0]!.toLowerCase()}\`: 1`);
  hub.add('ana-gh', `> Question ${tags[1]} for\n\n2`);
  hub.add('ana-gh', '> run the reindexing?\n\nnow');
  hub.add('ben-gh', 'tonight');
  await round();
  hub.add('ana-gh', 'Right now');
  await round();
  expect(await Promise.all([...runs, bens].map(repliesOf))).toEqual([
    ['1'],
    ['2'],
    ['now'],
    ['Right now'],
    ['tonight'],
  ]);
});

test('a question that closed elsewhere still counts as open for as long as its comment looked so', async () => {
  const { hub, ask, round, repliesOf, parley } = await setUp();
  const [one, other] = [await ask(), await ask()];
  await round();
  await parley.cancel(one);
  hub.add('ana-gh', 'now');
  hub.fail('GET', { status: 404 });
  await expect(round()).rejects.toThrow('404');
  await hub.shows('withdrawn');
  await round();
  expect(await repliesOf(other)).toEqual([]);
});

test('two jobs with a store each do not both take one comment', async () => {
  const first = await setUp();
  const { hub } = first;
  const jobs = [first, await workerOn(hub)];
  const runs = [await jobs[0]!.ask(), await jobs[1]!.ask()];
  const replies = async () => {
    for (const { round } of jobs) await round();
    return Promise.all(jobs.map(({ repliesOf }, at) => repliesOf(runs[at]!)));
  };
  await replies();
  hub.add('ana-gh', 'now');
  hub.add('ana-gh', `${tagIn(hub.own()[1]!)} tonight`);
  expect(await replies()).toEqual([[], ['tonight']]);
  hub.add('ana-gh', 'now');
  expect(await replies()).toEqual([['now'], ['tonight']]);
});

test("a marker in somebody else's comment is no question, and does not stand for Parley's", async () => {
  const { hub, clock, ask, round, repliesOf } = await setUp({ login: 'parley-user' });
  const run = await ask();
  hub.fail('POST', { status: 502 });
  await expect(round()).rejects.toThrow('502');
  hub.add('stranger', hub.calls.at(-1)!.body!);
  hub.add('stranger', '<!-- parley question abcde to=ana-gh until=* -->');
  hub.add('ana-gh', 'tonight');
  clock.advance(1000);
  await round();
  expect(hub.own()).toHaveLength(1);
  hub.add('ana-gh', 'now');
  await round();
  expect(await repliesOf(run)).toEqual(['now']);
});

test("with the token of the person who is asked, Parley's comments are not their word", async () => {
  const { hub, clock, ask, round, repliesOf } = await setUp({ login: 'ana-gh' });
  const run = await ask({ remindEvery: 'PT1H' });
  await round();
  clock.advance(3_600_000);
  await round();
  for (const text of ['hmm', 'now']) {
    await round();
    hub.add('ana-gh', text);
    await round();
  }
  expect([await repliesOf(run), hub.own().length]).toEqual([['hmm', 'now'], 3]);
});

test('it finds a reply that begins a new page, and asks for unchanged pages conditionally', async () => {
  const { hub, ask, round, repliesOf } = await setUp();
  for (let count = 0; count < 199; count++) hub.add('stranger', 'first!');
  const run = await ask();
  await round();
  await round();
  hub.calls.length = 0;
  await round();
  expect(hub.calls.map(({ status }) => status)).toEqual([304, 304, 304]);
  hub.add('ana-gh', 'now');
  await round();
  expect(await repliesOf(run)).toEqual(['now']);
});
