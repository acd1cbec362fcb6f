import { expect, test } from 'vitest';
import { openPage } from '../support/browser.ts';
import { ask, manager, site } from './site.ts';

const onCall = { kind: 'person', id: 'on-call' } as const;
const inWords = { options: undefined, recommend: undefined };

test('a question is passed on from its card, after a refusal, and the next comes up', async (context) => {
  const { parley, signedIn } = await site();
  const { id } = await ask(parley, { askedOf: manager, deadline: 'PT1H' });
  await ask(parley, { question: 'Another?' });
  const page = await openPage(context, signedIn());
  await page.getByRole('button', { name: 'Pass on…' }).click();
  await page.keyboard.type('agent:builder');
  await page.keyboard.press('Enter');
  await page.getByRole('dialog').getByText('cannot be passed to').waitFor();
  await page.getByLabel('To whom?').fill(' on-call ');
  await page.getByLabel('Reason').fill('I am away');
  await page.keyboard.press('Enter');
  await page.getByText('You passed this to on-call.').waitFor();
  await page.locator('.card[aria-label="Another?"]:focus').waitFor();
  await page.getByText('1 waiting for you').waitFor();
  expect((await parley.get(id)).open[0]!.passed).toMatchObject({
    to: onCall,
    by: manager,
    reason: 'I am away',
  });
});

test("a link's question is passed on by touch", async (context) => {
  const { parley, linkTo } = await site();
  const run = await ask(parley, { askedOf: manager });
  const page = await openPage(context, linkTo(run).url, {
    viewport: { width: 320, height: 640 },
    hasTouch: true,
  });
  await page.getByRole('button', { name: 'Pass on…' }).tap();
  await page.getByLabel('To whom?').fill('on-call');
  await page.getByRole('button', { name: 'Pass on', exact: true }).tap();
  await page.getByText('You passed this to on-call.').waitFor();
  expect((await parley.get(run.id)).open[0]!.askedOf).toEqual(onCall);
});

test('a card that is passed on elsewhere says so, and the request is listed anew when it comes back', async (context) => {
  const { parley, signedIn } = await site();
  const { id } = await ask(parley, { ...inWords, askedOf: manager });
  const page = await openPage(context, signedIn());
  await page.getByLabel('Your answer').fill('half a');
  await parley.pass(id, { to: onCall });
  await page.getByText(/passed to.*on-call.*was not recorded/).waitFor();
  await parley.pass(id, { to: manager, by: onCall, reason: 'Yours after all' });
  await page.locator('li:not(.closed) > details > summary').click();
  await page.getByText('Yours after all').waitFor();
  expect(await page.getByRole('button', { name: 'Send answer' }).count()).toBe(1);
});

test('a card whose run goes out of sight is shut, and the inbox goes on', async (context) => {
  let isTaken = false;
  const { parley, signedIn } = await site({ authorize: ({ by }) => by.id !== manager.id || !isTaken });
  const { id } = await ask(parley, inWords);
  const page = await openPage(context, signedIn());
  await page.getByLabel('Your answer').fill('half a');
  isTaken = true;
  await parley.answer(id, 'tonight', { by: onCall });
  await page.getByText(/no longer open to you.*was not recorded/).waitFor();
  expect(await page.locator('.trouble').innerText()).toBe('');
});
