import { isDeepStrictEqual } from 'node:util';
import { describe, expect, test } from 'vitest';
import type { Entry } from '../../engine/api/entry.ts';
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

/** What a store that keeps large entries as copies of each other must not get wrong. Both stores are on one place. */
export function sharingContract(openTwo: () => Promise<[Store, Store]>) {
  describe('large entries that have much in common', () => {
    test.for([1, 2, 3])(
      'are read back whole from any entry on, whoever wrote them (seed %i)',
      async (seed) => {
        const [stores, next] = [await openTwo(), numbers(seed)];
        const texts = ['', '', 'x'.repeat(3_000)];
        const journal: Entry[] = [];
        while (journal.length < 120) {
          const entries = Array.from({ length: 1 + next(4) }, (_, index) => {
            const [which, other] = [next(3), texts[next(3)]!];
            const text = texts[which]!;
            const cut = next(text.length + 1);
            const added = [
              noise(next, next(1_500), awkward),
              other.slice(next(other.length)),
              'ab'.repeat(next(900)),
            ];
            texts[which] = (text.slice(0, cut) + added[next(3)] + text.slice(cut + next(300))).slice(-20_000);
            return outputAt(
              journal.length + index + 1,
              [texts[which], { twice: [other, other] }, 1][next(3)]!,
            );
          });
          expect(await append(stores[next(4) === 0 ? 1 : 0], 'a', entries)).toBe(true);
          journal.push(...entries);
        }
        for (const after of [0, 119, ...Array.from({ length: 8 }, () => next(120))])
          expect(isDeepStrictEqual(await entriesOf(stores[1], 'a', after), journal.slice(after))).toBe(true);
      },
    );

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
      expect(isDeepStrictEqual(await store.load('a'), { snapshot, entries: [], last: 1 })).toBe(true);
    });
  });
}
