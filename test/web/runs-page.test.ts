import { expect, test } from 'vitest';
import { openPage } from '../support/browser.ts';
import { manualClock } from '../support/clock.ts';
import { definitions, flows, nodes } from '../support/diagram.ts';
import { soon } from './run-diagrams.ts';
import { ask, manager, site } from './site.ts';

const orders = definitions(
  `<process id="Order" name="Fulfil an order">${nodes('startEvent', 's')}`,
  `<endEvent id="e" name="Shipped"/>${flows('s>e')}</process>`,
);

test('a run is found by its subject beyond the first thousand, and by its process', async (context) => {
  const clock = manualClock(new Date().toISOString());
  const { parley, signedIn } = await site({ xml: orders, clock, limits: { finishedRunsInMemory: 2_000 } });
  await parley.start('Order', { input: { subject: 'Crème <b>brûlée</b> & co' } });
  clock.advance(1);
  for (let number = 0; number < 1_010; number++) await parley.start('Order', { input: { number } });
  clock.advance(1);
  await ask(parley);
  const page = await openPage(context, signedIn('/runs'));
  const subjects = () => page.locator('.runs strong').allTextContents();
  await expect.poll(subjects, soon).toHaveLength(50);

  await page.getByLabel('Search runs').fill('& BRULEE');
  await page.keyboard.press('Enter');
  await page.waitForURL(/search/);
  await expect.poll(subjects, soon).toEqual(['Crème <b>brûlée</b> & co']);
  expect(await page.locator('.runs li').innerText()).toMatch(/Ended at “Shipped”\s+Fulfil an order/);

  await page.getByRole('link', { name: 'Waiting' }).click();
  await page.getByText('No run fits this search.').waitFor();
  await page.getByLabel('Search runs').fill('');
  await page.getByLabel('Process').selectOption('Process_HumanAgentDiscussion');
  await page.waitForURL(/process=/);
  await expect.poll(subjects, soon).toEqual(['When should I run the migration?']);
  await page.goBack();
  await expect.poll(() => page.getByLabel('Search runs').inputValue(), soon).toBe('& BRULEE');
  expect(await page.getByLabel('Process').inputValue()).toBe('');
});

test('a page that is full by its own limit is not said to be unfinished', async (context) => {
  const { parley, signedIn } = await site({ xml: orders });
  for (let count = 0; count < 3; count++) await parley.start('Order');
  const page = await openPage(context, signedIn('/runs?limit=2'));
  await page.getByRole('link', { name: 'Next page' }).waitFor();
  expect([await page.locator('.runs li').count(), await page.locator('.further').count()]).toEqual([2, 0]);
});

test('a search and a run’s page show only what the reader may see', async (context) => {
  const { parley, signedIn } = await site({ roles: { legal: ['counsel'] } });
  const hidden = await ask(parley, { question: 'Which merger?', askedOf: { kind: 'person', id: 'counsel' } });
  await ask(parley, { question: 'Which release?', askedOf: manager });
  const page = await openPage(context, signedIn('/runs?search=which'));
  await expect.poll(() => page.locator('.runs strong').allTextContents(), soon).toEqual(['Which release?']);
  await page.goto(new URL(`/runs/${hidden.id}`, page.url()).href);
  await page.getByText('you may not be allowed to see it').waitFor();
});
