import { wait } from 'parley-bpmn';
import type { BrowserContextOptions, Locator, Page } from 'playwright-core';
import { describe, expect, test, vi, type TestContext } from 'vitest';
import { z } from 'zod';
import { usePostgres } from '../postgres/server.ts';
import { openPage } from '../support/browser.ts';
import { ask, discussion, manager, oneTask, site } from './site.ts';

const phone = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };
const eventually = <T>(check: () => T | Promise<T>) => vi.waitFor(check, 60_000);
const objectOf = (properties: object, more = {}) => ({
  type: 'object',
  required: Object.keys(properties),
  properties,
  ...more,
});

/** A question with a form, opened by its link. */
async function asked(context: TestContext, schema: object | undefined, options: BrowserContextOptions = {}) {
  const served = await site();
  const { parley } = served;
  const run = await ask(parley, { options: undefined, recommend: undefined, schema });
  const page = await openPage(context, served.linkTo(run).url, options);
  const button = page.getByRole('button', { name: 'Send answer' });
  const send = () => (options.hasTouch ? button.tap() : button.click());
  return {
    ...served,
    run,
    page,
    send,
    field: (name: string) => page.getByLabel(name, { exact: true }),
    answer: async () => {
      await send();
      await page.locator('.verdict.done').waitFor();
      return ((await parley.get(run.id)).output as { answer: unknown }).answer;
    },
    /** Sends, and expects the form to be held back with nothing journalled. */
    refused: async () => {
      const before = (await parley.journal(run.id)).length;
      await send();
      await page.getByRole('alert').getByText('Nothing was sent').waitFor();
      expect(await parley.journal(run.id)).toHaveLength(before);
    },
  };
}

/** What a screen reader gives as the description of a control or group. */
const described = (control: Locator) =>
  control.evaluate((element) =>
    (element.getAttribute('aria-describedby') ?? '')
      .split(' ')
      .map((id: string) => element.ownerDocument.getElementById(id)?.textContent ?? '')
      .join(' '),
  );

async function paste(page: Page, control: Locator, text: string) {
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.evaluate(`navigator.clipboard.writeText(${JSON.stringify(text)})`);
  await control.focus();
  await page.keyboard.press('Control+V');
}

test.for([
  ['a laptop', {}],
  ['a phone', phone],
] as const)(
  'on %s, a typo is told at its field and does not use up the follow-up',
  async ([, options], context) => {
    const schema = objectOf({
      ticket: { type: 'string', pattern: '^T-\\d+$', examples: ['T-7'] },
      contact: { type: 'string', format: 'email' },
      hosts: { type: 'array', items: objectOf({ port: { type: 'integer', maximum: 65535 } }) },
    });
    const { page, field, refused, answer } = await asked(context, schema, options);
    await field('Ticket').fill('7');
    await field('Contact').focus();
    await page.getByText('An example is "T-7"').waitFor();
    expect(await page.locator('.field-problem').count()).toBe(1);
    await page.getByRole('button', { name: 'Add another' }).click();
    await field('Port').last().fill('70000');
    await refused();
    expect(await described(field('Contact'))).toBe('This is needed.');
    expect(await described(field('Port').first())).toBe('');
    expect(await described(field('Port').last())).toBe('Enter 65535 or less.');
    expect(await page.locator('[aria-invalid]').count()).toBe(3);
    expect(await field('Ticket').and(page.locator(':focus')).count()).toBe(1);
    await field('Ticket').fill('T-7');
    await field('Contact').fill('ops@example.org');
    await field('Port').last().fill('443');
    expect(await answer()).toEqual({ ticket: 'T-7', contact: 'ops@example.org', hosts: [{ port: 443 }] });
  },
);

test('rules across fields count, and so does the code of a schema', async (context) => {
  const schema = z
    .object({ from: z.number(), to: z.number().int() })
    .refine(({ from, to }) => from < to, { path: ['to'], message: 'The end comes after the start' });
  const { field, refused, answer } = await asked(context, schema);
  await field('From').fill('5');
  await refused();
  expect(await described(field('To'))).toBe('This is needed.');
  await field('To').fill('4');
  await refused();
  expect(await described(field('To'))).toBe('The end comes after the start.');
  await field('To').fill('6');
  expect(await answer()).toEqual({ from: 5, to: 6 });
});

test('a number arrives as it was typed, or the person is told why not', async (context) => {
  const schema = objectOf({ amount: { type: 'number' }, extra: {} });
  const { page, field, refused, answer } = await asked(context, schema);
  await field('Extra').fill('{ "id": 1234567890123456789 }');
  for (const [typed, why] of [
    ['1234567890123456789', 'would be rounded'],
    ['12,50', 'Use a point'],
    ['007', 'zeros at its start'],
    ['1e400', 'too large'],
  ] as const) {
    await field('Amount').clear();
    await field('Amount').pressSequentially(typed);
    await refused();
    expect(await described(field('Amount'))).toContain(why);
    expect(await field('Amount').inputValue()).toBe(typed);
  }
  expect(await described(field('Extra'))).toContain('1234567890123456789 has more digits');
  await field('Extra').fill('{ "id": "1234567890123456789" }');
  await field('Amount').fill('12.50');
  await field('Amount').hover();
  await page.mouse.wheel(0, 120);
  await page.keyboard.press('ArrowUp');
  expect(await answer()).toEqual({ amount: 12.5, extra: { id: '1234567890123456789' } });
});

test('a paste keeps its length, its lines and its spaces', async (context) => {
  const text = { type: 'string' };
  const schema = objectOf({
    code: { ...text, maxLength: 5 },
    note: text,
    mail: { ...text, format: 'email' },
  });
  const { page, field, refused, answer } = await asked(context, schema);
  await paste(page, field('Code'), 'ABCDEFGH');
  await paste(page, field('Note'), '  ');
  await paste(page, field('Mail'), 'ops@example.org ');
  await refused();
  expect(await described(field('Code'))).toBe('Use at most 5 characters. This has 8.');
  expect(await described(field('Note'))).toContain('only spaces');
  expect(await described(field('Mail'))).toContain('ends with a space');
  await paste(page, field('Note'), 'one\ntwo ');
  await field('Code').fill('😀😀😀😀😀');
  await field('Mail').fill('ops@example.org');
  expect(await answer()).toEqual({ code: '😀😀😀😀😀', note: '  one\ntwo ', mail: 'ops@example.org' });
});

test('a time that summer time skips is refused, and one that it repeats is asked about', async (context) => {
  const schema = objectOf({ start: { type: 'string', format: 'date-time' } });
  const options = { ...phone, timezoneId: 'Europe/Rome' };
  const { page, field, refused, answer } = await asked(context, schema, options);
  await field('Start').fill('2027-03-28T02:30');
  await refused();
  expect(await described(field('Start'))).toMatch(/skip this time.*Europe\/Rome/);
  await field('Start').fill('2027-10-31T02:30');
  await refused();
  expect(await described(field('Start'))).toContain('comes twice');
  await page.getByText('After the clocks go back').tap();
  expect(await answer()).toEqual({ start: '2027-10-31T01:30:00.000Z' });
});

test('Enter in a list goes on to a new row, and sends nothing', async (context) => {
  const schema = objectOf({
    tags: { type: 'array', uniqueItems: true, items: { type: 'string' } },
    ports: { type: 'array', items: { type: 'integer' } },
  });
  const { page, field, refused, answer } = await asked(context, schema);
  await field('Item').last().fill('80');
  await page.keyboard.press('Enter');
  await page.keyboard.type('443\n\n');
  await field('Item').first().focus();
  await page.keyboard.type('a\na');
  await refused();
  expect(await described(page.getByRole('group', { name: 'Tags' }))).toContain(
    'Entries 1 and 2 are the same',
  );
  await field('Item').nth(1).fill('b');
  expect(await answer()).toEqual({ tags: ['a', 'b'], ports: [80, 443] });
});

const empties = objectOf({
  nothing: { type: 'null' },
  list: { type: 'array', items: { type: 'string' } },
  free: { type: 'object' },
  settings: { type: 'object', properties: { colour: { type: 'string' } } },
});

test('a required null, empty list and empty object can be given, by touch', async (context) => {
  const schema = objectOf({
    ...empties.properties,
    owner: { anyOf: [{ type: 'string' }, { type: 'null' }] },
  });
  const { page, field, refused, answer } = await asked(context, schema, phone);
  await field('Owner').fill('ops');
  await field('None').last().tap();
  await refused();
  await page.getByText('but not both').waitFor();
  await field('Owner').clear();
  expect(await answer()).toEqual({ nothing: null, list: [], free: {}, settings: {}, owner: null });
});

test('an empty list as the whole answer has to be said', async (context) => {
  const { page, field, send, answer } = await asked(context, { type: 'array', items: { type: 'string' } });
  await send();
  await page.getByText('Give an answer first.').waitFor();
  await field('The list is empty').check();
  expect(await answer()).toEqual([]);
});

test('a task whose fields may all be empty is done as it stands', async (context) => {
  const { parley, signedIn } = await site({ xml: oneTask, schemas: { P: { outputs: { work: empties } } } });
  const { id } = await parley.start('P');
  const page = await openPage(context, signedIn());
  await page.getByRole('button', { name: 'Mark as done' }).click();
  await eventually(async () =>
    expect((await parley.get(id)).output).toEqual({ nothing: null, list: [], free: {}, settings: {} }),
  );
});

test('a follow-up has what the same person entered, in the inbox and by link', async (context) => {
  const schema = objectOf({
    hosts: { type: 'array', items: { type: 'string' } },
    start: { type: 'string', format: 'date-time' },
    safe: { type: 'boolean' },
  });
  const { parley, run, page, field, signedIn, answer } = await asked(context, schema, {
    timezoneId: 'Europe/Rome',
  });
  const data = { hosts: ['a', 'b'], start: '2027-10-31T01:30:00.000Z', safe: false };
  await parley.answer(run.id, { data, text: 'not sure' }, { by: manager });
  await page.getByText('You wrote').waitFor();
  expect(await field('Item').last().inputValue()).toBe('b');
  const inbox = await openPage(context, signedIn());
  await inbox.getByRole('button', { name: 'Edit these words' }).click();
  expect(await inbox.getByLabel('Your answer').inputValue()).toBe('not sure');
  expect(await inbox.getByLabel('No', { exact: true }).isChecked()).toBe(true);
  expect(await answer()).toEqual(data);
});

describe('on PostgreSQL', () => {
  const database = usePostgres();

  test('repositories with nowhere to write are held back, and the first reply settles it', async (context) => {
    const { parley, linkTo } = await site({ store: database().url });
    const input = {
      open: ['harness', 'repositories'],
      candidates: ['one', 'two'],
      askedOf: { kind: 'person' },
    };
    const run = await parley.start(discussion, { input });
    const page = await openPage(context, linkTo(run).url, phone);
    await page.getByRole('radio', { name: 'two' }).tap();
    await page.getByLabel('URL or path').fill('repos/app');
    await page.getByLabel('read-from').tap();
    await page.getByRole('button', { name: 'Send answer' }).tap();
    await page.getByText('Nothing was sent').waitFor();
    await page.getByText('has to be written-to').waitFor();
    await page.getByRole('radio', { name: 'written-to' }).tap();
    await page.getByRole('button', { name: 'Send answer' }).tap();
    await page.locator('.verdict.done').waitFor();
    expect((await parley.get(run.id)).output).toMatchObject({ harness: 'two', exchange: { length: 1 } });
  });
});

test('words come back to be edited, and are not sent again by a second press', async (context) => {
  const { parley, run, page, field, send, answer } = await asked(context, undefined, phone);
  await field('Your answer').fill('not sure');
  await send();
  await page.getByText('Follow-up', { exact: true }).waitFor();
  expect(await field('Your answer').inputValue()).toBe('not sure');
  await send();
  await page.getByText('This is what you sent before').waitFor();
  expect((await parley.get(run.id)).open).toHaveLength(1);
  await field('Your answer').fill('Sunday');
  expect(await answer()).toBe('Sunday');
});

test("a follow-up does not start from somebody else's reply", async () => {
  const { parley, api } = await site();
  const earlier = async (by: typeof manager) => {
    const { id } = await ask(parley);
    await parley.answer(id, 'hm', { by });
    return (await api(`/runs/${id}/request?id=A_Answer:2`)).body.earlier;
  };
  expect(await earlier(manager)).toEqual({ words: 'hm' });
  expect(await earlier({ kind: 'person', id: 'on-call' })).toBeUndefined();
});

const [text, whole] = [{ type: 'string' }, { type: 'integer' }];

test.for<[object, unknown, string[]]>([
  [{ anyOf: [{ ...whole, minimum: 1 }, { type: 'null' }] }, 0, ['Enter 1 or more.']],
  [
    { anyOf: [whole, { ...text, format: 'ipv4' }] },
    'x',
    ['Enter a whole number. Or: Enter an IPv4 address, such as 192.0.2.1.'],
  ],
  [
    { properties: { a: { title: 'Phone' } }, anyOf: [{ required: ['a'] }, { required: ['b'] }] },
    {},
    ['Fill in “Phone”. Or: Fill in “b”.'],
  ],
  [{ oneOf: [whole, { type: 'number' }] }, 1, ['This fits several alternatives. Fill in only one of them.']],
  [{ if: { required: ['a'] }, else: { required: ['b'] } }, {}, ['b This is needed.']],
  [{ dependentRequired: { a: ['b'] } }, { a: 1 }, ['b This is needed.']],
  [{ contains: { const: 1, description: 'One has to be 1.' } }, [2, 3], ['One has to be 1.']],
  [
    { items: { multipleOf: 0.01 }, minItems: 3 },
    [0.07, 0.001],
    ['Give at least 3 entries.', '1 Enter a multiple of 0.01.'],
  ],
  [{ additionalProperties: false }, { a: 1 }, ['Leave out "a".']],
  [{ $ref: '#/nowhere' }, 1, []],
])('the check of %j words its verdict on %j for a person', async ([form, data, expected]) => {
  const { parley, api } = await site({
    xml: oneTask,
    handlers: { P: { work: () => wait({ prompt: 'Well?', form }) } },
  });
  const { id, open } = await parley.start('P');
  const { body } = await api(`/runs/${id}/check`, { request: open[0]!.id, data });
  const problems = body.problems as { path: string[]; text: string }[];
  expect(problems.map((each) => [...each.path, each.text].join(' '))).toEqual(expected);
});
