import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Parley } from 'parley-bpmn';
import { expect, test } from 'vitest';
import { launch, rounds, unlessDied } from '../durability/site.ts';
import { boundary, catching, message, signal, timer } from '../engine/drawing.ts';
import { manualClock } from '../support/clock.ts';
import { definitions, flows, nodes, parleyWith, process } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { begunBy, day, minute, roots } from './drawing.ts';
import { payloadsOf } from './publish-suite.ts';

const programFile = fileURLToPath(new URL('program.mjs', import.meta.url));

const xml = definitions(
  process(
    'P',
    nodes('startEvent', 's'),
    nodes('task', 'charge'),
    catching('pay', message('paid')),
    flows('s>charge>pay'),
  ),
  process(
    'Hears',
    nodes('startEvent', 'hs'),
    nodes('task', 'a'),
    boundary('x', 'a', signal, false),
    flows('hs>a'),
  ),
  begunBy('Stops', signal),
  begunBy('Ships', message('ordered')),
  begunBy('Bills', message('ordered')),
  begunBy('Daily', timer('Cycle', 'R/P1D')),
  roots,
);

const countOf = async (parley: Parley, id: string) =>
  (await parley.runs({ process: id, limit: 1_000 })).runs.length;

/** Races and kills, with real processes. `newStore` gives the target of an empty store. */
export function processSuite(newStore: () => string) {
  async function site() {
    const clock = manualClock();
    const options = {
      store: newStore(),
      diagrams: [join(scratch({ 'p.bpmn': xml }), 'p.bpmn')],
      schedules: true,
    };
    const parley = await parleyWith({ ...options, clock });
    const program = () => launch([], { ...options, at: clock.now() }, programFile);
    const order = async (id: string) => (await parley.start('P', { input: { order: id } })).id;

    /** Has a program die after its first write, another after its second, and so on until one lives. Counts the dead. */
    async function killing(
      round: (n: number, call: (...call: [string, ...unknown[]]) => Promise<void>) => Promise<void>,
    ) {
      for (let n = 1; ; n++) {
        let hasDied = false;
        await round(n, async (...call) => {
          const victim = program();
          await victim.call('dieAfter', n);
          await victim.call(...call).catch((error: unknown) => {
            unlessDied(error);
            hasDied = true;
          });
          await victim.kill();
        });
        if (!hasDied) return n - 1;
      }
    }
    return { clock, parley, program, order, killing };
  }

  test('a publisher that dies after any write loses no message, and a repeat doubles none', async () => {
    const { parley, order, killing } = await site();
    const kills = await killing(async (n, call) => {
      const ids = [await order(`o${n}`), await order(`o${n}`)];
      for (const id of ids) await parley.complete(id, 'charge', {});
      const paid = { message: 'paid', correlationKey: `o${n}`, payload: { n }, key: `k${n}` };
      await call('publish', paid);
      for (const recover of [() => parley.tick(), () => parley.publish(paid)]) {
        await recover();
        expect((await Promise.all(ids.map((id) => payloadsOf(parley, id)))).flat()).toEqual([{ n }]);
      }
    });
    expect(kills).toBe(2);
  });

  test('a program that dies as its catch opens leaves the kept message for exactly one', async () => {
    const { parley, order, killing } = await site();
    const kills = await killing(async (n, call) => {
      const ids = [await order(`o${n}`), await order(`o${n}`)];
      await parley.publish({ message: 'paid', correlationKey: `o${n}`, payload: { n }, keep: 'PT1H' });
      await call('complete', ids[0], 'charge', {});
      await parley.tick();
      await parley.complete(ids[1]!, 'charge', {});
      expect(await Promise.all(ids.map((id) => payloadsOf(parley, id)))).toEqual([[{ n }], []]);
    });
    expect(kills).toBe(2);
  });

  test('a signal whose publisher dies still reaches each run once, and starts its process once', async () => {
    const { clock, parley, killing } = await site();
    const ids = [(await parley.start('Hears')).id, (await parley.start('Hears')).id];
    const kills = await killing(async (n, call) => {
      await call('publish', { signal: 'Stop', payload: { n } });
      clock.advance(2 * minute);
      await parley.tick();
      const all = Array.from({ length: n }, (_, index) => ({ n: index + 1 }));
      expect(await Promise.all(ids.map((id) => payloadsOf(parley, id)))).toEqual([all, all]);
      expect(await countOf(parley, 'Stops')).toBe(n);
    });
    expect(kills).toBe(5);
  });

  test('a message that starts two processes starts each once, wherever its publisher dies', async () => {
    const { clock, parley, killing } = await site();
    const kills = await killing(async (n, call) => {
      await call('publish', { message: 'ordered', keep: 'PT1H' });
      clock.advance(2 * minute);
      await parley.tick();
      expect([await countOf(parley, 'Ships'), await countOf(parley, 'Bills')]).toEqual([n, n]);
    });
    expect(kills).toBe(4);
  });

  test('publishers, opening catches and workers race, and each message has one catch', async () => {
    const { parley, program, order } = await site();
    const racers = [program(), program(), program(), program()] as const;
    for (const worker of racers.slice(0, 2)) worker.begin('work');
    for (let round = 0; round < rounds(12); round++) {
      const ids = [await order(`o${round}`), await order(`o${round}`), await order(`o${round}`)];
      const paid = (n: number) => ({
        message: 'paid',
        correlationKey: `o${round}`,
        payload: { n },
        keep: 'PT1H',
        key: `${round} ${n}`,
      });
      const calls: [string, ...unknown[]][] = [
        ...ids.map((id): [string, ...unknown[]] => ['complete', id, 'charge', {}]),
        ...[1, 2, 1].map((n): [string, ...unknown[]] => ['publish', paid(n)]),
      ];
      await Promise.all(calls.map((call, at) => racers[(at + round) % racers.length]!.call(...call)));
      const got = await Promise.all(ids.map((id) => payloadsOf(parley, id)));
      expect(got.map((each) => JSON.stringify(each)).sort()).toEqual(['[]', '[{"n":1}]', '[{"n":2}]']);
    }
  });

  test('programs race to start a run for a correlation key, and for a time', async () => {
    const { parley, program } = await site();
    const racers = [program(), program(), program()];
    for (let round = 1; round <= rounds(8); round++) {
      await Promise.all(racers.map((racer) => racer.call('advance', day)));
      const ordered = { message: 'ordered', correlationKey: round };
      await Promise.allSettled(
        racers.flatMap((racer) => [racer.call('publish', ordered), racer.call('tick')]),
      );
      const counts = await Promise.all(['Ships', 'Bills', 'Daily'].map((id) => countOf(parley, id)));
      expect(counts).toEqual([round, round, round]);
    }
  });
}
