import { describe, expect, test } from 'vitest';
import { decisionsIn, type DecisionOrder, type DecisionRow } from '../../engine/store/contract/decisions.ts';
import type { Store } from '../../engine/store/contract/store.ts';
import { commitOf } from './commits.ts';

const row = (id: string, fields: Partial<DecisionRow> = {}): DecisionRow => ({
  id,
  subject: 's',
  answerer: 'a',
  at: 1,
  body: JSON.stringify(`é😀\0\ud800 $1 ${id}`),
  ...fields,
});

async function idsIn({ decisions }: Store, order: DecisionOrder) {
  const ids: string[] = [];
  for await (const { id } of decisionsIn(decisions, order)) ids.push(id);
  return ids;
}

/** What every store must do for remembered decisions. */
export function decisionContract(fresh: () => Promise<Store>) {
  describe('decisions', () => {
    test('keeps those of a commit if, and only if, the commit goes through', async () => {
      const store = await fresh();
      expect(await store.commit({ ...commitOf({ id: 'r' }, 1, 2), decisions: [row('won')] })).toBe(true);
      expect(await store.commit({ ...commitOf({ id: 'r' }, 1, 2), decisions: [row('twin')] })).toBe(false);
      expect(await store.commit({ ...commitOf({ id: 'r' }, 2, 3), decisions: [row('late')] })).toBe(false);
      const rest = { snapshot: { seq: 3, state: '{}' }, subscriptions: { added: [], removed: [] } };
      const whole = { ...commitOf({ id: 'r' }, 3, 3), ...rest, decisions: [row('next')] };
      expect(await store.commit(whole)).toBe(true);
      expect(await idsIn(store, 'oldest')).toEqual(['won', 'next']);
      expect(await store.decisions.get('won')).toEqual({ ...row('won'), withdrawal: null, isReplaced: true });
    });

    test('finds the latest by time, and then by the order in which they came', async () => {
      const store = await fresh();
      const decisions = [
        row('z', { at: 5 }),
        row('tie', { at: 5 }),
        row('early', { at: 4 }),
        row('other', { at: 6, answerer: 'b' }),
        row('elsewhere', { at: 7, subject: 't' }),
      ];
      await store.commit({ ...commitOf({ id: 'r' }), decisions });
      expect(await store.decisions.latest('s', 'a')).toMatchObject({ id: 'tie', isReplaced: false });
      expect(await store.decisions.latest('s', undefined)).toMatchObject({ id: 'other' });
      expect(await store.decisions.latest('s', 'c')).toBeUndefined();
      expect(await idsIn(store, 'latest')).toEqual(['elsewhere', 'other', 'tie', 'z', 'early']);
    });

    test('lists each once, over pages on which all have one time', async () => {
      const store = await fresh();
      const ids = Array.from({ length: 250 }, (_, index) => `d${index}`);
      await store.commit({ ...commitOf({ id: 'r' }), decisions: ids.map((id) => row(id)) });
      expect(await idsIn(store, 'oldest')).toEqual(ids);
      expect(await idsIn(store, 'latest')).toEqual(ids.toReversed());
    });

    test('keeps the first withdrawal, whatever is added or withdrawn after it', async () => {
      const { decisions } = await fresh();
      await decisions.add({ ...row('d'), withdrawal: null });
      await decisions.add({ ...row('d'), withdrawal: '"first"' });
      await decisions.withdraw('d', '"second"');
      await decisions.add({ ...row('d'), withdrawal: '"third"' });
      await decisions.add({ ...row('d'), withdrawal: null });
      expect(await decisions.latest('s', 'a')).toEqual({
        ...row('d'),
        withdrawal: '"first"',
        isReplaced: false,
      });
    });
  });
}
