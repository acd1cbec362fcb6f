import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Entry } from '../../engine/api/entry.ts';
import { JournalPacker } from '../../engine/store/memory/packed-journal.ts';

const journalWith = (output: unknown) =>
  [{ seq: 1, at: '', type: 'resolved', request: 'a:1', resolver: 'handler', output }] as Entry[];

test('a packed journal gives back the same JSON, whatever was packed after it', () => {
  const packer = new JournalPacker();
  const odd = JSON.parse('{ "__proto__": { "": [[], {}, null] }, "constructor": 1, "2": [2] }');
  const manyShapes = Array.from({ length: 6_000 }, (_, index) => ({ [`key ${index}`]: index }));
  const values = [odd, ...fc.sample(fc.jsonValue({ maxDepth: 3 }), { seed: 1, numRuns: 300 }), ...manyShapes];
  const journals = values.map(journalWith);
  const packed = journals.map((journal) => packer.pack(journal)!);
  expect(packed.map((each) => JSON.stringify(each.unpack()))).toEqual(
    journals.map((each) => JSON.stringify(each)),
  );
});

test('a journal whose parts are shared many times over is left as it is', () => {
  let shared: unknown = 'leaf';
  for (let depth = 0; depth < 60; depth++) shared = { left: shared, right: [shared] };
  const packer = new JournalPacker();
  expect(packer.pack(journalWith(shared))).toBeUndefined();
  expect(packer.pack(journalWith(1))?.unpack()).toEqual(journalWith(1));
});
