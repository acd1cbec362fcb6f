import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { command } from '../support/command.ts';
import { scratch } from '../support/scratch.ts';
import { entry, examples } from './drafts.ts';

const file = (changes: object) => JSON.stringify({ ...entry, ...changes });

async function pageOf(folder: string) {
  const cwd = scratch();
  const { status } = await command(['entries', folder, '--page', 'page.html'], { cwd });
  return { status, page: readFileSync(`${cwd}/page.html`, 'utf8').replace(/\s+/g, ' ') };
}

test('every fault in a folder is reported at once', async () => {
  const cwd = scratch({
    'a.json': Buffer.from(
      `\uFEFF${file({ id: '__proto__', related: ['harbour-load', 'harbor-load', 'constructor'] })}`,
      'utf16le',
    ),
    'b/twin.json': file({ id: '__proto__' }),
    'broken.json': '{\n"id": "x",\n}',
    'gaps.JSON': file({ id: 'gaps', who_paid: 'TBD', body: 'the state' }),
    'held.json': JSON.stringify({ draft: entry, open_items: ['x'] }),
    'load.json': '{"type": "load", "id": "harbour-load"}',
    'spelling.json': file({ id: 'spelling', instrument: 'Order' }),
    'typo.json': file({ id: 'typo', type: 'Decison' }),
    'common.schema.json': '{}',
    '.hidden/a.json': '',
  });
  const { status, stdout } = await command(['entries', '.', '--json'], { cwd });
  expect(status).toBe(1);
  expect(JSON.parse(stdout).findings.map(({ file, message }: any) => `${file}: ${message}`)).toEqual([
    'a.json: related: no entry in the folder has the id "harbor-load". Did you mean "harbour-load"?',
    'a.json: related: no entry in the folder has the id "constructor".',
    'b/twin.json: id: expected an id of its own, but a.json has "__proto__" too.',
    expect.stringMatching(/^broken.json: line 3: expected JSON/),
    expect.stringMatching(/^gaps.JSON: who_paid: /),
    expect.stringMatching(/^gaps.JSON: body: /),
    'held.json: expected an entry, but found the record of a held draft.',
    'spelling.json: instrument: expected "order", but found "Order".',
    expect.stringMatching(/^typo.json: .*expected "decision"/),
  ]);
});

test('a folder with no entries is bad input', async () => {
  expect(await command(['entries', '.'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('found none'),
  });
});

test('the page shows who paid on a time axis, and which entries are verified', async () => {
  const { status, page } = await pageOf(`${examples}/entries`);
  const [head, ...rows] = page.split('<article');
  expect(status).toBe(0);
  expect(head).toMatch(/left: 0%">1880<.*left: 100%">2000</);
  // 1938 to the end of 1952, on an axis of 120 years.
  expect(rows[0]).toContain('Tram riders');
  expect(rows[1]).toMatch(/Verified.*left: 48.33%; right: 39.17\d*%.*<mark>cost not allocated/);
  expect(rows.find((row) => row.includes('All customers'))).toContain('Secondary');
  expect(head).toMatch(/Verified \(2\).*Secondary \(1\)/);
});

test("the page keeps an entry's text as text, guesses no date, and leaves out what cannot be published", async () => {
  const folder = scratch({
    'a.json': file({
      title: 'A <b>bold</b> "plan"',
      primary_text_url: 'javascript:void(0)',
      date_start: undefined,
      date_end: undefined,
    }),
    'b.json': file({ id: 'b', title: 'Unready', who_paid: '' }),
  });
  const { status, page } = await pageOf(folder);
  expect(status).toBe(1);
  expect(page).toContain('A &lt;b&gt;bold&lt;/b&gt; &quot;plan&quot;');
  expect(page).toMatch(/published yet: 1\..*Not on the axis/);
  expect(page).not.toMatch(/javascript:|Unready|class="track"/);
});
