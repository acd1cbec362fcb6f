import { expect, test } from 'vitest';
import { piecesIn, textOf } from '../support/block-kit.ts';
import { buttonsIn } from '../support/slack.ts';
import { ana, asked, setUp } from './setup.ts';

test('nothing of a question becomes a mention, a link or markup', async () => {
  const data =
    '<!channel> <@U0BEN> @here #general *bold* ~gone~ `x` :tada: <https://a.example|b> www.a.example &amp;';
  const { team, ask, round } = await setUp();
  await ask({ question: data, options: [{ id: 'a', label: data }, { id: 'b' }] });
  await round();
  const [message] = team.own();
  expect(textOf(message!.blocks)).toContain(data);
  team.write(ana, message!, '1');
  await round();
  const writes = team.calls.filter(({ method }) => method.startsWith('chat.'));
  expect(writes[0]!.args).toMatchObject({ unfurl_links: 'false', unfurl_media: 'false', mrkdwn: 'false' });
  expect(writes.map(({ method }) => method)).toContain('chat.update');
  for (const { args } of writes) {
    const pieces = piecesIn(JSON.parse(args.blocks!));
    expect(args.parse).toBe('none');
    expect(args.text!.replace(`<@${ana}>`, '')).not.toMatch(/[<>]|[@#*~`:.]\w|:\/\/|&(?!amp;|lt;|gt;)/);
    expect(pieces.filter(({ type }) => /mrkdwn|link|broadcast|channel|user/.test(type ?? ''))).toEqual([
      { type: 'user', user_id: ana },
    ]);
    for (const piece of pieces)
      if (piece.type === 'plain_text') expect(piece).toMatchObject({ emoji: false });
  }
});

test.for([
  ['a &lt; b &amp;&amp; c &amp;gt; d', 'a < b && c &gt; d'],
  [
    '<http://db.example|db.example> or <https://a.example/?x=1&amp;y=2>',
    'db.example or https://a.example/?x=1&y=2',
  ],
  [
    '<https://a.example|the wiki>, <mailto:a@b.example|a@b.example>',
    'the wiki (https://a.example), a@b.example',
  ],
  ['<@U0BEN> and <@U0OTHER> in <#C1|ops> <!here> <!subteam^S1|@dba>', '@ben and @U0OTHER in #ops @here @dba'],
])('the raw text %s is read as it was written', async ([raw, text]) => {
  const { team, ask, round, repliesOf } = await setUp();
  const run = await ask({ options: undefined });
  await round();
  team.write(ana, team.own()[0]!, raw!);
  await round();
  expect(await repliesOf(run)).toEqual([{ text }]);
});

test.for([
  '~tonight~',
  '~Right now~',
  '~1~',
  '~now~ :thinking_face:',
  '&gt; Right now',
  'tonight :-1:',
  ':x: now',
])('%s settles nothing', async (text) => {
  const { team, ask, round, parley } = await setUp();
  const run = await ask();
  await round();
  team.write(ana, team.own()[0]!, text);
  await round();
  expect((await parley.get(run)).open).toMatchObject([{ card: { isFollowUp: true } }]);
});

const emoji = (name: string, unicode: string, more = {}) => ({
  blocks: [
    {
      type: 'rich_text',
      elements: [{ type: 'rich_text_section', elements: [{ type: 'emoji', name, unicode, ...more }] }],
    },
  ],
});

test.for([
  [':x:', emoji('x', '274c'), '❌', undefined],
  ['y :+1::skin-tone-3:', emoji('+1', '1f44d-1f3fc', { skin_tone: 3 }), 'y 👍🏼', 'y'],
  ['&gt; Which axis?\ny', {}, 'y', 'y'],
  ['&gt; y\nyes', {}, '> y\nyes', undefined],
] as const)('%j is read as its author saw it', async ([raw, more, text, answer]) => {
  const { team, ask, round, parley, repliesOf } = await setUp();
  const run = await ask({ question: 'Which axis?', options: [{ id: 'x' }, { id: 'y' }] });
  await round();
  team.write(ana, team.own()[0]!, raw, more);
  await round();
  expect([await repliesOf(run), (await parley.get(run)).output?.answer]).toEqual([[{ text }], answer]);
});

test('whoever attaches a file is told that it is not read, and a file alone uses up nothing', async () => {
  const { team, ask, round, repliesOf } = await setUp();
  const run = await ask();
  await round();
  for (const text of ['', 'tonight'])
    team.write(ana, team.own()[0]!, text, { subtype: 'file_share', files: [{ id: 'F1' }] });
  await round();
  expect(await repliesOf(run)).toEqual([{ text: 'tonight' }]);
  expect(
    team
      .own()
      .slice(1)
      .map(({ blocks }) => textOf(blocks)),
  ).toEqual([
    expect.stringContaining('Nothing was recorded, as Parley reads no attached files'),
    expect.stringContaining('Only your words were taken'),
  ]);
});

const options = (count: number, more = '') =>
  Array.from({ length: count }, (_, at) => ({ id: `o${at}`, label: `No. ${at}${more}` }));

test.for([
  ['many options', { options: options(120) }],
  ['long labels', { options: options(12, ` ${'😀 long '.repeat(40)}end`) }],
  ['a long text', { options: options(2), context: '"😀\n'.repeat(3000) + 'é'.repeat(9000) }],
] as const)('%s go on in the thread, whole, and all buttons go when it closes', async ([, input]) => {
  const { team, run, parley, recordOf, message } = await asked(input);
  const parts = team.own();
  expect(parts.slice(1).map(({ thread_ts }) => thread_ts)).toEqual(parts.slice(1).map(() => message.ts));
  expect(parts.length).toBeGreaterThan(1);
  const body = parts.flatMap(({ blocks }) => blocks!.slice(1)).filter(({ type }) => type === 'rich_text');
  expect(textOf(body)).toBe((await parley.get(run)).open[0]!.prompt);
  expect(buttonsIn(parts).filter((button) => textOf(button).startsWith('No. '))).toHaveLength(
    input.options.length,
  );
  const label = `No. ${input.options.length - 1}`;
  await team.click(
    ana,
    parts.findLast((part) => buttonsIn(part).some((button) => textOf(button).startsWith(label)))!,
    label,
  );
  expect(await recordOf(run)).toMatchObject({ answer: input.options.at(-1)!.id });
  await expect.poll(() => buttonsIn(team.own()), { timeout: 30_000 }).toEqual([]);
});

test('what is too long even for twenty messages says that its middle is left out', async () => {
  const { team, ask, round } = await setUp();
  await ask({ context: 'word '.repeat(50_000) });
  await round();
  expect([team.own().length, textOf(team.own()[10]), textOf(team.own().slice(-2))]).toEqual([
    20,
    expect.stringContaining('left out here'),
    expect.stringContaining('When should I run the migration?'),
  ]);
});

test('an option that is hard to undo asks before it is sent', async () => {
  const { team, ask, round } = await setUp();
  await ask({ options: [{ id: 'drop', hardToUndo: true }, { id: 'keep' }] });
  await round();
  expect(
    buttonsIn(team.own())
      .slice(0, 2)
      .map(({ confirm }) => confirm !== undefined),
  ).toEqual([true, false]);
});
