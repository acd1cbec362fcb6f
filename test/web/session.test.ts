import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { web } from '../../engine/channels/web/index.ts';
import { openPage } from '../support/browser.ts';
import { manualClock } from '../support/clock.ts';
import { ask, manager, oneTask, site } from './site.ts';

const inWords = { options: undefined, recommend: undefined };
const onCall = { kind: 'person', id: 'on-call' } as const;

async function otherTab(page: Page, url: string) {
  const tab = await page.context().newPage();
  await tab.goto(url);
  return tab;
}

test('a draft survives a reload, with its rows, and its card is the one that unfolds', async (context) => {
  const properties = { urgent: { type: 'boolean' }, hosts: { type: 'array', items: { type: 'string' } } };
  const schemas = { P: { outputs: { work: { type: 'object', properties } } } };
  const { parley, signedIn } = await site({ xml: oneTask, schemas });
  await ask(parley, { deadline: 'PT1H' });
  const { id } = await parley.start('P');
  const page = await openPage(context, signedIn());
  await page.getByRole('heading', { name: 'work' }).click();
  await page.getByRole('group', { name: 'Urgent' }).getByLabel('No').check();
  await page.getByRole('textbox').first().fill('db-1');
  await page.getByRole('button', { name: 'Add another' }).click();
  await page.keyboard.type('db-2');
  await page.reload();
  await page.getByRole('button', { name: 'Mark as done' }).click();
  await page.locator('.verdict.done').waitFor();
  expect((await parley.get(id)).output).toEqual({ urgent: false, hosts: ['db-1', 'db-2'] });
  expect(await page.evaluate('sessionStorage.length')).toBe(0);
});

test('a half-written decline on a link comes back as a decline', async (context) => {
  const { parley, linkTo } = await site();
  const page = await openPage(context, linkTo(await ask(parley)).url);
  await page.getByRole('button', { name: 'Decline…' }).click();
  await page.keyboard.type('Not my');
  await page.reload();
  expect(await page.getByRole('textbox', { name: 'Why do you decline?' }).inputValue()).toBe('Not my');
  expect(await page.getByRole('button', { name: 'Send answer' }).count()).toBe(0);
});

test('the next person sees no draft, and Sign out ends every tab and leaves none', async (context) => {
  const { parley, signedIn, server, address } = await site();
  await ask(parley, inWords);
  const page = await openPage(context, signedIn());
  await page.getByLabel('Your answer').fill('between us');
  const tab = await otherTab(page, web.signInLink(server.site, onCall).url);
  await page.locator('.who', { hasText: 'on-call' }).waitFor();
  expect(await page.getByLabel('Your answer').inputValue()).toBe('');
  await page.getByLabel('Your answer').fill('also private');
  const third = await otherTab(page, `${address}/runs`);
  await third.getByRole('button', { name: 'Sign out' }).click();
  for (const each of [page, tab, third]) await each.getByRole('heading', { name: 'Sign in' }).waitFor();
  expect(await page.evaluate(`[sessionStorage.length, localStorage.getItem('parley.token')]`)).toEqual([
    0,
    null,
  ]);
});

test('an expired link says so, and does not replace a good session', async (context) => {
  const clock = manualClock(new Date().toISOString());
  const { signedIn, server, address } = await site({ clock });
  const expired = web.signInLink(server.site, onCall, 'PT1H').url;
  clock.advance(3_600_000);
  const page = await openPage(context, expired);
  await page.getByRole('alert').getByText('The token expired').waitFor();
  await page.goto(signedIn());
  await page.getByText('Nothing is waiting').waitFor();
  const tab = await otherTab(page, expired);
  await tab.getByText(/The token expired.*still signed in as release-manager/).waitFor();
  expect(tab.url()).toBe(`${address}/`);
  await page.reload();
  expect(await page.locator('.who').innerText()).toBe(manager.id);
});

test("an answer that loses to one under the same name is told so, even if it is only a button's press", async (context) => {
  const { parley, signedIn } = await site({ xml: oneTask });
  const { id } = await parley.start('P');
  const page = await openPage(context, signedIn());
  await page.route('**/complete', async (route) => {
    await parley.complete(id, 'work', { output: { from: 'the phone' }, by: manager });
    await route.continue();
  });
  await page.getByRole('button', { name: 'Mark as done' }).click();
  await page.locator('.verdict.warning', { hasText: /under your name.*was not recorded/ }).waitFor();
});

test('on a link, a losing answer is told so and kept, though the winner brought a follow-up', async (context) => {
  const { parley, linkTo } = await site();
  const run = await ask(parley, { ...inWords, schema: { type: 'integer' } });
  const page = await openPage(context, linkTo(run).url);
  await page.getByLabel('Your answer').fill('three');
  await parley.answer(run.id, 'hm', { by: manager });
  await page.getByText(/under your name.*was not recorded/).waitFor();
  await page.getByText('Follow-up', { exact: true }).waitFor();
  expect(await page.getByLabel('Your answer').first().inputValue()).toBe('three');
});

test('an answer whose response was lost is not called lost', async (context) => {
  const { parley, signedIn } = await site({ xml: oneTask });
  await parley.start('P');
  const page = await openPage(context, signedIn());
  let broken: Promise<void> | undefined;
  await page.route('**/complete', (route) => (broken = route.fetch().then(() => route.abort())));
  await page.getByRole('button', { name: 'Mark as done' }).click();
  await page.getByText('that may be the answer from here').waitFor();
  await broken;
  expect(await page.getByText('was not recorded').count()).toBe(0);
});
