import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { approveToolCall } from 'parley-bpmn/agents';
import { expect, test, vi } from 'vitest';
import { openPage } from '../support/browser.ts';
import { keys, onTerminal } from '../support/command.ts';
import { parleyWith } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { manager, site } from '../web/site.ts';

const { enter, down } = keys;
const call = { id: 'call-1', name: 'drop_table', input: { table: '<b>a  b</b>' } };

test('on a terminal, the arguments can be edited', async (context) => {
  const store = join(scratch(), 'runs.db');
  const parley = await parleyWith({ store });
  const approval = approveToolCall(parley, call, { askedOf: manager });
  const run = await vi.waitUntil(async () => (await parley.runs({ inbox: true })).runs[0], 20_000);
  const terminal = onTerminal(context, `parley answer ${run.id} --store ${store}`);
  await terminal.at('"table": "<b>a  b</b>"');
  await terminal.at('Fill in the answer', down, down, down, enter);
  await terminal.at("A field's name", 'table', enter);
  await terminal.at('› table', 'tmp', enter);
  await terminal.at("A field's name", enter);
  expect(await approval).toMatchObject({ approved: true, input: { table: 'tmp' } });
  await terminal.ended;
});

test('on the page, they are text, and can be edited or objected to', async (context) => {
  const { parley, signedIn } = await site();
  const edited = approveToolCall(parley, call, { askedOf: manager });
  const page = await openPage(context, signedIn());
  expect(await page.locator('form.card').innerText()).toContain('\n  "table": "<b>a  b</b>"\n');
  await page.getByLabel('Arguments').fill('{ "table": "tmp" }');
  await page.getByRole('button', { name: 'Send answer' }).click();
  expect(await edited).toMatchObject({ approved: true, input: { table: 'tmp' } });

  const denied = approveToolCall(parley, { ...call, id: 'call-2' }, { askedOf: manager });
  await page.reload();
  await page.getByText('Something else').click();
  await page.getByLabel('Your answer').fill('Billing reads it');
  await page.getByRole('button', { name: 'Send answer' }).click();
  expect(await denied).toMatchObject({
    approved: false,
    reason: expect.stringContaining('Billing reads it'),
  });
});

// Parley's types only describe the frameworks' shapes, so nothing else would notice if the two parted.
test("the manual's examples compile against the frameworks' own types", () => {
  const root = join(import.meta.dirname, '../..');
  const files = readdirSync(join(root, 'docs/examples/approvals')).map(
    (name) => `docs/examples/approvals/${name}`,
  );
  const flags =
    '--ignoreConfig --noEmit --strict --skipLibCheck --module nodenext --allowImportingTsExtensions --types node';
  const { status, stdout } = spawnSync('node_modules/.bin/tsc', [...flags.split(' '), ...files], {
    cwd: root,
    encoding: 'utf8',
  });
  expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
});
