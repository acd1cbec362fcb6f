import { isDeepStrictEqual } from 'node:util';
import { expect, test } from 'vitest';
import type { Entry } from '../../engine/api/entry.ts';
import type { Commit } from '../../engine/store/contract/journals.ts';
import { isShared, type SharedEntry, type StoredEntry } from '../../engine/store/sharing/parts.ts';
import { SharedJournals, type StoredJournals } from '../../engine/store/sharing/shared-journals.ts';
import { ParleyError } from '../../engine/values/errors.ts';
import { commitOf } from './commits.ts';
import { noise, numbers, outputAt } from './sharing-contract.ts';

const sizeOf = (value: unknown) => JSON.stringify(value).length;

/** One journal, of one entry a commit, in a list that counts what is read and can be tampered with. */
function journal() {
  const kept = { entries: [] as StoredEntry[], snapshot: undefined as Commit['snapshot'], read: 0 };
  const page = (after: number) => ({ entries: kept.entries.slice(after), last: kept.entries.length });
  const stored: StoredJournals = {
    async commit({ entries, snapshot }) {
      kept.snapshot = snapshot;
      return kept.entries.push(...entries) > 0;
    },
    load: async () => ({ snapshot: kept.snapshot, ...page(kept.snapshot?.seq ?? 0) }),
    page: async (_, after) => page(after),
    async stretch(_, { after, until, size }) {
      let left = size;
      const found = kept.entries.slice(after, until).reverse();
      const fitting = found.filter((entry) => (left -= sizeOf(entry)) >= 0).reverse();
      kept.read += sizeOf(fitting);
      return fitting.map((entry) => [entry]);
    },
    damage: () => new ParleyError('STORE_DAMAGED', 'damaged'),
  };
  const shared = new SharedJournals(stored);
  const add = (entry: Entry, writer = shared) =>
    writer.commit({ ...commitOf({ id: 'a' }), entries: [entry] });
  return { kept, shared, add, another: () => new SharedJournals(stored) };
}

test('a value that keeps changing is written out anew, so its last version is read without the whole journal', async () => {
  const [{ kept, shared, add }, next] = [journal(), numbers(1)];
  let text = noise(next, 4_000);
  for (let seq = 1; seq <= 3_000; seq++)
    await add(outputAt(seq, (text = text.slice(200) + noise(next, 200))));
  expect(sizeOf(kept.entries)).toBeLessThan(3_000 * 550);
  expect(kept.read).toBeLessThan(100);
  expect((await shared.page('a', 2_999))!.entries).toEqual([outputAt(3_000, text)]);
  expect(kept.read).toBeLessThan(80 * 4_000);
});

test.for<[string, (n: number) => string]>([
  ['all differ', (n) => noise(numbers(n), 100)],
  ['are all the same', () => 'x'.repeat(100)],
  ['differ in a number', (n) => `message ${n} ${'x'.repeat(300)}`],
])('each step costs the same however long the list is, where its items %s', async ([, item]) => {
  const { kept, add } = journal();
  const list: string[] = [];
  for (let seq = 1; seq <= 400; seq++) await add(outputAt(seq, { list: (list.push(item(seq)), [...list]) }));
  expect(sizeOf(kept.entries.slice(-100)) / 100).toBeLessThan(item(400).length + 300);
});

test('many values that grow in turn are each stored about once, by programs that have just started too', async () => {
  const [{ kept, add, another }, next] = [journal(), numbers(2)];
  const texts = Array.from({ length: 20 }, () => noise(next, 3_000));
  for (let n = 0; n < 200; n++) await add(outputAt(n + 1, (texts[n % 20] += noise(next, 500))), another());
  expect(sizeOf(kept.entries)).toBeLessThan(1.5 * texts.join().length);
});

test('a page holds a few megabytes of whole entries, however little they take in the store', async () => {
  const { shared, add } = journal();
  for (let seq = 1; seq <= 8; seq++) await add(outputAt(seq, 'x'.repeat(1_500_000)));
  const { entries, last } = (await shared.page('a', 2))!;
  expect([entries.map(({ seq }) => seq), last]).toEqual([[3, 4, 5], 8]);
});

test("a claim is stored as it is however long its request's id, as PostgreSQL reads the worker from it", async () => {
  const { kept, add } = journal();
  const request = `${'A_Call:1/'.repeat(300)}A_Step:1`;
  const claim: Entry = {
    seq: 1,
    at: new Date(0).toISOString(),
    type: 'attempted',
    request,
    attempt: 1,
    worker: 'w',
  };
  await add(claim);
  expect(kept.entries).toEqual([claim]);
});

const spoils: [string, (entry: SharedEntry) => Partial<SharedEntry>][] = [
  [
    'other words',
    ({ parts }) => ({
      parts: parts.map((part) => (typeof part === 'string' ? part.replaceAll('1', '2') : part)),
    }),
  ],
  ['a part less', ({ parts }) => ({ parts: parts.slice(1) })],
  ['a copy of itself', ({ seq, size }) => ({ parts: [[seq, 0, size]] })],
  ['a copy of a later entry', ({ seq, size }) => ({ parts: [[seq + 1, 0, size]] })],
  ['a copy past the end of its source', ({ seq, size }) => ({ parts: [[seq - 1, 0, size]] })],
];

test.for(spoils)(
  'an entry with %s is damage to those that copy from it, and later ones do without',
  async ([, spoil]) => {
    const [{ kept, shared, add, another }, next] = [journal(), numbers(3)];
    let text = '';
    for (let seq = 1; seq <= 3; seq++) await add(outputAt(seq, (text += noise(next, 3_000))));
    const second = kept.entries.filter(isShared)[1]!;
    kept.entries[1] = { ...second, ...spoil(second) };
    for (const after of [0, 1, 2])
      await expect(shared.page('a', after)).rejects.toMatchObject({ code: 'STORE_DAMAGED' });
    await add(outputAt(4, text), another());
    expect((await shared.page('a', 3))!.entries).toEqual([outputAt(4, text)]);
  },
);

test('a snapshot has a text once, and is passed over if it is damaged', async () => {
  const { kept, shared } = journal();
  const commit = commitOf({ id: 'a' });
  const snapshot = { seq: 1, state: JSON.stringify(Array(5).fill(noise(numbers(4), 50_000))) };
  await shared.commit({ ...commit, snapshot });
  expect(kept.snapshot!.state.length).toBeLessThan(51_000);
  expect(isDeepStrictEqual((await shared.load('a'))!.snapshot, snapshot)).toBe(true);
  kept.snapshot = { seq: 1, state: kept.snapshot!.state.replace('ab', 'ba') };
  expect(await shared.load('a')).toEqual({ entries: commit.entries, last: 1 });
});
