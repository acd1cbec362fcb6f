import { wait } from 'parley-bpmn';
import { expect, test } from 'vitest';
import { marked, openPage } from '../support/browser.ts';
import { manualClock } from '../support/clock.ts';
import { definitions, flow, flows, nodes, process } from '../support/diagram.ts';
import { ask, manager, oneTask, site } from './site.ts';

const soon = { timeout: 90_000 };

test('a diagram without layout shows the path, follows the run, and leads to a called process', async (context) => {
  const xml = definitions(
    process(
      'Inner',
      nodes('startEvent', 'in'),
      nodes('task', 'prüfen'),
      nodes('endEvent', 'out'),
      flows('in>prüfen>out'),
    ),
    process(
      'Outer',
      nodes('startEvent', 's'),
      '<callActivity id="call" calledElement="Inner"/>',
      '<intermediateCatchEvent id="Paid"><messageEventDefinition/></intermediateCatchEvent>',
      nodes('endEvent', 'e'),
      flows('s>call>Paid>e'),
    ),
  );
  const { parley, signedIn } = await site({ xml });
  const { id } = await parley.start('Outer');
  const page = await openPage(context, signedIn(`/runs/${id}`));
  await expect.poll(() => marked(page, 'waiting'), soon).toEqual(['call']);
  expect(await marked(page, 'passed')).toEqual(['s', 's_call']);
  expect(await page.locator('.bjs-powered-by').isVisible()).toBe(true);
  await page.locator('[data-element-id=call]').click();
  await page.locator('.djs-shape.waiting:not([data-element-id=call])').waitFor();
  await parley.complete(id, 'prüfen', { output: { checked: true } });
  await expect.poll(async () => (await marked(page, 'passed')).length, soon).toBe(5);
  await page.getByRole('button', { name: 'Send the message' }).click();
  await page.getByRole('region', { name: 'Record' }).getByText('"checked": true').waitFor();
  const journal = await page.getByRole('region', { name: 'Journal' }).innerText();
  expect(journal).toContain('“call” called “Inner”.');
  expect(journal).toContain('“Paid” was completed by the person "release-manager".');
  expect(await page.getByRole('button', { name: 'Cancel run' }).isVisible()).toBe(false);
});

test('stale runs and incidents are found in the list, then retried or cancelled', async (context) => {
  const clock = manualClock(new Date(Date.now() - 8 * 86_400_000).toISOString());
  let isBroken = true;
  const work = () => {
    if (isBroken) throw new Error('the bank is closed');
  };
  const { parley, signedIn } = await site({ clock, xml: oneTask, handlers: { P: { work } } });
  const stale = await ask(parley);
  clock.advance(8 * 86_400_000);
  await parley.start('P');
  const page = await openPage(context, signedIn('/runs'));
  await page.getByRole('link', { name: 'Needs attention' }).click();
  await page.getByRole('link', { name: 'the bank is closed' }).click();
  await expect.poll(() => marked(page, 'fault'), soon).toEqual(['work']);
  isBroken = false;
  await page.getByRole('button', { name: 'Retry' }).click();
  await page.locator('.badge.ended').waitFor();

  await page.getByRole('link', { name: 'Runs' }).click();
  await page.getByRole('link', { name: 'Stale', exact: true }).click();
  await page.waitForURL(/olderThan/);
  await page.locator('.runs a').click();
  await page.getByRole('button', { name: 'Cancel run' }).click();
  await page.getByLabel('Reason').fill('Overtaken');
  await page.getByRole('button', { name: 'Cancel the run' }).click();
  await page.getByText('This was withdrawn').waitFor();
  expect(await parley.journal(stale.id)).toContainEqual(
    expect.objectContaining({ type: 'stopped', by: manager, reason: 'Overtaken' }),
  );
});

test('markup in a diagram, a question and a reply shows as text', async (context) => {
  const markup = (word: string) => `<i class="injected">${word}</i>`;
  const inXml = (word: string) => markup(word).replaceAll('<', '&lt;').replaceAll('"', '&quot;');
  const xml = definitions(
    `<process id="P" name="${inXml('process')}">`,
    `<startEvent id="s"/><task id="work" name="${inXml('task')}"/><endEvent id="e"/>`,
    flow('s', 'work', { name: inXml('flow') }),
    flows('work>e'),
    '</process>',
  );
  const work = () =>
    wait({
      prompt: markup('prompt'),
      options: [{ id: markup('id'), label: markup('label'), cost: markup('cost') }],
    });
  const { parley, signedIn } = await site({ xml, handlers: { P: { work } } });
  const { id } = await parley.start('P');
  const page = await openPage(context, signedIn(`/runs/${id}`));
  await page.getByLabel(markup('label')).check();
  await page.getByRole('button', { name: 'Send answer' }).click();
  await page.getByRole('region', { name: 'Exchange' }).getByText(markup('id')).waitFor();
  await page.locator('[data-element-id=work]').waitFor();
  const text = await page.locator('main').textContent();
  for (const word of ['process', 'task', 'prompt', 'label', 'cost']) expect(text).toContain(markup(word));
  expect(await page.locator('.injected').count()).toBe(0);
  const policy = (await page.reload())!.headers()['content-security-policy'];
  expect(policy).toMatch(/^default-src 'none'; script-src 'self'; style-src 'self';/);
});
