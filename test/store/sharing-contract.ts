import { isDeepStrictEqual } from 'node:util';
import { describe, expect, test } from 'vitest';
import type { Entry } from '../../engine/api/entry.ts';
import type { Commit } from '../../engine/store/contract/journals.ts';
import type { Store } from '../../engine/store/contract/store.ts';
import type { Json } from '../../engine/values/json.ts';
import { commitOf, entriesOf } from './commits.ts';

/** Whole numbers below a bound, the same for each seed. */
export function numbers(seed: number) {
  let state = seed;
  return (bound: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

/** Text that does not compress much. */
export function noise(
  next: (bound: number) => number,
  length: number,
  letters = '0123456789abcdef'.split(''),
) {
  return Array.from({ length }, () => letters[next(letters.length)]).join('');
}

export const outputAt = (seq: number, output: Json): Entry => ({
  seq,
  at: new Date(seq).toISOString(),
  type: 'resolved',
  request: `A:${seq}`,
  resolver: 'handler',
  output,
});

export const append = (store: Store, id: string, entries: Entry[]) =>
  store.commit({ ...commitOf({ id }), entries });

// Several begin or end with the same bytes in UTF-8, so that what two texts share can end within a character.
const awkward = [...Array.from('aéèЩ€₭😀😁"\\\n\0'), '\ud83d', '\ude00'];

/** Gives outputs made of three texts, one of which is edited each time. */
export function editedTexts(next: (bound: number) => number): () => Json {
  const texts = ['', '', 'x'.repeat(3_000)];
  return () => {
    const [which, other] = [next(3), texts[next(3)]!];
    const text = texts[which]!;
    const cut = next(text.length + 1);
    const added = [
      noise(next, next(1_500), awkward),
      other.slice(next(other.length)),
      'ab'.repeat(next(900)),
    ];
    texts[which] = (text.slice(0, cut) + added[next(3)] + text.slice(cut + next(300))).slice(-20_000);
    return [texts[which], { twice: [other, other] }, 1][next(3)]!;
  };
}

/** Without a diff, which would be megabytes long. */
export const expectSame = (found: unknown, expected: unknown) =>
  expect(isDeepStrictEqual(found, expected)).toBe(true);

/** What a store that keeps large entries as copies of each other must not get wrong. Both stores are on one place. */
export function sharingContract(openTwo: () => Promise<[Store, Store]>) {
  describe('large entries that have much in common', () => {
    test.for([1, 2, 3])(
      'are read back whole from any entry on, through races, repeats and snapshots (seed %i)',
      async (seed) => {
        const [stores, next] = [await openTwo(), numbers(seed)];
        const nextOutput = editedTexts(next);
        const journal: Entry[] = [];
        const nextCommit = (): Commit => {
          const entries = Array.from({ length: 1 + next(4) }, (_, index) =>
            outputAt(journal.length + index + 1, nextOutput()),
          );
          const commit = { ...commitOf({ id: 'a' }), entries };
          if (next(5) > 0) return commit;
          const state = `{}\n${JSON.stringify(Array(1 + next(4)).fill(entries))}`;
          return { ...commit, snapshot: { seq: entries.at(-1)!.seq, state } };
        };
        let snapshot: Commit['snapshot'];
        while (journal.length < 120) {
          const rivals = Array.from({ length: next(3) === 0 ? 2 : 1 }, nextCommit);
          const stored = await Promise.all(rivals.map((each) => stores[next(4) === 0 ? 1 : 0].commit(each)));
          expect(stored.filter(Boolean)).toHaveLength(1);
          const winner = rivals[stored.indexOf(true)]!;
          journal.push(...winner.entries);
          snapshot = winner.snapshot ?? snapshot;
          if (next(6) === 0) expect(await stores[next(2)]!.commit(winner)).toBe(false);
          if (next(6) > 0) continue;
          const loaded = (await stores[next(2)]!.load('a'))!;
          expectSame([loaded.snapshot, loaded.entries], [snapshot, journal.slice(snapshot?.seq)]);
        }
        for (const after of [0, 119, ...Array.from({ length: 5 }, () => next(120))]) {
          expectSame(await entriesOf(stores[1], 'a', after), journal.slice(after));
          expectSame((await stores[0].page('a', after, after + 1))!.entries[0], journal[after]);
        }
      },
    );

    test('are read whole after their run was pruned and copied back under a program that goes on', async () => {
      const [[one, other], next] = [await openTwo(), numbers(7)];
      const [text, filler] = [noise(next, 2_100), noise(next, 150_000)];
      // After the filler's commit the third entry has its own words. In the same commit, it copies the first.
      const journal = [outputAt(1, text), outputAt(2, filler), outputAt(3, text)];
      for (const entry of journal) await append(one, 'a', [entry]);
      await other.commit(commitOf({ id: 'a', status: 'cancelled' }, 4));
      await other.prune(1, false);
      await append(other, 'a', journal.slice(0, 1));
      await append(other, 'a', journal.slice(1, 3));
      await append(one, 'a', [outputAt(4, text)]);
      expect(await entriesOf(other, 'a', 3)).toEqual([outputAt(4, text)]);
    });

    test('copy nothing from a commit that lost its race', async () => {
      const [[one, other], next] = [await openTwo(), numbers(4)];
      const [first, won, lost] = [noise(next, 3_000), noise(next, 3_000), noise(next, 3_000)];
      const journal = [outputAt(1, first), outputAt(2, first + won), outputAt(3, first + lost)];
      await append(one, 'a', [journal[0]!]);
      await append(other, 'a', [journal[1]!]);
      expect(await append(one, 'a', [outputAt(2, first + lost)])).toBe(false);
      await append(one, 'a', [journal[2]!]);
      expect(await entriesOf(other, 'a', 0)).toEqual(journal);
    });

    test('copy nothing from an earlier run of the same id', async () => {
      const [[one, other], next] = [await openTwo(), numbers(5)];
      const [former, present] = [noise(next, 3_000), noise(next, 3_000)];
      await append(one, 'a', [outputAt(1, former)]);
      await other.commit(commitOf({ id: 'a', status: 'cancelled' }, 2));
      await other.prune(1, false);
      await append(other, 'a', [outputAt(1, present)]);
      await one.load('a');
      await append(one, 'a', [outputAt(2, former)]);
      expect(await entriesOf(other, 'a', 1)).toEqual([outputAt(2, former)]);
    });

    test('leave a snapshot that repeats itself as it was given', async () => {
      const [store] = await openTwo();
      const snapshot = {
        seq: 1,
        state: `{}\n${JSON.stringify(Array(5).fill(noise(numbers(6), 20_000, awkward)))}`,
      };
      await store.commit({ ...commitOf({ id: 'a' }), snapshot });
      expectSame(await store.load('a'), { snapshot, entries: [], last: 1 });
    });
  });
}
