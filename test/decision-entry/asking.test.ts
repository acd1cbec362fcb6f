import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { manualClock } from '../support/clock.ts';
import { command } from '../support/command.ts';
import { parleyWith } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { needShared } from '../support/shared.ts';
import { edit, entry, examples, id, specValidator } from './drafts.ts';

const [payer, body, unread] = JSON.parse(readFileSync(`${examples}/replies.json`, 'utf8'));
const published = { who_paid: payer, body, tier: 'secondary', primary_text_read: false };
const runOn = (cwd: string, input: string, replies: unknown[]) =>
  command(
    ['run', 'decision-entry', '--input', input, '--replies', JSON.stringify(replies), '--out', 'out.json'],
    { cwd },
  );

test("a held draft's record resumes where it stopped, from the command line", async (context) => {
  const cwd = scratch();
  const held = await runOn(cwd, `${examples}/draft.json`, [payer, null]);
  expect([held.status, JSON.parse(held.stdout)]).toMatchObject([
    0,
    {
      draft: { who_paid: payer, body: 'the state' },
      open_items: [expect.stringMatching(/^body/), expect.stringMatching(/^tier/)],
    },
  ]);
  const resumed = await runOn(cwd, 'out.json', [body, unread]);
  expect(resumed.stderr).not.toContain('Who paid?');
  expect(JSON.parse(resumed.stdout)).toMatchObject(published);
  needShared(context);
  expect(specValidator()(JSON.parse(resumed.stdout))).toBe(true);
});

test('a waiting run resumes in another program', async () => {
  const cwd = scratch();
  const { status, stderr } = await runOn(cwd, `${examples}/draft.json`, [payer, body]);
  expect(status).toBe(3);
  const { stdout } = await command(['answer', /parley answer (\S+)/.exec(stderr)![1]!, unread], { cwd });
  expect(JSON.parse(stdout)).toMatchObject(published);
});

test('an empty draft is filled from answers alone, with a count of the rest', async (context) => {
  const answers = {
    id: 'a-1',
    title: 'A title',
    date: 'Spring 1950',
    what_was_decided: 'A rate',
    what_it_enabled: 'A mill',
    citation: 'Order 1',
    eras: 'war; peace',
    tier: '2',
    sources: 'Order 1, p. 3\nA newspaper',
    who_paid: 'Riders',
    body: 'Harbour Trust',
  };
  const nothing = Object.fromEntries(Object.keys(entry).map((field) => [field, undefined]));
  const { output, asked } = await edit(nothing, Object.values(answers));
  expect(asked.map(({ card }: any) => card.moreQuestions ?? 0)).toEqual([10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0]);
  expect(output).toEqual({
    type: 'decision',
    ...answers,
    eras: ['war', 'peace'],
    sources: ['Order 1, p. 3', 'A newspaper'],
  });
  needShared(context);
  expect(specValidator()(output)).toBe(true);
});

test.for([
  [{ tier: 'verified', primary_text_read: false }, ['yes'], { tier: 'verified', primary_text_read: true }],
  [{ primary_text_read: 'maybe' }, ['no'], { primary_text_read: false }],
  [{ date_start: '1950' }, ['1850 to 1921-04-01'], { date_start: '1850', date_end: '1921-04-01' }],
  [{ date_start: '1950' }, ['the first is wrong', '1850-1921'], { date_start: '1850', date_end: '1921' }],
  [{ date_end: 'soon' }, ['1800', '1896–1900'], { date_start: '1896', date_end: '1900' }],
  [
    { instrument: 'memo' },
    ['none', 'No rule. Searched the dockets.'],
    { instrument: 'none', absence: 'No rule. Searched the dockets.' },
  ],
  [{ who_paid: '' }, ['unknown', 'Riders'], { who_paid: 'Riders' }],
] as const)('%j is mended by %j', async ([changes, replies, mended]) => {
  expect((await edit(changes, replies)).output).toEqual({ ...entry, ...mended });
});

test.for([[[null]], [[{ declined: true, text: 'Riders' }]], [['TBD', 'I don’t know']], [[' ', ' ']]])(
  'the replies %j hold the draft as it was',
  async ([replies]) => {
    const { end, output } = await edit({ who_paid: 'Riders, perhaps' }, replies);
    expect([end, output.draft]).toEqual(['End_Held', { ...entry, who_paid: 'Riders, perhaps' }]);
  },
);

test('a deadline holds the draft, and its record keeps the settings', async () => {
  const clock = manualClock();
  const parley = await parleyWith({ clock });
  const settings = { askedOf: { kind: 'person', id: 'author' }, deadline: 'P7D' };
  const run = await parley.start(id, { input: { ...entry, who_paid: '', ...settings } });
  clock.advance(8 * 86_400_000);
  const { output } = await parley.next(run.id);
  expect(output).toMatchObject(settings);
  const again = await parley.start(id, { input: output as object });
  expect(again.open[0]).toMatchObject({ askedOf: settings.askedOf });
  expect((await parley.answer(again.id, 'Riders')).output).toEqual({ ...entry, who_paid: 'Riders' });
});

const realCommon = {
  $schema: 'https://json-schema.org/draft/2020-12/schema',
  $id: 'https://boston-energy-atlas.org/schema/common.schema.json',
  $defs: {
    id: { type: 'string', pattern: '^[a-z-]+$' },
    status: { type: 'string' },
    entry_ref: { $ref: '#/$defs/id' },
    era: { type: 'integer' },
    eras: {
      type: 'array',
      items: { $ref: 'https://boston-energy-atlas.org/schema/common.schema.json#/$defs/era' },
    },
    tier: { enum: [3, 4, 'unknown'] },
    source: { type: 'object', properties: { title: { type: 'string' } }, required: ['title'] },
  },
};
const commonFile = (schema: object) => `${scratch({ 'common.json': JSON.stringify(schema) })}/common.json`;

test('the real common schema replaces the stand-in, where it is stricter and where it is not', async () => {
  const common = commonFile(realCommon);
  const mended = { id: 'trams', eras: [1], tier: 4, sources: [{ title: 'Invented' }] };
  const { output, asked } = await edit({ id: 'Trams!', common }, [
    'trams',
    { data: [1] },
    '4',
    { data: mended.sources },
  ]);
  expect(asked[1].prompt).toContain('a list, each item a whole number');
  expect(output).toEqual({ ...entry, ...mended });
  expect((await edit({ ...mended, tier: 'unknown', common })).end).toBe('End_Published');
});

test.for([
  [{ $defs: { id: {} } }, 'common.json: expected its $defs to have "status"'],
  [{ $defs: { ...realCommon.$defs, id: { $ref: 'other.json' } } }, 'common.json: expected a JSON Schema'],
] as const)('a common schema that will not do is named', async ([schema, message]) => {
  expect((await edit({ common: commonFile(schema) })).error.message).toContain(message);
});

test('a common file that is not JSON is not quoted', async () => {
  const { error } = await edit({ common: `${scratch({ 'notes.txt': 'my notes' })}/notes.txt` });
  expect(error.message).toMatch(/notes.txt:1: expected a JSON Schema, but it is not JSON\.$/);
});

test('a reply that answers nothing is never written into the draft', async () => {
  const parley = await parleyWith({ clock: manualClock() });
  const { id: run } = await parley.start(id, { input: { ...entry, who_paid: 'TBD' } });
  const { open } = await parley.answer(run, 'Nobody knows');
  expect(open[0].prompt).toContain('The draft is held');
  expect(await parley.answer(run, 'no idea')).toMatchObject({
    end: 'End_Held',
    output: { draft: { who_paid: 'TBD' } },
  });
});
