import { describe, expect, test } from 'vitest';
import type { Store } from '../../engine/store/contract/store.ts';
import { commitOf } from './commits.ts';

/** What every store must do for values. `several` gives one empty store as each of several programs has it. */
export function valueContract(several: (count: number) => Promise<Store[]>) {
  const fresh = async () => (await several(1))[0]!;
  const keysIn = async ({ values }: Store) => (await values.list('s', '', 9)).map(({ key }) => key);

  describe('values', () => {
    test('changes or removes one only from the text that was read', async () => {
      const { values } = await fresh();
      expect(await values.set('s', 'k', '0', { text: '1' })).toBe(false);
      expect(await values.set('s', 'k', undefined, { text: '1', run: 'r', expiresAt: 5 })).toBe(true);
      expect(await values.set('s', 'k', undefined, { text: '2' })).toBe(false);
      expect(await values.set('s', 'k', '0', { text: '2' })).toBe(false);
      expect(await values.get('s', 'k')).toEqual({ key: 'k', text: '1', run: 'r', expiresAt: 5 });
      const text = JSON.stringify('é😀\0\ud800');
      expect(await values.set('s', 'k', '1', { text })).toBe(true);
      expect(await values.remove('s', 'k', '1')).toBe(false);
      expect(await values.get('s', 'k')).toEqual({ key: 'k', text });
      expect(await values.remove('s', 'k', text)).toBe(true);
      expect([await values.get('s', 'k'), await values.spaces()]).toEqual([undefined, []]);
    });

    test('takes one of the changes that race', async () => {
      const stores = await several(4);
      for (const round of [0, 1]) {
        const from = (await stores[0]!.values.get('s', 'k'))?.text;
        const set = await Promise.all(
          stores.map(({ values }, at) => values.set('s', 'k', from, { text: `[${round},${at}]` })),
        );
        expect(set.filter(Boolean)).toHaveLength(1);
        expect((await stores[3]!.values.get('s', 'k'))?.text).toBe(`[${round},${set.indexOf(true)}]`);
      }
    });

    test('lists a space by key, a page at a time', async () => {
      const { values } = await fresh();
      for (const key of ['b', 'a b', 'B', 'a', '%']) await values.set('s', key, undefined, { text: '1' });
      await values.set('other', 'a', undefined, { text: '2' });
      const page = async (after: string) => (await values.list('s', after, 3)).map(({ key }) => key);
      expect([await page(''), await page('a')]).toEqual([
        ['%', 'B', 'a'],
        ['a b', 'b'],
      ]);
      expect((await values.spaces()).toSorted()).toEqual(['other', 's']);
    });

    test('deletes those that have expired, and those whose run is gone', async () => {
      const store = await fresh();
      await store.commit(commitOf({ id: 'done', status: 'ended' }));
      await store.commit(commitOf({ id: 'open' }));
      const lifetimes = {
        a: {},
        b: { expiresAt: 5 },
        c: { expiresAt: 6 },
        d: { run: 'done' },
        e: { run: 'open' },
      };
      for (const [key, lifetime] of Object.entries(lifetimes))
        await store.values.set('s', key, undefined, { text: '1', ...lifetime });
      await store.values.clearExpired(5);
      await store.values.prune();
      expect(await keysIn(store)).toEqual(['a', 'c', 'd', 'e']);
      await store.prune(9, false);
      await store.values.prune();
      expect(await keysIn(store)).toEqual(['a', 'c', 'e']);
    });

    test('creates one run for each change of a mark', async () => {
      const stores = await several(4);
      const store = stores[0]!;
      await store.values.set('s', 'k', undefined, { text: '0' });
      const marking = (id: string, from: string, to: string) => ({
        ...commitOf({ id }),
        mark: { space: 's', key: 'k', from, to },
      });
      const stored = await Promise.all(
        stores.map((each, at) => each.commit(marking(`r${at}`, '0', `[${at}]`))),
      );
      const winner = stored.indexOf(true);
      expect(await store.list({ order: 'latest', limit: 9 })).toEqual([{ id: `r${winner}`, rank: 1 }]);
      expect(await store.commit(marking(`r${winner}`, `[${winner}]`, '"lost"'))).toBe(false);
      expect((await store.values.get('s', 'k'))?.text).toBe(`[${winner}]`);
    });
  });
}
