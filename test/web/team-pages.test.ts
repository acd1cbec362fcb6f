import type { Parley, Party } from 'parley-bpmn';
import { expect, test, type TestContext } from 'vitest';
import { web } from '../../engine/channels/web/index.ts';
import { decide } from '../discussion/remember-suite.ts';
import { openPage } from '../support/browser.ts';
import { soon } from './run-diagrams.ts';
import { ask, caller, manager, oneTask, site } from './site.ts';

const person = (id: string): Party => ({ kind: 'person', id });
const [counsel, operator] = [person('counsel'), person('operator')];
const roles = { admin: ['operator'] };

type Site = Awaited<ReturnType<typeof site>>;

const openAs = (context: TestContext, { server }: Site, by: Party, path: string) =>
  openPage(context, web.signInLink(server.site, by).url.replace('/#', `${path}#`));

const askGroup = (parley: Parley) =>
  parley.start('Process_GroupDecision', {
    input: {
      question: 'Ship today?',
      options: [{ id: 'ship' }, { id: 'hold' }],
      askedOf: [manager, counsel, operator],
      needs: 2,
    },
  });

test("a voter is told that the vote counted, and then the group's decision, which the exchange has once", async (context) => {
  const { parley, signedIn } = await site({ roles });
  const { id } = await askGroup(parley);
  const page = await openPage(context, signedIn(`/runs/${id}`));
  await page.getByRole('radio', { name: 'ship' }).check();
  await page.keyboard.press('Enter');
  await page.locator('.verdict').getByText('Counted as a vote: "ship". Nothing is decided yet.').waitFor();
  await parley.answer(id, 'ship', { by: counsel });
  await page.locator('.verdict.done').getByText('The group has decided on "ship".').waitFor();
  await expect
    .poll(async () => (await page.locator('.turn-head strong').allTextContents()).slice(3), soon)
    .toEqual(['Answered by the person "release-manager"', 'Answered by the person "counsel"', 'Outcome']);
});

test('a run offers Retry and Cancel only to those who may use them', async (context) => {
  const served = await site({
    xml: oneTask,
    handlers: { P: { work: () => Promise.reject(new Error('no van')) } },
    authorize: ({ by, action }) => action !== (by.id === manager.id ? 'cancel' : 'retry'),
  });
  const { id } = await served.parley.start('P');
  const page = await openAs(context, served, manager, `/runs/${id}`);
  await page.locator('.faults .fault').waitFor();
  expect(await page.locator('.run-head button:visible').allTextContents()).toEqual(['Retry']);
  const api = caller(served.address, web.signInLink(served.server.site, counsel).token);
  expect((await api(`/runs/${id}/story`)).body.allowed).toEqual(['cancel']);
  await served.parley.cancel(id);
  expect((await api(`/runs/${id}/story`)).body.allowed).toEqual([]);
});

test("an admin passes on another's question from its card", async (context) => {
  const served = await site({ roles });
  const { id } = await ask(served.parley, { askedOf: manager });
  const page = await openAs(context, served, operator, '/?show=everything');
  await page.getByText('Only release-manager can answer this.').waitFor();
  await page.getByRole('button', { name: 'Pass on…' }).click();
  await page.keyboard.type('counsel');
  await page.keyboard.press('Enter');
  await page.getByText('You passed this to counsel.').waitFor();
  expect((await served.parley.get(id)).open[0]!.passed).toMatchObject({ to: counsel, by: operator });
});

test("somebody else's decision is shown without Withdraw", async (context) => {
  const served = await site({ roles });
  const input = { id: 'when', askedOf: counsel, remember: { scope: 'shop' }, question: 'When?' };
  const run = await served.parley.start('Process_HumanAgentDiscussion', { input, by: manager });
  await served.parley.answer(run.id, 'Tonight', { by: counsel });
  await decide(served.parley, 'ship');
  const page = await openAs(context, served, manager, '/decisions');
  await page.getByText('When?').waitFor();
  expect(await page.getByRole('button', { name: 'Withdraw' }).count()).toBe(1);
  expect(await page.locator('.decisions li', { hasText: 'When?' }).getByRole('button').count()).toBe(0);
});

test("a task's link shows the run's title or key, but not its input values", async () => {
  const { parley, address, linkTo } = await site({ xml: oneTask });
  const shown = async (options: object) =>
    (await caller(address, linkTo(await parley.start('P', options)).token)('/link')).body.subject;
  expect(await shown({ input: { title: 'New supplier', account: 'DE02 1203' } })).toBe('New supplier');
  expect(await shown({ input: { account: 'DE02 1203' } })).toBeUndefined();
  expect(await shown({ key: 'INV-7', input: { account: 'DE02 1203' } })).toBe('INV-7');
});

test('a link whose question somebody else has taken is not said to be cut short', async (context) => {
  const { parley, linkTo } = await site({ roles });
  const run = await ask(parley, { options: undefined, recommend: undefined });
  const page = await openPage(context, linkTo(run).url);
  await page.getByLabel('Your answer').fill('half a');
  await parley.answer(run.id, 'Tonight', { by: counsel });
  await page.getByText('This question has closed, or is not open to you.').waitFor();
  await page.getByText(/no longer open to you.*was not recorded/).waitFor();
});
