import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Parley, ParleyOptions } from 'parley-bpmn';
import type { Page } from 'playwright-core';
import { describe, expect, test, type TestContext } from 'vitest';
import { marked, openPage } from '../support/browser.ts';
import { command } from '../support/command.ts';
import { definitions, flows, nodes, process } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import {
  collapsed,
  coloured,
  expectMarked,
  nestedCalls,
  shape,
  soon,
  twoCalls,
  twoSteps,
} from './run-diagrams.ts';
import { site } from './site.ts';

const phone = { viewport: { width: 390, height: 700 }, hasTouch: true, isMobile: true };

async function setUp(context: TestContext, xml: string, options: ParleyOptions = {}) {
  const cwd = scratch({ 'p.bpmn': xml });
  const store = join(cwd, 'runs.db');
  const { parley, signedIn } = await site({ diagrams: [join(cwd, 'p.bpmn')], store, ...options });
  let reports = 0;
  const report = async (args: string[], device = {}) => {
    const out = join(cwd, `${++reports}.html`);
    const { status, stderr } = await command(['report', ...args, '--out', out], { cwd });
    expect(status, stderr).toBe(0);
    return openPage(context, pathToFileURL(out).href, device);
  };
  const record = async (id: string) => {
    const entries = await parley.journal(id);
    writeFileSync(join(cwd, `${id}.jsonl`), entries.map((entry) => JSON.stringify(entry)).join('\n'));
    return `${id}.jsonl`;
  };
  const open = {
    'run page': (id: string, device = {}) => openPage(context, signedIn(`/runs/${id}`), device),
    'report of a stored run': (id: string, device = {}) => report(['--run', id, '--store', store], device),
    'report of a journal': async (id: string, device = {}) => report([await record(id)], device),
  };
  return { parley, open, report, record };
}

const threeTasks = definitions(
  process(
    'P',
    nodes('startEvent', 's'),
    nodes('task', 'a b c'),
    '<boundaryEvent id="failed" attachedToRef="a"><errorEventDefinition/></boundaryEvent>',
    '<boundaryEvent id="Stop" attachedToRef="b"><messageEventDefinition/></boundaryEvent>',
    flows('s>a', 's>b', 's>c'),
  ),
);

/** Fails `a`, withdraws `b` and cancels the run at `c`. */
async function stopAll(parley: Parley) {
  const { id } = await parley.start('P');
  await parley.complete(id, 'a', { error: { code: 'NO' } });
  await parley.send(id, { message: 'Stop' });
  return (await parley.cancel(id)).id;
}

const coloursOf = (page: Page, id: string) =>
  shape(page, id)
    .locator('.djs-visual > *')
    .evaluateAll((all) =>
      all.flatMap((each) => [getComputedStyle(each).fill, getComputedStyle(each).stroke]),
    );

describe.for(['run page', 'report of a stored run', 'report of a journal'] as const)('the %s', (view) => {
  test('shows each call its own path, which Back and a reload keep', async (context) => {
    const { parley, open } = await setUp(context, twoCalls);
    const { id } = await parley.start('P');
    await parley.complete(id, 'g', { choice: 'left' });
    await parley.complete(id, 'left');
    await parley.complete(id, 'g', { choice: 'right' });
    const page = await open[view](id);
    await shape(page, 'second').click();
    await expectMarked(page, 'waiting', ['right']);
    expect(await marked(page, 'passed')).toEqual(['g', 'g_right', 'in', 'in_g']);
    await page.getByRole('button', { name: '← P' }).click();
    await shape(page, 'first').click();
    const first = ['g', 'g_left', 'in', 'in_g', 'left', 'left_out', 'out'];
    await expectMarked(page, 'passed', first);
    expect(await marked(page, 'waiting')).toEqual([]);
    await page.reload();
    await expectMarked(page, 'passed', first);
    await page.goBack();
    await expectMarked(page, 'waiting', ['second']);
    await page.goBack();
    await expectMarked(page, 'waiting', ['right']);
  });

  test('keeps apart the calls of a multi-instance activity, and those inside them', async (context) => {
    const { parley, open } = await setUp(context, nestedCalls);
    const { id } = await parley.start('P');
    await parley.complete(id, 'each:1/inner:1/g:1', { choice: 'left' });
    await parley.complete(id, 'each:2/inner:1/g:1', { choice: 'right' });
    await parley.complete(id, 'right', { error: { code: 'BROKEN' } });
    const page = await open[view](id);
    await expectMarked(page, 'fault', ['each']);
    await shape(page, 'each').click();
    await expectMarked(page, 'fault', ['inner']);
    expect(await page.getByLabel('Call', { exact: true }).inputValue()).toBe('each:2/');
    await page.getByLabel('Call', { exact: true }).selectOption({ label: '1 of 3: each' });
    await expectMarked(page, 'reached', ['inner']);
    await shape(page, 'inner').click();
    await expectMarked(page, 'reached', ['left']);
    expect(await marked(page, 'fault')).toEqual([]);
    await page.getByLabel('Call', { exact: true }).selectOption({ label: '3 of 3: each › inner' });
    await expectMarked(page, 'reached', ['g']);
  });

  test('marks a task that was cancelled, failed or withdrawn as reached', async (context) => {
    const { parley, open } = await setUp(context, threeTasks);
    const page = await open[view](await stopAll(parley));
    await expectMarked(page, 'reached', ['a', 'b', 'c']);
    expect(await marked(page, 'passed')).toEqual(['Stop', 'failed', 's', 's_a', 's_b', 's_c']);
    expect(await page.locator('.legend .reached').innerText()).toBe('Reached');
  });

  test('marks the collapsed sub-processes around a waiting step, and keeps the one that is open', async (context) => {
    const { parley, open } = await setUp(context, collapsed);
    const { id } = await parley.complete((await parley.start('P')).id, 'before');
    const page = await open[view](id);
    await expectMarked(page, 'waiting', ['outer']);
    await page.getByTitle('Open Outer').click();
    await expectMarked(page, 'waiting', ['nested']);
    await page.reload();
    await expectMarked(page, 'waiting', ['nested']);
    expect(await shape(page, 'before').isVisible()).toBe(false);
    await page.goBack();
    await shape(page, 'before').waitFor();
  });

  test('shows the error of each step that failed', async (context) => {
    const fail = (message: string) => () => Promise.reject(new Error(message));
    const handlers = { P: { pay: fail('the bank is closed'), ship: fail('no van') } };
    const { parley, open } = await setUp(context, twoSteps, { handlers });
    const page = await open[view]((await parley.start('P')).id);
    await expectMarked(page, 'fault', ['pay', 'ship']);
    expect(await page.locator('.faults').innerText()).toMatch(/Pay[^]*the bank is closed[^]*Ship[^]*no van/);
    expect(await page.locator('main').innerText()).not.toContain('being worked on');
  });
});

describe.for(['run page', 'report of a stored run'] as const)('the %s', (view) => {
  test('lets its marks win over the diagram’s own colours', async (context) => {
    const { parley, open } = await setUp(context, coloured);
    const page = await open[view]((await parley.complete((await parley.start('P')).id, 'a')).id);
    await expectMarked(page, 'waiting', ['b']);
    for (const id of ['a', 'b', 'c']) expect(await coloursOf(page, id)).not.toContain('rgb(0, 255, 0)');
    const key = page.locator('.legend .waiting');
    expect((await coloursOf(page, 'b'))[0]).toBe(
      await key.evaluate((each) => getComputedStyle(each, '::before').backgroundColor),
    );
  });

  test('pans and zooms the diagram, not the page, under fingers', async (context) => {
    const { parley, open } = await setUp(context, coloured);
    const page = await open[view]((await parley.start('P')).id, phone);
    await expectMarked(page, 'waiting', ['a']);
    const session = await page.context().newCDPSession(page);
    const box = async () => (await shape(page, 'b').locator('.djs-hit').boundingBox())!;
    /** Each finger goes from the middle of `b` plus its first offset to its second. */
    const swipe = async (...fingers: (readonly [number, number, number, number])[]) => {
      const { x, y, width, height } = await box();
      for (let step = 0; step <= 5; step++) {
        const touchPoints = fingers.map(([x0, y0, x1, y1], id) => ({
          id,
          x: x + width / 2 + x0 + ((x1 - x0) * step) / 5,
          y: y + height / 2 + y0 + ((y1 - y0) * step) / 5,
        }));
        await session.send('Input.dispatchTouchEvent', {
          type: step ? 'touchMove' : 'touchStart',
          touchPoints,
        });
      }
      await session.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
    };
    const before = await box();
    await swipe([0, 0, 30, -50]);
    await expect.poll(async () => (await box()).y, soon).toBeCloseTo(before.y - 50, -1);
    expect((await box()).x).toBeCloseTo(before.x + 30, -1);
    await swipe([-30, 0, -60, 0], [30, 0, 60, 0]);
    await expect.poll(async () => (await box()).width / before.width, soon).toBeCloseTo(2, 1);
    const after = await box();
    expect(after.x + after.width / 2).toBeCloseTo(before.x + before.width / 2 + 30, -1);
    expect(await page.evaluate(() => [scrollY, visualViewport!.scale])).toEqual([0, 1]);
  });
});

test('coverage does not count a step that was only reached', async (context) => {
  const { parley, report, record } = await setUp(context, threeTasks);
  const done = await parley.complete((await parley.start('P')).id, 'c');
  const page = await report([await record(await stopAll(parley)), await record(done.id)]);
  await expectMarked(page, 'reached', ['a', 'b']);
  expect(await page.locator('.gaps').innerText()).toMatch(
    /4 of 6 steps covered\s+Reached, but never passed:\s+a a\s+b b/,
  );
});

test('diagrams alone keep their colours', async (context) => {
  const page = await (await setUp(context, coloured)).report(['p.bpmn']);
  await shape(page, 'a').waitFor();
  expect(await coloursOf(page, 'a')).toContain('rgb(0, 255, 0)');
});
