import { describe, expect, test } from 'vitest';
import type { Commit } from '../../engine/store/contract/journals.ts';
import type { StoredMessage, Subscription } from '../../engine/store/contract/messages.ts';
import type { Store } from '../../engine/store/contract/store.ts';
import { commitOf } from './commits.ts';
import { valueContract } from './value-contract.ts';

const messageOf = (fields: Partial<StoredMessage> & { id: string }): StoredMessage => ({
  key: undefined,
  topic: 'paid',
  state: 'kept',
  publishedAt: 10,
  expiresAt: 100,
  correlation: undefined,
  run: undefined,
  body: '{}',
  ...fields,
});

const subscribing = (id: string, added: Subscription[], seq = 1, removed: string[] | 'all' = []): Commit => ({
  ...commitOf({ id }, seq),
  subscriptions: { added, removed },
});

const taking = (run: string, seq: number, ...ids: string[]): Commit => ({
  ...commitOf({ id: run }, seq),
  taken: ids.map((id) => ({ id, state: 'done', body: `"taken by ${run}"` })),
});

const runsAt = async ({ messages }: Store, topic: string) =>
  (await messages.subscribers(topic, undefined, 100)).map(({ run }) => run);

const idsIn = async ({ messages }: Store) => (await messages.list(0, 100)).map(({ id }) => id);

/** What every store must do for published messages and values. `opener` makes an empty store. */
export function messageContract(opener: () => Promise<() => Promise<Store>>, isShared: boolean) {
  const fresh = async () => (await opener())();

  /** The same store, as each of several programs has it. */
  async function several(count: number): Promise<Store[]> {
    const open = await opener();
    const stores = [await open()];
    while (stores.length < count) stores.push(isShared ? await open() : stores[0]!);
    return stores;
  }

  describe('subscriptions', () => {
    test('lists the longest waiting first, a page at a time', async () => {
      const store = await fresh();
      const waits = { c: 5, a: 7, d: -3, b: 5 };
      for (const [run, since] of Object.entries(waits))
        await store.commit(subscribing(run, [{ id: '1', topic: 'paid', since }]));
      await store.commit(subscribing('e', [{ id: '1', topic: 'other', since: 0 }]));
      const page = await store.messages.subscribers('paid', undefined, 2);
      expect(page).toEqual([
        { run: 'd', since: -3 },
        { run: 'b', since: 5 },
      ]);
      expect((await store.messages.subscribers('paid', page[1], 9)).map(({ run }) => run)).toEqual([
        'c',
        'a',
      ]);
    });

    test('changes them with the commit, and only if that goes through', async () => {
      const store = await fresh();
      const at = (id: string, topic: string) => ({ id, topic, since: 1 });
      await store.commit(subscribing('a', [at('1', 'paid'), at('2', 'paid'), at('3', 'sent')]));
      await store.commit(subscribing('b', [at('1', 'paid')]));
      expect(await store.commit(subscribing('a', [at('4', 'lost')], 3, 'all'))).toBe(false);
      expect([await runsAt(store, 'paid'), await runsAt(store, 'lost')]).toEqual([['a', 'a', 'b'], []]);

      await store.commit(subscribing('a', [], 2, ['1']));
      await store.commit(commitOf({ id: 'a' }, 3));
      expect(await runsAt(store, 'paid')).toEqual(['a', 'b']);

      await store.commit(subscribing('a', [at('2', 'moved')], 4, 'all'));
      const found = await Promise.all(['paid', 'sent', 'moved'].map((topic) => runsAt(store, topic)));
      expect(found).toEqual([['b'], [], ['a']]);
    });

    test('lets one run at a time have a correlation', async () => {
      const stores = await several(4);
      const store = stores[0]!;
      const stored = await Promise.all(
        stores.map((each, index) => each.commit(commitOf({ id: `r${index}`, correlation: 'order' }))),
      );
      expect(stored.filter(Boolean)).toHaveLength(1);
      const holder = `r${stored.indexOf(true)}`;
      expect(await store.commit(commitOf({ id: holder, correlation: 'order' }, 2))).toBe(true);
      expect(await store.messages.findByCorrelation('order')).toBe(holder);

      await store.commit(commitOf({ id: holder, status: 'ended' }, 3));
      expect(await store.messages.findByCorrelation('order')).toBeUndefined();
      expect(await store.commit(commitOf({ id: 'next', correlation: 'order' }))).toBe(true);
    });
  });

  describe('published messages', () => {
    test('gives one back as it was, and the first one for an id or key that is taken', async () => {
      const { messages } = await fresh();
      const body = JSON.stringify({ text: 'a\0b \ud800 é😀 "\\' });
      const first = messageOf({ id: 'm', key: 'k', correlation: '', body, expiresAt: 253_402_300_799_999 });
      expect(await messages.add(first)).toEqual(first);
      expect(await messages.add(messageOf({ id: 'n', key: 'k' }))).toEqual(first);
      expect(await messages.add(messageOf({ id: 'm' }))).toEqual(first);
      expect([await messages.get('m'), await messages.get('n')]).toEqual([first, undefined]);
    });

    test('finds the first of each topic that is kept and has not expired', async () => {
      const { messages } = await fresh();
      await messages.add(messageOf({ id: 'expired', expiresAt: 50 }));
      await messages.add(messageOf({ id: 'signal', state: 'spreading' }));
      await messages.add(messageOf({ id: 'z', topic: 'sent' }));
      for (const id of ['y', 'x']) await messages.add(messageOf({ id }));
      const found = await messages.firstKept(['paid', 'none', 'sent'], 50);
      expect(found.map(({ id }) => id)).toEqual(['z', 'y']);
    });

    test('lets exactly one commit take a message, and writes nothing of the others', async () => {
      const stores = await several(4);
      const store = stores[0]!;
      await store.commit(commitOf({ id: 'r0' }));
      await store.commit(commitOf({ id: 'r1' }));
      const lasts = [1, 1, 0, 0];
      for (let round = 0; round < 10; round++) {
        const ids = [`m${round}`, `n${round}`];
        for (const id of ids) await store.messages.add(messageOf({ id }));
        const stored = await Promise.all(
          stores.map((each, at) =>
            each.commit(taking(`r${at}`, lasts[at]! + 1, ...(at % 2 ? ids : ids.toReversed()))),
          ),
        );
        expect(stored.filter(Boolean)).toHaveLength(1);
        const winner = stored.indexOf(true);
        lasts[winner]!++;
        for (const id of ids)
          expect(await store.messages.get(id)).toMatchObject({
            state: 'done',
            run: `r${winner}`,
            body: `"taken by r${winner}"`,
          });
      }
      for (const [at, last] of lasts.entries()) expect((await store.head(`r${at}`))?.last ?? 0).toBe(last);
    });

    test('leaves a message kept if its commit fails, and fails the commit if it is gone', async () => {
      const store = await fresh();
      await store.commit(commitOf({ id: 'a', correlation: 'order' }));
      await store.messages.add(messageOf({ id: 'm' }));
      expect(await store.commit(taking('a', 3, 'm'))).toBe(false);
      expect(await store.commit(taking('a', 2, 'm', 'unknown'))).toBe(false);
      const second = { ...taking('b', 1, 'm'), row: commitOf({ id: 'b', correlation: 'order' }).row };
      expect(await store.commit(second)).toBe(false);
      expect(await store.messages.remove('m', 'done')).toBe(false);
      expect(await store.messages.remove('m', 'kept')).toBe(true);
      expect(await store.commit(taking('a', 2, 'm'))).toBe(false);
    });

    test('says which have somewhere to go', async () => {
      const store = await fresh();
      await store.commit(subscribing('a', [{ id: '1', topic: 'awaited', since: 1 }]));
      await store.commit(commitOf({ id: 'b', correlation: 'held' }));
      const all: Parameters<typeof messageOf>[0][] = [
        { id: 'nobody' },
        { id: 'spreading', state: 'spreading', expiresAt: 1 },
        { id: 'awaited', topic: 'awaited' },
        { id: 'expired', topic: 'awaited', expiresAt: 50 },
        { id: 'done', topic: 'awaited', state: 'done' },
        { id: 'held', correlation: 'held' },
        { id: 'free', correlation: 'free' },
        { id: 'any', correlation: '' },
      ];
      for (const fields of all) await store.messages.add(messageOf(fields));
      expect(await store.messages.deliverable(50)).toEqual(['spreading', 'awaited', 'free', 'any']);
    });

    test('keeps what the first to finish a message said', async () => {
      const { messages } = await fresh();
      await messages.add(messageOf({ id: 'm', state: 'spreading' }));
      await messages.finish('m', 'kept', 'read before it began to spread');
      for (const body of ['1', '2']) await messages.finish('m', 'spreading', body);
      expect(await messages.get('m')).toMatchObject({ state: 'done', body: '1' });
    });

    test('clears what has expired, but a key only with the run that took its message', async () => {
      const store = await fresh();
      const { messages } = store;
      await store.commit(commitOf({ id: 'a' }));
      const all: Parameters<typeof messageOf>[0][] = [
        { id: 'expired', key: '1' },
        { id: 'kept', expiresAt: 101 },
        { id: 'done', state: 'done' },
        { id: 'spreading', state: 'spreading' },
        { id: 'in a run', state: 'done', key: '2', run: 'a' },
        { id: 'in a pruned run', state: 'done', key: '3', run: 'gone' },
        { id: 'recent', state: 'done', key: '4', publishedAt: 11 },
      ];
      for (const fields of all) await messages.add(messageOf(fields));
      await messages.clearExpired(100);
      expect(await idsIn(store)).toEqual(['kept', 'spreading', 'in a run', 'in a pruned run', 'recent']);
      await messages.prune(10);
      expect(await idsIn(store)).toEqual(['kept', 'in a run', 'recent']);
      const [first] = await messages.list(0, 1);
      expect((await messages.list(first!.place, 1)).map(({ id }) => id)).toEqual(['in a run']);
      expect((await messages.add(messageOf({ id: 'again', key: '1' })))?.id).toBe('again');
    });
  });

  valueContract(several);
}
