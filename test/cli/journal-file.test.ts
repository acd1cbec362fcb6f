import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeEntry } from '../../engine/journal/entry-sentence.ts';
import { formatJournal, parseJournal, readJournal } from '../../engine/journal/journal-file.ts';
import { parleyOn } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { review } from './samples.ts';

async function recorded() {
  const parley = await parleyOn(review, {
    judges: { review: { ship: () => ({ choice: 'yes', reason: 'All green.' }) } },
  });
  const { id } = await parley.start('review', { input: { name: 'größe\u2028' } });
  await parley.complete(id, 'check', { output: { ok: true }, by: { kind: 'person', id: 'release-manager' } });
  const entries = await parley.journal(id);
  return { entries, text: formatJournal(entries) };
}

test('a journal reads back the same however it was saved', async () => {
  const { entries, text } = await recorded();
  const files = {
    clean: text,
    unended: text.trimEnd(),
    marked: `\ufeff${text}`,
    spaced: `\r\n${text.replaceAll('\n', ' \r\n\r\n')}`,
    wide: Buffer.from(`\ufeff${text}`, 'utf16le'),
  };
  const folder = scratch(files);
  for (const name of Object.keys(files)) expect(await readJournal(join(folder, name))).toEqual(entries);
});

test.for<[string, (lines: string[]) => string[], string]>([
  [
    'a torn last line',
    (lines) => [...lines.slice(0, 2), lines[2]!.slice(0, 20)],
    'j:3: the last line is cut short',
  ],
  ['a broken line', (lines) => ['', ...lines.with(1, '{oops')], 'j:3: expected a journal entry as JSON'],
  ['a gap', (lines) => lines.toSpliced(1, 1), 'j:2: expected entry 2, but found 3'],
  ['no header', (lines) => lines.slice(1), "j:1: expected the journal's header"],
  ['a second run', (lines) => [lines[0]!, ...lines], 'j:2: expected one run'],
  ['a newer format', () => ['{"format":3}'], 'j:1: expected journal format 2 or older, but found 3'],
  [
    'a missing field',
    (lines) => lines.with(1, lines[1]!.replace('"request"', '"requests"')),
    'j:2: expected "request" to be a string',
  ],
  ['no line at all', () => [''], 'j:1: expected a journal, but found nothing'],
])('%s is refused with its line', async ([, damage, message]) => {
  const { text } = await recorded();
  expect(() => parseJournal(damage(text.split('\n')).join('\n'), 'j')).toThrow(message);
});

test('entries are told in plain words', async () => {
  const { entries } = await recorded();
  const names: Record<string, string> = { ship_shipped: '"yes"' };
  expect(entries.map((entry) => describeEntry(entry, { nameOf: (id) => names[id] ?? id }))).toEqual(
    expect.arrayContaining([
      'check:1 is to be done.',
      'check:1 was completed by the person "release-manager", with {"ok":true}.',
      'At ship:1, its judge chose "yes". Reason: All green.',
      'The run ended at shipped.',
    ]),
  );
});
