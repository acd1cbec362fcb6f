import { join } from 'node:path';
import { expect, test } from 'vitest';
import { manualClock } from '../support/clock.ts';
import { engineWith } from '../support/engine.ts';
import { scratch } from '../support/scratch.ts';

const input = { askedOf: { kind: 'person' }, question: 'Ship it?' };

test('no update of a value is lost, whichever program makes it', async () => {
  const store = join(scratch(), 'a.db');
  const spaces = [await engineWith({ store }), await engineWith({ store })].map((each) =>
    each.space<number>('n'),
  );
  await Promise.all(
    Array.from({ length: 10 }, (_, at) => spaces[at % 2]!.update('k', (count = 0) => count + 1)),
  );
  expect(await spaces[0]!.get('k')).toBe(10);
  await spaces[1]!.update('k', () => undefined);
  expect(await spaces[0]!.get('k')).toBeUndefined();
  await expect(spaces[0]!.get('é')).rejects.toThrow('printable ASCII');
});

test('a value is absent from its expiry on, and is copied and pruned with its run', async () => {
  const [clock, to] = [manualClock(), join(scratch(), 'b.db')];
  const engine = await engineWith({ clock });
  const keysIn = async (each: typeof engine) => {
    const keys = [];
    for await (const [key] of each.space('s').entries()) keys.push(key);
    return keys;
  };
  const [one, other] = [
    await engine.parley.start('Process_HumanAgentDiscussion', { input }),
    await engine.parley.start('Process_HumanAgentDiscussion', { input }),
  ];
  await engine.space('s').update('brief', () => 1, { expiresAt: clock.now() + 5 });
  await engine.space('s').update('one', () => 1, { run: one.id });
  await engine.space('s').update('other', () => 1, { run: other.id });
  const copy = await engineWith({ clock, store: to });
  await engine.copyRuns({ to, runs: [one.id] });
  expect(await keysIn(copy)).toEqual(['one']);
  await engine.copyRuns({ to });
  expect(await keysIn(copy)).toEqual(['brief', 'one', 'other']);
  clock.advance(5);
  expect(await keysIn(copy)).toEqual(['one', 'other']);
  await copy.parley.cancel(one.id);
  await copy.parley.prune({ olderThan: 'PT0S' });
  expect(await keysIn(copy)).toEqual(['other']);
});
