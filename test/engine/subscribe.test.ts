import { expect, onTestFinished, test, vi } from 'vitest';
import { flows, nodes, parleyOn } from '../support/diagram.ts';
import { P } from './drawing.ts';

/** A waiting run. A subscription shows that it has stopped by the timer that it no longer has. */
async function waiting() {
  const parley = await parleyOn(P(nodes('task', 'a'), flows('s>a')));
  const { id } = await parley.start('P');
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  const heard: number[] = [];
  const subscribe = async (after: number) => {
    parley.subscribe(id, ({ seq }) => heard.push(seq), { after });
    await vi.advanceTimersByTimeAsync(1000);
  };
  return { parley, id, heard, subscribe };
}

test.for([0, 3, 4, 5, 24, 25, 2 ** 31 - 1])(
  'a subscription after entry %d of a finished run stops',
  async (after) => {
    const { parley, id, heard, subscribe } = await waiting();
    await parley.complete(id, 'a');
    for (let count = 0; count < 20; count++)
      await expect(parley.send(id, { message: 'm' })).rejects.toThrow();
    const journal = await parley.journal(id);
    expect([journal[3]!.type, journal.length]).toEqual(['finished', 24]);
    await subscribe(after);
    expect(vi.getTimerCount()).toBe(0);
    expect(heard).toEqual(journal.slice(after).map(({ seq }) => seq));
  },
);

test.for([
  [2, [3, 4]],
  [3, [4]],
  [100, []],
] as const)('one after entry %d of a waiting run lasts until that finishes', async ([after, expected]) => {
  const { parley, id, heard, subscribe } = await waiting();
  await subscribe(after);
  expect(vi.getTimerCount()).toBe(1);
  await parley.complete(id, 'a');
  await vi.advanceTimersByTimeAsync(1000);
  expect([vi.getTimerCount(), heard]).toEqual([0, expected]);
});
