import type { Parley } from 'parley-bpmn';
import type { Page } from 'playwright-core';
import { describe, expect, test, type TestContext } from 'vitest';
import { usePostgres } from '../postgres/server.ts';
import { openPage } from '../support/browser.ts';
import { manualClock } from '../support/clock.ts';
import { definitions, flows, nodes, process } from '../support/diagram.ts';
import { ask, manager, oneTask, site } from './site.ts';

const person = (id: string) => ({ kind: 'person', id }) as const;
const aNumber = { options: undefined, recommend: undefined, schema: { type: 'integer' } };
const phone = { viewport: { width: 390, height: 760 }, hasTouch: true, isMobile: true };

/** A site whose runs are a millisecond apart, so that their order is known. */
async function orderly(options: Parameters<typeof site>[0] = {}) {
  const clock = manualClock(new Date().toISOString());
  const served = await site({ clock, ...options });
  const put = (question: string, input: object = {}) => {
    clock.advance(1);
    return ask(served.parley, { question, ...input });
  };
  return { ...served, clock, put };
}

const cardOf = (page: Page, title: string) => page.getByRole('form', { name: title, exact: true });
const hasFocus = (page: Page, title: string) => cardOf(page, title).and(page.locator(':focus')).waitFor();
const titles = (page: Page) => page.locator('.requests h2').allInnerTexts();
const waiting = async (parley: Parley) => (await parley.runs({ inbox: true, limit: 500 })).runs.length;

/** Each tenth question is the release manager's, and each of those takes three keys. */
async function clearOwn(context: TestContext, questions: number, store?: string) {
  const { parley, signedIn, put } = await orderly({ store });
  for (let n = 0; n < questions; n++)
    await put(`Question ${n}?`, { askedOf: n % 10 === 7 ? manager : person(`owner-${n % 10}`) });
  const page = await openPage(context, signedIn());
  await page.getByText(`${questions / 10} waiting for you`).waitFor();
  expect(await page.title()).toContain(`(${questions / 10})`);
  for (let n = 7; n < questions / 2; n += 10) {
    await hasFocus(page, `Question ${n}?`);
    for (const key of ['Tab', 'Space', 'Enter']) await page.keyboard.press(key);
  }
  await page.getByText(`${questions / 20} waiting for you`).waitFor();
  expect(await waiting(parley)).toBe(questions * 0.95);
  await page.getByRole('link', { name: 'Everything' }).click();
  await page.getByText(`${questions * 0.95} waiting`, { exact: true }).waitFor();
  await page.getByRole('searchbox').fill(` QUESTION  ${questions - 1}? `);
  await page.keyboard.press('Enter');
  await page.getByText('Only owner-9 can answer this.').waitFor();
  expect(await titles(page)).toEqual([`Question ${questions - 1}?`]);
  await page.getByRole('link', { name: 'Yours' }).click();
  await page.getByText('Nothing of yours fits').waitFor();
}

test('of 200 questions for ten names, ten of your own take 30 keys, and a search covers all pages', (context) =>
  clearOwn(context, 200));

describe('on PostgreSQL', () => {
  const database = usePostgres();
  test('the inbox opens on what is yours, counts, moves on and searches', (context) =>
    clearOwn(context, 40, database().newStore().store));
});

test('no repeated key answers the request that comes up next', async (context) => {
  const { parley, signedIn } = await site({ xml: oneTask });
  for (let n = 0; n < 3; n++) await parley.start('P');
  const page = await openPage(context, signedIn());
  let sent = 0;
  page.on('request', (request) => {
    if (request.url().endsWith('/complete')) sent++;
  });
  await page.getByRole('button', { name: 'Mark as done' }).focus();
  await page.keyboard.down('Enter');
  await page.locator('li:nth-child(2) .card:focus').waitFor();
  await page.keyboard.down('Enter');
  await page.keyboard.up('Enter');
  for (const key of ['Enter', 'Control+Enter', 'Meta+Enter', 'Space']) await page.keyboard.press(key);
  await parley.start('P');
  await page.getByText('3 waiting for you').waitFor();
  expect(sent).toBe(1);
});

test('by touch the next comes into view, and for a moment takes no second tap', async (context) => {
  const { parley, signedIn, put } = await orderly();
  for (const question of ['First?', 'Second?', 'Third?']) await put(question);
  const page = await openPage(context, signedIn(), phone);
  await cardOf(page, 'First?').getByText('Tonight', { exact: true }).tap();
  // Noted in the page, at the very moment at which the next card gets the focus.
  await page.evaluate(`addEventListener('focusin', ({ target }) => {
    if (target.ariaLabel === 'Second?') window.takesTaps = getComputedStyle(target).pointerEvents !== 'none';
  })`);
  await page.getByRole('button', { name: 'Send answer' }).tap();
  await hasFocus(page, 'Second?');
  expect(await page.evaluate('window.takesTaps')).toBe(false);
  const { y } = (await page.getByRole('heading', { name: 'Second?' }).boundingBox())!;
  expect(y >= 0 && y < phone.viewport.height / 2).toBe(true);
  await cardOf(page, 'Second?').getByText('Tonight', { exact: true }).tap();
  await page.getByRole('button', { name: 'Send answer' }).tap();
  await hasFocus(page, 'Third?');
  expect(await waiting(parley)).toBe(1);
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(390);
});

test.for([undefined, 'P1D'])(
  "a follow-up keeps its question's place, whoever replied, and after a reload (deadline %s)",
  async (deadline, context) => {
    const { parley, signedIn, put, clock } = await orderly();
    await put('One?', { ...aNumber, deadline });
    const two = await put('Two?', { ...aNumber, deadline });
    await put('Three?', { ...aNumber, deadline });
    clock.advance(1000);
    const page = await openPage(context, signedIn());
    await page.getByLabel('Your answer').fill('hm');
    await page.keyboard.press('Control+Enter');
    await page.locator('li:nth-child(2):has(strong:text-is("Follow-up")) .card:focus').waitFor();
    await parley.answer(two.id, 'hm');
    await page.locator('li:nth-child(3) strong:text-is("Follow-up")').waitFor();
    const order = async () => (await titles(page)).map((title) => /One|Two|Three/.exec(title)?.[0]);
    expect(await order()).toEqual(['One', 'One', 'Two', 'Three']);
    await page.reload();
    await page.getByRole('heading', { name: 'Three?' }).waitFor();
    expect(await order()).toEqual(['One', 'Two', 'Three']);
  },
);

test("the focus survives other people's answers, on a folded row and in a field", async (context) => {
  const { parley, signedIn, put } = await orderly();
  const [one, two, three] = [await put('One?', aNumber), await put('Two?'), await put('Three?')];
  await put('Four?');
  const page = await openPage(context, signedIn());
  const by = person('on-call');
  await hasFocus(page, 'One?');
  await page.locator('summary', { hasText: 'Three?' }).focus();
  for (const { id } of [two, three]) await parley.answer(id, 'now', { by });
  await page.getByText('Answered by on-call').waitFor();
  await page.keyboard.press('Tab');
  expect(await page.locator(':focus').innerText()).toContain('Four?');
  await cardOf(page, 'One?').getByLabel('Your answer').fill('about');
  await parley.answer(one.id, '3', { by });
  await page.getByText('was not recorded').waitFor();
  expect(await page.locator(':focus').inputValue()).toBe('about');
});

test("a task shows what it is about, and an unnamed branch its target's name", async (context) => {
  const xml = definitions(
    process(
      'P',
      nodes('startEvent', 's'),
      `<userTask id="check" name="Check the invoice" xmlns:zeebe="http://camunda.org/schema/zeebe/1.0">
        <documentation>Compare it with the order.</documentation>
        <extensionElements><zeebe:ioMapping><zeebe:input source="=amount" target="netAmount"/></zeebe:ioMapping></extensionElements>
        <multiInstanceLoopCharacteristics><extensionElements>
          <zeebe:loopCharacteristics inputCollection="=lines" inputElement="line"/>
        </extensionElements></multiInstanceLoopCharacteristics>
      </userTask>`,
      nodes('exclusiveGateway', 'which'),
      '<endEvent id="e1" name="Pay it"/><endEvent id="e2" name="Send it back"/>',
      flows('s>check>which>e1'),
      flows('which>e2'),
    ),
  );
  const { parley, signedIn, linkTo } = await site({ xml });
  const run = await parley.start('P', { key: 'INV-2041', input: { amount: 1250, lines: ['toner'] } });
  const page = await openPage(context, linkTo(run).url);
  await page.getByText('INV-2041 — toner').waitFor();
  await page.goto(signedIn('/?search=toner'));
  await page.getByRole('button', { name: 'Mark as done' }).waitFor();
  expect(await page.locator('.requests').innerText()).toMatch(
    /INV-2041 — toner.*Compare it with the order.*Net amount\s+1250/s,
  );
  await page.getByRole('link', { name: 'Clear the search' }).click();
  await page.getByRole('button', { name: 'Mark as done' }).click();
  await page.getByLabel('Send it back').check();
  await page.getByRole('button', { name: 'Confirm' }).click();
  await page.getByText('Nothing is waiting for you').waitFor();
  expect((await parley.get(run.id)).end).toBe('e2');
});
