import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { wait } from 'parley-bpmn';
import type { Page } from 'playwright-core';
import { describe, expect, test } from 'vitest';
import { usePostgres } from '../postgres/server.ts';
import { openPage } from '../support/browser.ts';
import { command } from '../support/command.ts';
import { definitions, flows, nodes, parleyOn, process } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { expectMarked, shape, soon, twoCalls } from './run-diagrams.ts';
import { manager, oneTask, site } from './site.ts';

const inFront = (page: Page) => page.locator('.requests details[open] > summary h2').allTextContents();
const expectInFront = (page: Page, ...titles: string[]) =>
  expect.poll(() => inFront(page), soon).toEqual(titles);

const chain = (...names: string[]) =>
  definitions(
    process(
      'P',
      nodes('startEvent', 's'),
      ...names.map((name, index) => `<task id="t${index}" name="${name}"/>`),
      nodes('endEvent', 'e'),
      flows(['s', ...names.map((_, index) => `t${index}`), 'e'].join('>')),
    ),
  );

const asking = (prompt: string) => () => wait({ prompt, options: [{ id: 'yes', label: 'Yes' }] });

describe('on PostgreSQL', () => {
  const database = usePostgres();

  test('the page follows a run that it answers, and that another program answers and migrates', async (context) => {
    const store = database().url;
    const handlers = { P: { t0: asking('First?'), t1: asking('Second?') } };
    const { parley, signedIn } = await site({ xml: chain('a', 'b', 'Pack'), store, handlers });
    const { id } = await parley.start('P', { key: 'order-17' });
    const page = await openPage(context, signedIn('/runs?search=ORDER-17'));
    await page.getByRole('link', { name: 'order-17' }).click();
    await page.getByLabel('Yes').check();
    await page.getByRole('button', { name: 'Send answer' }).click();
    await expectInFront(page, 'Second?');

    const other = await parleyOn(chain('a', 'b', 'Wrap', 'Ship'), { store, handlers });
    await other.answer(id, 'yes', { by: { kind: 'person', id: 'legal' } });
    await expectInFront(page, 'Pack');
    await expectMarked(page, 'waiting', ['t2']);

    expect(await other.migrate({ runs: [id] })).toMatchObject([{ outcome: 'migrated' }]);
    await shape(page, 't3').waitFor();
    await expectInFront(page, 'Wrap');
    await expectMarked(page, 'waiting', ['t2']);
  });
});

test('what is being typed stays in front when somebody else answers', async (context) => {
  const handlers = { P: { t0: () => wait({ prompt: 'Why?' }) } };
  const { parley, signedIn } = await site({ xml: chain('a', 'Pack'), handlers });
  const { id } = await parley.start('P');
  const page = await openPage(context, signedIn(`/runs/${id}`));
  await page.locator('.requests textarea').first().fill('Because');
  await parley.answer(id, 'So', { by: { kind: 'person', id: 'legal' } });
  await page.locator('.requests .closed').waitFor();
  await page.locator('.requests').getByRole('heading', { name: 'Pack' }).waitFor();
  expect(await inFront(page)).toContain('Why?');
  expect(await page.locator('.requests textarea').first().inputValue()).toBe('Because');
});

test('a process’s tab follows the run into its next call, and a migration adds tabs', async (context) => {
  const store = join(scratch(), 'runs.db');
  const { parley, signedIn } = await site({ xml: twoCalls, store });
  const { id } = await parley.complete((await parley.start('P')).id, 'g', { choice: 'left' });
  const page = await openPage(context, signedIn(`/runs/${id}`));
  await page.getByRole('button', { name: 'Inner' }).click();
  await expectMarked(page, 'waiting', ['left']);
  await parley.complete(id, 'left');
  await expectMarked(page, 'waiting', ['g']);
  await expectMarked(page, 'passed', ['in', 'in_g']);

  const edited = twoCalls
    .replace('<task id="right"/>', '<callActivity id="right" calledElement="Third"/>')
    .replace('</definitions>', `${process('Third', nodes('task', 'x'))}</definitions>`);
  await (await parleyOn(edited, { store })).migrate({ runs: [id], byPosition: true });
  await page.getByRole('button', { name: 'Third' }).waitFor();
  expect(await page.getByRole('button', { name: 'Inner' }).getAttribute('aria-pressed')).toBe('true');
  await expectMarked(page, 'waiting', ['g']);
});

test('a retry that no program takes up says so, still needs attention, and clears when one does', async (context) => {
  const cwd = scratch();
  const store = join(cwd, 'runs.db');
  let isBroken = true;
  const work = () => {
    if (isBroken) throw new Error('the bank is closed');
  };
  const worker = await parleyOn(oneTask, { store, handlers: { P: { work } } });
  const { id } = await worker.start('P');
  const { signedIn } = await site({ store });
  const page = await openPage(context, signedIn(`/runs/${id}`));
  await page.getByRole('button', { name: 'Retry' }).click();
  const expectSaid = async (shown: Page) => {
    await shown.locator('.faults').getByText('no program has taken it up').waitFor();
    expect(await shown.locator('.faults').innerText()).toContain('the bank is closed');
    expect(await shown.locator('.run-head .badge').innerText()).toBe('Needs attention');
  };
  await expectSaid(page);
  await command(['report', '--run', id, '--store', store], { cwd });
  await expectSaid(await openPage(context, pathToFileURL(join(cwd, 'report.html')).href));

  await page.getByRole('link', { name: 'Runs' }).click();
  await page.getByRole('link', { name: 'Needs attention', exact: true }).click();
  await page.waitForURL(/needsAttention/);
  await page.getByRole('link', { name: 'No program has taken up “work”' }).click();
  await expectSaid(page);
  isBroken = false;
  await worker.next(id);
  await page.locator('.badge.ended').waitFor();
  expect(await page.locator('.faults').innerText()).toBe('');
});

test('the error of a call that failed clears once the run has moved', async (context) => {
  const { parley, signedIn } = await site({ xml: chain('Pack', 'Ship') });
  const { id } = await parley.start('P');
  const page = await openPage(context, signedIn(`/runs/${id}`));
  await page.route('**/cancel', (route) => route.abort());
  await page.getByRole('button', { name: 'Cancel run' }).click();
  await page.getByRole('button', { name: 'Cancel the run' }).click();
  const problem = page.locator('main > .problem');
  await problem.getByText('cannot be reached').waitFor();
  await parley.complete(id, 't0', { by: manager });
  await expect.poll(() => problem.textContent(), soon).toBe('');
});
