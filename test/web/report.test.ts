import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { Parley } from 'parley-bpmn';
import { expect, test, type TestContext } from 'vitest';
import { marked, openPage } from '../support/browser.ts';
import { command } from '../support/command.ts';
import { definitions, flows, nodes, parleyWith, process } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { needShared, shared } from '../support/shared.ts';
import { ask, manager } from './site.ts';

const soon = { timeout: 90_000 };
const threeWays = definitions(
  process(
    'P',
    nodes('startEvent', 's'),
    nodes('exclusiveGateway', 'g'),
    nodes('endEvent', 'a b c'),
    flows('s>g>a', 'g>b', 'g>c'),
  ),
);

async function record(parley: Parley, run: string, file: string) {
  writeFileSync(file, (await parley.journal(run)).map((entry) => JSON.stringify(entry)).join('\n'));
}

async function openReport(context: TestContext, cwd: string, args: string[]) {
  const { status, stderr } = await command(['report', ...args], { cwd });
  expect(status, stderr).toBe(0);
  const page = await openPage(context, pathToFileURL(join(cwd, 'report.html')).href, { offline: true });
  await page.locator('.djs-shape').first().waitFor();
  return page;
}

test('a journal and its stored run show the same path, exchange and record, with markup as text', async (context) => {
  const cwd = scratch();
  const parley = await parleyWith({ store: join(cwd, 'runs.db') });
  const markup = '</script><!--<i class="injected">é😀</i>';
  const { id } = await ask(parley);
  await parley.answer(id, markup, { by: manager });
  await parley.answer(id, 'tonight', { by: manager });
  await record(parley, id, join(cwd, 'run.jsonl'));
  const seen = [];
  for (const args of [['run.jsonl'], ['--run', id, '--store', 'runs.db']]) {
    const page = await openReport(context, cwd, args);
    await expect.poll(() => marked(page, 'passed'), soon).toContain('A_Answer');
    expect(await page.locator('.exchange .reply .prose').allTextContents()).toEqual([markup, 'tonight']);
    expect(await page.locator('.injected').count()).toBe(0);
    const shown = JSON.parse(
      (await page.getByRole('region', { name: 'Record' }).locator('pre').textContent())!,
    );
    expect(shown).toEqual((await parley.get(id)).output);
    seen.push(await marked(page, 'passed'));
  }
  expect(seen[0]).toEqual(seen[1]);
});

test('several recordings show what none of them passes, and which no longer fits', async (context) => {
  const cwd = scratch({ 'p.bpmn': threeWays, 'recordings/.keep': '' });
  const parley = await parleyWith({ diagrams: [join(cwd, 'p.bpmn')] });
  for (const choice of ['a', 'b']) {
    const { id } = await parley.complete((await parley.start('P')).id, 'g', { choice });
    await record(parley, id, join(cwd, 'recordings', `${choice}.jsonl`));
  }
  const page = await openReport(context, cwd, ['recordings']);
  await expect.poll(() => marked(page, 'missed'), soon).toEqual(['c', 'g_c']);
  expect(await page.locator('main').innerText()).toMatch(
    /2 recordings pass 77.7%[^]*4 of 5 steps[^]*3 of 4 flows/,
  );

  const bytes = readFileSync(join(cwd, 'report.html'), 'utf8');
  await command(['report', 'recordings'], { cwd });
  expect(readFileSync(join(cwd, 'report.html'), 'utf8') === bytes).toBe(true);

  writeFileSync(join(cwd, 'p.bpmn'), threeWays.replaceAll(/(?<=["_])b(?=")/g, 'renamed'));
  const edited = await openReport(context, cwd, ['recordings']);
  expect(await edited.locator('.remarks').innerText()).toContain('b.jsonl: differs');
});

test('diagrams alone come with the bundled processes that they call', async (context) => {
  const page = await openReport(context, scratch(), [
    fileURLToPath(new URL('../../docs/examples/release', import.meta.url)),
  ]);
  await page.locator('[data-element-id=A_AskApproval]').click();
  await page.locator('[data-element-id=A_Answer]').waitFor();
  expect(await marked(page, 'passed')).toEqual([]);
});

test('every upstream process can be drawn', async (context) => {
  needShared(context);
  const page = await openReport(context, scratch(), [shared('upstream/bootstrap')]);
  const tabs = await page.getByRole('group', { name: 'Processes' }).getByRole('button').all();
  expect(tabs).toHaveLength(5);
  for (const tab of tabs) {
    await tab.click();
    await page.getByRole('img', { name: `Diagram of ${await tab.innerText()}.` }).waitFor();
    expect(await page.locator('.djs-connection').count()).toBeGreaterThan(0);
  }
});

test('a recording that cannot be read is named, and no page is written', async () => {
  const cwd = scratch({ 'run.jsonl': 'not a journal' });
  expect(await command(['report', 'run.jsonl'], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('run.jsonl:1'),
  });
  expect(existsSync(join(cwd, 'report.html'))).toBe(false);
});

test('a folder has the diagrams that other commands find in it', async () => {
  const cwd = scratch({ 'flows/a.bpmn20.xml': threeWays });
  expect(await command(['report', 'flows'], { cwd })).toMatchObject({
    status: 0,
    stderr: 'Wrote report.html.\n',
  });
});
