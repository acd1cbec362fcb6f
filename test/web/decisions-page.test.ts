import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { web } from '../../engine/channels/web/index.ts';
import { bot, decide, discussion, manager, recalled, reviewer, ship } from '../discussion/remember-suite.ts';
import { openPage } from '../support/browser.ts';
import { caller, site } from './site.ts';

const phone = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };
const linesIn = (text: string) =>
  text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

test('a decision is found, exported and withdrawn, and then shows who withdrew it and why', async (context) => {
  const { parley, signedIn } = await site();
  const markup = 'Use <b>bold</b> in the <img src=x> blog?';
  await decide(parley, 'hold');
  await decide(parley, 'ship');
  await decide(parley, 'hold', { id: 'bold', question: markup, remember: { scope: 'blog' } });
  const page = await openPage(context, signedIn());
  const titles = () => page.locator('.decisions h2').allTextContents();
  await page.getByRole('link', { name: 'Decisions' }).click();
  await expect.poll(titles, { timeout: 30_000 }).toEqual([markup, ship.question]);

  await page.getByLabel('Search decisions').fill(' FRIDAYS ');
  await page.keyboard.press('Enter');
  await page.waitForURL(/search=FRIDAYS/);
  await page.getByRole('link', { name: 'With replaced' }).click();
  await page.getByText('Replaced', { exact: true }).waitFor();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: 'Export' }).click(),
  ]);
  const { decisions } = await parley.decisions({ scope: 'shop', all: true });
  expect(linesIn(readFileSync(await download.path(), 'utf8'))).toEqual(decisions);

  await page.getByRole('button', { name: 'Withdraw' }).click();
  await page.getByRole('button', { name: 'Keep it' }).click();
  expect(await recalled(parley)).toBe('ship');
  await page.keyboard.press('Enter');
  await page.keyboard.type('The <i>rota</i> changed');
  await page.keyboard.press('Enter');
  await page.getByText('Withdrawn by release-manager, just now: The <i>rota</i> changed').waitFor();
  expect(await page.locator(':focus').textContent()).toContain('will be asked again');
  expect(await recalled(parley)).toBeUndefined();
});

test('on a phone it fits, follows the store, keeps what is typed, and says why a withdrawal is refused', async (context) => {
  const { parley, signedIn } = await site({ authorize: ({ action }) => action !== 'withdrawDecision' });
  const page = await openPage(context, signedIn('/decisions'), phone);
  await page.getByText('Nothing is remembered').waitFor();
  await decide(parley, 'ship', { question: `${'Long'.repeat(40)}?`, remember: { scope: 'a/'.repeat(80) } });
  await page.getByRole('button', { name: 'Withdraw' }).tap();
  await page.getByLabel('Why is it withdrawn?').fill('Outdated');
  await decide(parley, 'hold');
  await page.getByText(ship.question).waitFor();
  await page.getByRole('button', { name: 'Withdraw it' }).tap();
  await page.getByRole('alert').getByText('may not withdraw that decision').waitFor();
  expect(await page.getByLabel('Why is it withdrawn?').inputValue()).toBe('Outdated');
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(phone.viewport.width);
});

test('the routes show and withdraw only what roles allow', async () => {
  const { parley, server, address, token, api } = await site({ roles: { admin: [] } });
  await decide(parley, 'ship');
  await decide(parley, 'hold', { askedOf: reviewer });
  const [others, own] = (await parley.decisions()).decisions;
  expect((await api('/decisions')).body).toEqual({ decisions: [own] });
  const exported = await fetch(`${address}/api/decisions/export`, {
    headers: { authorization: `Bearer ${token}` },
  });
  expect(linesIn(await exported.text())).toEqual([own]);
  const agent = caller(address, web.signInLink(server.site, bot).token);
  expect((await agent('/decisions/withdraw', { id: own!.id })).status).toBe(403);
  expect((await api('/decisions/withdraw', { id: others!.id })).status).toBe(403);
  expect((await api('/decisions/withdraw', { id: 'abc' })).status).toBe(404);
  expect((await api('/decisions/withdraw', { id: own!.id })).body.withdrawn.by).toEqual(manager);
});

test("an agent's token plants no decision of a person's", async () => {
  const { parley, server, address } = await site();
  const agent = caller(address, web.signInLink(server.site, bot).token);
  const start = (more: object = {}) => agent('/runs', { process: discussion, input: ship, ...more });
  const { body: asked } = await start();
  expect((await agent(`/runs/${asked.id}/answer`, { text: 'ship' })).status).toBe(403);
  const { body: relayed } = await start({ input: { ...ship, askedOf: bot } });
  await agent(`/runs/${relayed.id}/answer`, { text: 'ship' });
  expect((await start({ decided: [relayed.id] })).body.output.answeredBy).toEqual(bot);
  expect((await parley.decisions({ all: true })).decisions).toMatchObject([{ answeredBy: bot }]);
  expect(await recalled(parley)).toBeUndefined();
});
