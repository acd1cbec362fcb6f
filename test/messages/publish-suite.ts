import type { Parley, ParleyOptions } from 'parley-bpmn';
import { describe, expect, test, vi } from 'vitest';
import { boundary, catching, event, message, signal, timer } from '../engine/drawing.ts';
import { manualClock } from '../support/clock.ts';
import { definitions, flows, nodes, parleyOn, process } from '../support/diagram.ts';
import { engineWith } from '../support/engine.ts';
import { gate } from '../support/gate.ts';
import { scratch } from '../support/scratch.ts';
import {
  begunBy,
  charging,
  day,
  elementsAt,
  forEach,
  hour,
  keysAt,
  P,
  payment,
  receive,
  roots,
} from './drawing.ts';

const paid = (correlationKey: string, more = {}) => ({ message: 'paid', correlationKey, ...more });
const order = async (parley: Parley, id: string) => (await parley.start('P', { input: { order: id } })).id;
const statuses = (parley: Parley, ids: string[]) =>
  Promise.all(ids.map(async (id) => (await parley.get(id)).status));
const nothingWaits = { code: 'NOTHING_WAITS' };

/** The payloads that a run has been given, in order. */
export async function payloadsOf(parley: Parley, run: string) {
  const journal = await parley.journal(run);
  return journal.flatMap((entry) =>
    entry.type === 'resolved' && entry.resolver === 'outside' ? (entry.output ?? []) : [],
  );
}

/** It takes any number of notes while its task is open. */
export const noting = P(
  nodes('task', 'charge a'),
  boundary('noted', 'a', message('note'), false),
  flows('s>charge>a'),
);

/** `newStore` gives the target of an empty store, or none for memory. */
export function publishSuite(newStore: () => string | undefined) {
  const open = (xml: string, options: ParleyOptions = {}) => parleyOn(xml, { store: newStore(), ...options });

  describe('publish', () => {
    test('reaches the run that has waited longest for the name and the key, and no other', async () => {
      const clock = manualClock();
      const parley = await open(payment, { clock });
      const ids: string[] = [];
      for (const id of ['a', 'b', 'b', 'b\0\ud800']) {
        ids.push(await order(parley, id));
        clock.advance(1);
      }
      expect(await parley.publish({ message: 'Paid', correlationKey: 'b' })).toEqual({
        reached: [ids[1]],
        started: [],
      });
      await parley.publish(paid('b\0\ud800', { payload: { text: 'a\0b' } }));
      for (const wrong of [paid('c'), { message: 'paid' }, { message: 'note', correlationKey: 'a' }])
        await expect(parley.publish(wrong)).rejects.toMatchObject(nothingWaits);
      await parley.cancel(ids[0]!);
      await expect(parley.publish(paid('a'))).rejects.toMatchObject(nothingWaits);
      expect(await statuses(parley, ids)).toEqual(['cancelled', 'ended', 'waiting', 'ended']);
      // What was refused is not delivered later.
      expect(await statuses(parley, [await order(parley, 'c')])).toEqual(['waiting']);
    });

    test('reaches a catch that has no key only without one', async () => {
      const parley = await open(P(catching('c', message('plain')), flows('s>c')));
      const { id } = await parley.start('P');
      await expect(parley.publish({ message: 'plain', correlationKey: 'a' })).rejects.toMatchObject(
        nothingWaits,
      );
      expect((await parley.publish({ message: 'plain' })).reached).toEqual([id]);
    });

    test('waits for the steps that follow, but not for a handler that was at work, which may be its caller', async () => {
      const xml = P(
        nodes('parallelGateway', 'fork'),
        nodes('task', 'tell ship'),
        receive('pay', 'paid'),
        flows('s>fork>pay>ship', 'fork>tell'),
      );
      const tell = async ({ data }: { data: { order?: unknown } }) => {
        if (data.order === 'a') await parley.publish(paid('a'));
      };
      const ship = () => new Promise<void>((resolve) => setTimeout(resolve, 10));
      const parley: Parley = await open(xml, { handlers: { P: { tell, ship } } });
      const ids = [await order(parley, 'a'), await order(parley, 'b')];
      await parley.publish(paid('b'));
      expect(await statuses(parley, ids)).toEqual(['ended', 'ended']);
    });

    test('keeps early messages in order, each for one catch, until they expire', async () => {
      const clock = manualClock();
      const parley = await open(noting, { clock });
      const note = (n: number, keep: string) =>
        parley.publish({ message: 'note', correlationKey: 'a', payload: { n }, keep });
      expect(await note(0, 'PT1H')).toEqual({
        reached: [],
        started: [],
        keptUntil: '2030-01-01T01:00:00.000Z',
      });
      for (const n of [1, 2, 3]) await note(n, 'P1D');
      const ids = [await order(parley, 'a'), await order(parley, 'a')];
      clock.advance(hour);
      for (const id of ids) await parley.complete(id, 'charge', {});
      expect([await payloadsOf(parley, ids[0]!), await payloadsOf(parley, ids[1]!)]).toEqual([
        [{ n: 1 }, { n: 2 }, { n: 3 }],
        [],
      ]);
    });

    test('gives kept messages to the instances that have their keys', async () => {
      const parley = await open(P(receive('pay', 'paid', forEach('order', 'orders')), flows('s>pay')));
      for (const key of ['c', 'a', 'a']) await parley.publish(paid(key, { keep: 'PT1H' }));
      expect(keysAt(await parley.start('P', { input: { orders: ['a', 'b', 'c', 'a', 'a'] } }))).toEqual([
        'b',
        'a',
      ]);
    });

    test('has tick deliver a kept message to the catch that a timer opens, and do the steps after it', async () => {
      const clock = manualClock();
      const steps = [catching('t', timer('Duration', 'PT1H')), receive('pay', 'paid'), nodes('task', 'ship')];
      const parley = await open(P(...steps, flows('s>t>pay>ship')), {
        clock,
        handlers: { P: { ship: () => ({}) } },
      });
      await order(parley, 'a');
      await parley.publish(paid('a', { keep: 'P1D' }));
      clock.advance(hour);
      expect(await parley.tick()).toMatchObject([{ status: 'ended' }]);
    });

    test('delivers each of many at once exactly once', async () => {
      const parley = await open(payment);
      const ids = await Promise.all(Array.from({ length: 12 }, () => order(parley, 'a')));
      const outcomes = await Promise.allSettled(
        Array.from({ length: 15 }, (_, n) => parley.publish(paid('a', { payload: { n } }))),
      );
      const reached = outcomes.flatMap((outcome, n) =>
        outcome.status === 'fulfilled' ? [[outcome.value.reached[0]!, n] as const] : [],
      );
      expect(reached.map(([id]) => id).sort()).toEqual(ids.sort());
      for (const [id, n] of reached) expect(await payloadsOf(parley, id)).toEqual([{ n }]);
    });

    test('does the same once for a key, and refuses anything else under it', async () => {
      const parley = await open(payment);
      const call = paid('a', { key: 'k', payload: { x: 1, y: 2 } });
      await expect(parley.publish(call)).rejects.toMatchObject(nothingWaits);
      const ids = [await order(parley, 'a'), await order(parley, 'a')];
      const outcomes = await Promise.all(
        [call, call, { ...call, payload: { y: 2, x: 1 } }].map((each) => parley.publish(each)),
      );
      expect(outcomes).toEqual(Array(3).fill(outcomes[0]));
      expect((await statuses(parley, ids)).sort()).toEqual(['ended', 'waiting']);
      for (const other of [{ payload: {} }, { correlationKey: 'b' }, { message: 'note' }])
        await expect(parley.publish({ ...call, ...other })).rejects.toMatchObject({ code: 'KEY_REUSED' });
    });

    test('remembers a key until the run that got its message is pruned', async () => {
      const clock = manualClock();
      const parley = await open(P(receive('pay', 'paid'), nodes('task', 'ship'), flows('s>pay>ship')), {
        clock,
      });
      const call = paid('a', { key: 'k', keep: 'PT1H' });
      for (const _ of [1, 2]) await parley.publish(call);
      const [first, second] = [await order(parley, 'a'), await order(parley, 'a')];
      clock.advance(400 * day);
      await parley.tick();
      await parley.prune({ olderThan: 'P1D' });
      expect((await parley.publish(call)).reached).toEqual([first]);
      await parley.complete(first, 'ship', {});
      expect(await parley.prune({ olderThan: 'PT0S' })).toBe(1);
      expect((await parley.publish(call)).reached).toEqual([second]);
    });

    test('clears away what has expired, or was delivered without a key', async () => {
      const clock = manualClock();
      const { parley, services } = await engineWith({
        diagrams: [scratch({ 'p.bpmn': payment })],
        store: newStore(),
        clock,
      });
      await order(parley, 'a');
      for (const call of [paid('a'), paid('b', { keep: 'PT1H', key: 'k' }), paid('c', { keep: 'P1D' })])
        await parley.publish(call);
      clock.advance(2 * hour);
      await parley.tick();
      expect(await services.store.messages.list(0, 9)).toHaveLength(1);
    });

    test('journals a payload that its catch refuses, and lets the key be used for a better one', async () => {
      const parley = await open(payment, { schemas: { P: { outputs: { pay: { required: ['cents'] } } } } });
      await parley.publish(paid('a', { keep: 'PT1H', payload: { early: true } }));
      const id = await order(parley, 'a');
      await expect(parley.publish(paid('a', { key: 'k' }))).rejects.toMatchObject({
        code: 'INVALID_OUTPUT',
        details: { run: id },
      });
      const refused = (await parley.journal(id)).filter((entry) => entry.type === 'refused');
      expect(refused.map(({ sent }) => sent.payload)).toEqual([{ early: true }, undefined]);
      expect((await parley.publish(paid('a', { key: 'k', payload: { cents: 1 } }))).reached).toEqual([id]);
    });

    test('does not reach a catch that a timer has closed', async () => {
      const clock = manualClock();
      const late = timer('Duration', 'PT1H');
      const parley = await open(P(receive('pay', 'paid'), boundary('late', 'pay', late), flows('s>pay')), {
        clock,
      });
      await order(parley, 'a');
      clock.advance(hour);
      const id = await order(parley, 'a');
      expect((await parley.publish(paid('a'))).reached).toEqual([id]);
    });
  });

  describe('a start event', () => {
    const shops = definitions(
      begunBy('P', message('ordered')),
      begunBy('Q', message('ordered')),
      begunBy('R', signal),
      roots,
    );

    test('begins each process that has the message, once for a key', async () => {
      const parley = await open(shops);
      const by = { kind: 'agent', id: 'shop' } as const;
      const call = { message: 'ordered', payload: { order: 'a' }, key: 'k', by };
      const [first, second] = await Promise.all([parley.publish(call), parley.publish(call)]);
      expect(second).toEqual(first);
      const headers = await Promise.all(first.started.map(async (id) => (await parley.journal(id))[0]));
      expect(headers).toMatchObject(['P', 'Q'].map((id) => ({ process: id, input: { order: 'a' }, by })));
      await parley.publish({ message: 'ordered' });
      expect((await parley.runs()).runs).toHaveLength(4);
    });

    test.each([undefined, 'a'])(
      'names every run to a repeated call that finds the first under way, with the correlation key %s',
      async (correlationKey) => {
        const { parley, services } = await engineWith({
          diagrams: [scratch({ 'p.bpmn': shops })],
          store: newStore(),
        });
        const call = { message: 'ordered', key: 'k', correlationKey };
        const { store } = services;
        const { messages } = store;
        const [looking, bothBegun] = [gate(), gate()];
        let repeated: Promise<unknown> | undefined;
        // The repeated call reads the message while it is kept, and goes on when both runs have begun.
        vi.spyOn(messages, 'add').mockImplementationOnce(async (message) => {
          const stored = await messages.add(message);
          repeated = parley.publish(call);
          await looking.opened;
          return stored;
        });
        vi.spyOn(store, 'findByKey').mockImplementationOnce(async (...values) => {
          looking.open();
          await bothBegun.opened;
          return store.findByKey(...values);
        });
        vi.spyOn(messages, 'finish').mockImplementationOnce(async (...values) => {
          bothBegun.open();
          await repeated;
          return messages.finish(...values);
        });
        const first = await parley.publish(call);
        expect(await repeated).toEqual(first);
        const runs = await Promise.all(first.started.map((id) => parley.get(id)));
        expect(runs.map((run) => run.process)).toEqual(['P', 'Q']);
        expect((await parley.runs()).runs).toHaveLength(2);
      },
    );

    test('begins none if one of them refuses the payload', async () => {
      const parley = await open(shops, {
        schemas: { Q: { input: { required: ['order'] } }, R: { input: { required: ['why'] } } },
      });
      for (const call of [{ message: 'ordered', keep: 'PT1H' }, { signal: 'Stop' }])
        await expect(parley.publish(call)).rejects.toMatchObject({ code: 'INVALID_INPUT' });
      await parley.tick();
      expect((await parley.runs()).runs).toEqual([]);
    });

    test('begins one run at a time for a correlation key, whose catches get the other messages', async () => {
      const body = [
        event('startEvent', 's', message('note')),
        nodes('task', 'a'),
        catching('more', message('note')),
        flows('s>a>more'),
      ];
      const parley = await open(definitions(process('P', ...body), roots));
      const note = (n: number, more = {}) =>
        parley.publish({ message: 'note', correlationKey: 'a', payload: { order: 'a', n }, ...more });
      const [id] = (await note(1)).started as [string];
      await expect(note(0)).rejects.toThrow(`while ${id}, which began with that key, is unfinished`);
      for (const n of [2, 3]) expect(await note(n, { keep: 'PT1H' })).toMatchObject({ started: [] });
      expect(await parley.tick()).toEqual([]);
      expect(await parley.complete(id, 'a', {})).toMatchObject({ status: 'ended', output: { n: 2 } });
      const [next, ...others] = await parley.tick();
      expect([(await parley.journal(next!.id))[0], others]).toMatchObject([
        { input: { n: 3 }, correlationKey: 'a' },
        [],
      ]);
    });
  });

  describe('a signal', () => {
    test('reaches every catch once, and starts each process that begins with it', async () => {
      const listening = process(
        'P',
        nodes('startEvent', 's'),
        nodes('task', 'a'),
        boundary('x', 'a', signal, false),
        boundary('y', 'a', signal, false),
        flows('s>a'),
      );
      const starting = process(
        'Q',
        event('startEvent', 'qs', signal),
        catching('again', signal),
        flows('qs>again'),
      );
      const parley = await open(definitions(listening, starting, roots));
      const ids = await Promise.all(Array.from({ length: 12 }, async () => (await parley.start('P')).id));
      const call = { signal: 'stop', payload: { n: 1 }, key: 'k' };
      const published = await parley.publish(call);
      expect(await parley.publish(call)).toEqual(published);
      expect(published.reached.toSorted()).toEqual(ids.toSorted());
      for (const id of ids) expect(await payloadsOf(parley, id)).toEqual([{ n: 1 }, { n: 1 }]);
      expect(elementsAt(await parley.get(published.started[0]!))).toEqual(['again']);
    });

    test('may reach nobody, and takes no key and is not kept', async () => {
      const parley = await open(charging);
      expect(await parley.publish({ signal: 'Stop' })).toEqual({ reached: [], started: [] });
      const wrong = [
        { signal: 'Stop', keep: 'PT1H' },
        { signal: 'Stop', correlationKey: 'a' },
        {},
        paid('a', { keep: '1h' }),
        paid('a', { ttl: 1 }),
      ];
      for (const call of wrong)
        await expect(parley.publish(call)).rejects.toMatchObject({ code: 'INVALID_OPTION' });
    });
  });
}
