import { fileURLToPath } from 'node:url';
import { wait } from 'parley-bpmn';
import { expect, test, vi } from 'vitest';
import { openPage } from '../support/browser.ts';
import { manualClock } from '../support/clock.ts';
import { definitions, flow, flows, nodes, process } from '../support/diagram.ts';
import { ask, discussion, manager, oneTask, site } from './site.ts';

const aNumber = { options: undefined, recommend: undefined, schema: { type: 'integer' } };

const recordOf = (parley: any, id: string) =>
  vi.waitFor(async () => (await parley.get(id)).output ?? Promise.reject(new Error('no record yet')), 90_000);

test('a new question appears by itself, and is answered by keyboard alone', async (context) => {
  const { parley, signedIn, address } = await site();
  const page = await openPage(context, signedIn());
  await page.getByText('Nothing is waiting').waitFor();
  expect(page.url()).toBe(`${address}/`);
  const { id } = await ask(parley, { deadline: 'P2D' });
  const card = await page.locator('.requests li', { has: page.locator('form') }).innerText();
  for (const part of [
    'When should',
    'blocks writes',
    'staging log',
    'checkout is down',
    'Hard to undo',
    'I recommend',
    'If you do not answer',
    'due in 2 days',
  ]) {
    expect(card).toContain(part);
  }
  expect(await page.locator(':checked').count()).toBe(0);
  await page.locator('summary').focus();
  for (const key of ['Tab', 'ArrowDown', 'Tab', 'Enter']) await page.keyboard.press(key);
  await page.locator('.verdict.done', { hasText: 'Recorded as the answer: "Tonight"' }).waitFor();
  expect(await page.getByLabel('Something else').count()).toBe(0);
  expect(await recordOf(parley, id)).toMatchObject({ answer: 'tonight', answeredBy: manager });
});

test('nothing is sent untouched; unclear words bring the follow-up, which can be declined', async (context) => {
  const { parley, signedIn } = await site();
  const { id } = await ask(parley, { ...aNumber, ifUnsettled: 'I will ask the team lead.' });
  for (let more = 0; more < 30; more++) await ask(parley, { question: 'Another?' });
  const page = await openPage(context, signedIn());
  await page.getByRole('button', { name: 'Send answer' }).click();
  await page.getByText('Give an answer first.').waitFor();
  await page.getByLabel('Your answer').fill('hm');
  await page.keyboard.press('Control+Enter');
  await page.locator('.verdict.warning', { hasText: 'there is a follow-up' }).waitFor();
  await page.getByRole('button', { name: 'Decline…' }).click();
  await page.getByRole('textbox', { name: 'Why do you decline?' }).fill('Not mine');
  await page.getByRole('button', { name: 'Decline', exact: true }).click();
  expect(await recordOf(parley, id)).toMatchObject({
    outcome: 'unsettled',
    exchange: [{ answered: 'hm' }, { answered: 'Not mine' }],
  });
  await page
    .locator('.verdict.warning', { hasText: /Your decline.*Nothing was settled. I will ask the team lead/ })
    .waitFor();
  expect(await page.locator('.verdict.done').count()).toBe(0);
  await page.getByRole('link', { name: 'Next page' }).click();
  await page.getByRole('link', { name: 'First page' }).waitFor();
});

test('something else is offered where it can settle, and is sent as that', async (context) => {
  const { parley, signedIn } = await site();
  const { id } = await ask(parley, { other: true });
  const page = await openPage(context, signedIn());
  await page.getByRole('button', { name: 'Send answer' }).click();
  await page.getByText('Pick an option first.').waitFor();
  await page.getByLabel('Something else').check();
  await page.getByLabel('Your answer').fill('Sunday');
  await page.keyboard.press('Control+Enter');
  await page.getByText('Your reply was recorded').waitFor();
  expect(await parley.journal(id)).toContainEqual(
    expect.objectContaining({ output: { text: 'Sunday', other: true } }),
  );
});

test('an address made for a question that has closed says so, and unfolds no other', async (context) => {
  const { parley, signedIn } = await site();
  const { id } = await ask(parley);
  await parley.answer(id, 'hm');
  const page = await openPage(context, signedIn(`/runs/${id}?request=A_Answer:1`));
  await page.getByText('The question of this link is no longer open.').waitFor();
  await page.locator('.requests summary').waitFor();
  expect(await page.getByRole('button', { name: 'Send answer' }).count()).toBe(0);
  await page.goto(signedIn(`/runs/${id}?request=A_Answer:2`));
  await page.getByRole('button', { name: 'Send answer' }).waitFor();
  await parley.answer(id, null, { by: manager });
  await page.getByText(/Closed without an answer.*Nothing was settled/).waitFor();
  await page.locator('.exchange .unsettled').waitFor();
  expect(await page.locator('body').innerText()).not.toMatch(/(answered|completed) by[^\n]*release-manager/i);
  await page.reload();
  await page.getByText(/this link is no longer open.*Nothing was settled/).waitFor();
});

test("somebody else's answer shows, and updates leave what was typed alone", async (context) => {
  const { parley, signedIn } = await site();
  const { id } = await ask(parley, { options: undefined, recommend: undefined });
  const page = await openPage(context, signedIn());
  await page.getByLabel('Your answer').fill('half a');
  await ask(parley, { question: 'More urgent?', deadline: 'PT1H' });
  await page.getByText('More urgent?').waitFor();
  await page.keyboard.type(' thought');
  await parley.answer(id, 'now', { by: { kind: 'person', id: 'on-call' } });
  await page.getByText('Answered by on-call').waitFor();
  expect(await page.getByLabel('Your answer').inputValue()).toBe('half a thought');
  expect(await page.getByRole('button', { name: 'Send answer' }).count()).toBe(0);
});

test('the harness question takes a harness and a list of repositories', async (context) => {
  const { parley, signedIn } = await site();
  const input = {
    open: ['harness', 'repositories'],
    candidates: ['bootstrap', 'cat-harness'],
    askedOf: { kind: 'person' },
  };
  const { id } = await parley.start(discussion, { input });
  const page = await openPage(context, signedIn());
  await page.getByLabel('cat-harness').check();
  await page.getByLabel('URL or path').fill('repos/app');
  await page.getByRole('button', { name: 'Send answer' }).click();
  await page.getByText('This is needed.').waitFor();
  await page.getByLabel('written-to').check();
  await page.getByRole('button', { name: 'Add another' }).click();
  await page.keyboard.type('repos/docs');
  await page.getByLabel('read-from').last().check();
  await page.getByRole('button', { name: 'Add another' }).click();
  await page.getByRole('button', { name: 'Send answer' }).click();
  expect(await recordOf(parley, id)).toMatchObject({
    harness: 'cat-harness',
    repositories: [
      { url: 'repos/app', role: 'written-to' },
      { url: 'repos/docs', role: 'read-from' },
    ],
  });
});

test('a task with a schema gets a form, and what the schema refuses can be put right', async (context) => {
  const work = {
    type: 'object',
    required: ['approved', 'ticket'],
    properties: {
      approved: { type: 'boolean' },
      ticket: { type: 'string', pattern: '^T-\\d+$' },
      riskScore: { type: 'integer', minimum: 0 },
      regions: { type: 'array', items: { $ref: '#/definitions/region' } },
      untouched: { type: 'boolean' },
      anything: {},
    },
    definitions: { region: { enum: ['eu', 'us'] } },
  };
  const { parley, signedIn } = await site({ xml: oneTask, schemas: { P: { outputs: { work } } } });
  const { id } = await parley.start('P');
  const page = await openPage(context, signedIn());
  await page.getByRole('group', { name: 'Approved' }).getByLabel('No').check();
  await page.getByLabel('Ticket').fill('7');
  await page.getByLabel('Risk score').fill('0');
  await page.getByLabel('us', { exact: true }).check();
  await page.getByLabel('Anything').fill('[null]');
  await page.getByRole('button', { name: 'Mark as done' }).click();
  await page.getByText('Enter "T-", then').waitFor();
  await page.getByLabel('Ticket').fill('T-7');
  await page.keyboard.press('Enter');
  expect(await recordOf(parley, id)).toEqual({
    approved: false,
    ticket: 'T-7',
    riskScore: 0,
    regions: ['us'],
    anything: [null],
  });
});

test('a plain task and a choice of several branches are done from the inbox', async (context) => {
  const branches = ['a', 'b', 'c'].map((to) => flow('which', to, { name: `Way ${to}` }));
  const steps = [nodes('startEvent', 's'), nodes('task', 'first a b c'), nodes('inclusiveGateway', 'which')];
  const { parley, signedIn } = await site({
    xml: definitions(process('P', ...steps, flows('s>first>which'), ...branches)),
  });
  const { id } = await parley.start('P');
  const page = await openPage(context, signedIn());
  await page.getByRole('button', { name: 'Mark as done' }).click();
  await page.getByLabel('Way a').check();
  await page.getByLabel('Way c').check();
  await page.getByRole('button', { name: 'Confirm' }).click();
  await expect
    .poll(async () => (await parley.get(id)).open.map(({ element }) => element), { timeout: 90_000 })
    .toEqual(['a', 'c']);
});

test('an ad-hoc sub-process is finished only by picking that', async (context) => {
  const diagrams = [fileURLToPath(new URL('../../docs/examples/research', import.meta.url))];
  const { parley, signedIn } = await site({ diagrams, handlers: { Process_Research: { A_Search() {} } } });
  const { id } = await parley.start('Process_Research');
  await parley.complete(id, 'Tools', { choice: 'Search' });
  const page = await openPage(context, signedIn());
  const confirm = () => page.getByRole('button', { name: 'Confirm' }).click();
  await confirm();
  await page.getByText('Pick a step first.').waitFor();
  const search = page.getByLabel(/Finds sources for the query.*Chosen once so far/);
  await search.check();
  await page.getByLabel('Nothing more').check();
  await confirm();
  await page.getByText('but not both').waitFor();
  await search.uncheck();
  await confirm();
  await recordOf(parley, id);
  expect((await parley.get(id)).end).toBe('End');
});

test('a decision table is given the facts that the run lacks', async (context) => {
  const diagrams = [fileURLToPath(new URL('../../docs/examples/review-rules', import.meta.url))];
  const { parley, signedIn } = await site({ diagrams });
  const { id } = await parley.start('Process_Review', { input: { lines: 40 } });
  const page = await openPage(context, signedIn());
  await page.getByLabel('Tested').fill('true');
  await page.keyboard.press('Enter');
  await recordOf(parley, id);
  expect((await parley.get(id)).end).toBe('End_Quick');
});

test('a question that was put to somebody else cannot be filled in', async (context) => {
  const work = () => wait({ prompt: 'Ship it?', askedOf: { kind: 'person', id: 'on-call' } });
  const { parley, signedIn } = await site({ xml: oneTask, handlers: { P: { work } } });
  await parley.start('P');
  const page = await openPage(context, signedIn('/?show=everything'));
  await page.getByText('Only on-call can answer this.').waitFor();
  expect(await page.getByLabel('Your answer').isDisabled()).toBe(true);
});

test('a link shows its one question and its follow-up on a phone, then that it is closed, then that it has expired', async (context) => {
  const clock = manualClock(new Date().toISOString());
  const { parley, linkTo } = await site({ clock });
  const run = await ask(parley, { ...aNumber, why: 'w'.repeat(300) });
  await ask(parley, { question: 'A secret?' });
  const page = await openPage(context, linkTo(run).url, { viewport: { width: 320, height: 640 } });
  await page.getByLabel('Your answer').fill('hm');
  await page.getByRole('button', { name: 'Send answer' }).click();
  await page.getByText('Follow-up', { exact: true }).waitFor();
  await page.getByText('did not settle the question').waitFor();
  await page.getByLabel('Answer', { exact: true }).fill('3');
  expect(await page.locator('body').innerText()).not.toContain('A secret?');
  expect(await page.getByRole('link').count()).toBe(0);
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(320);
  await page.getByRole('button', { name: 'Send answer' }).click();
  expect(await recordOf(parley, run.id)).toMatchObject({ answer: 3, answeredBy: manager });
  await page.locator('.verdict.done', { hasText: 'Recorded as the answer' }).waitFor();
  await page.reload();
  await page.getByText('Answered by release-manager').waitFor();
  clock.advance(7 * 86_400_000);
  await page.reload();
  await page.getByText('This link has expired').waitFor();
});

test('without a token the page asks for one, and says when the server is gone', async (context) => {
  const { address, token, server } = await site();
  const page = await openPage(context, address);
  await page.getByLabel('Sign-in link or token').fill('wröng…');
  await page.keyboard.press('Enter');
  await page.getByText('was not made for this server').waitFor();
  await page.getByLabel('Sign-in link or token').fill(` ${token} `);
  await page.keyboard.press('Enter');
  await page.getByText('Nothing is waiting').waitFor();
  await server.close(0);
  await page.getByText('The server cannot be reached.').waitFor();
});
