import { expect, test } from 'vitest';
import { BoundedMap } from '../../engine/values/collections.ts';

test('a full cache gives up its oldest key for a new one, and none for a key that it has', () => {
  const cache = new BoundedMap<string, number>(2).set('a', 1).set('b', 2).set('b', 3);
  expect(Object.fromEntries(cache)).toEqual({ a: 1, b: 3 });
  expect(Object.fromEntries(cache.set('c', 4))).toEqual({ b: 3, c: 4 });
});
