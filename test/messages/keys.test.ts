import { join } from 'node:path';
import type { Parley } from 'parley-bpmn';
import { explore, replay, saveRecording } from 'parley-bpmn/testing';
import { describe, expect, test } from 'vitest';
import { boundary, catching, event, message, throwing, timer } from '../engine/drawing.ts';
import { manualClock } from '../support/clock.ts';
import { definitions, flows, nodes, parleyOn, process } from '../support/diagram.ts';
import { startInFirstFormat } from '../support/first-format.ts';
import { scratch } from '../support/scratch.ts';
import {
  begunBy,
  charging,
  elementsAt,
  forEach,
  hour,
  keyed,
  keysAt,
  P,
  payment,
  receive,
  roots,
  zeebe,
} from './drawing.ts';

const parcels = P(receive('pay', 'paid', forEach('order', 'orders')), flows('s>pay'));
const orders = { input: { orders: ['a', 'b', 'c'] } };
const onNote = (interrupts: boolean) =>
  `<subProcess id="sub" triggeredByEvent="true">${event('startEvent', 'noted', message('note'), `isInterrupting="${interrupts}"`)}${nodes('task', 'read')}${flows('noted>read')}</subProcess>`;
const typesIn = async (parley: Parley, run: string) => (await parley.journal(run)).map(({ type }) => type);

async function replays(
  parley: Parley,
  run: string,
  xml: string,
  { live = false, redact = [] as string[] } = {},
) {
  const folder = scratch({ 'test.bpmn': xml });
  const file = join(folder, 'run.jsonl');
  await saveRecording(file, await parley.journal(run), { redact });
  return (await replay(file, { diagrams: [folder], live })).ok;
}

describe('a correlation key', () => {
  const catches = {
    'receive task': payment,
    'catch event': P(catching('pay', message('paid')), flows('s>pay')),
    'boundary event': P(nodes('task', 'a'), boundary('pay', 'a', message('paid')), flows('s>a')),
    'event sub-process': P(
      nodes('task', 'a'),
      flows('s>a'),
      `<subProcess id="sub" triggeredByEvent="true">${event('startEvent', 'pay', message('paid'))}</subProcess>`,
    ),
    'catch event with several triggers': P(
      catching('pay', message('paid') + timer('Duration', 'PT1H')),
      flows('s>pay'),
    ),
    'event-based gateway': P(
      nodes('eventBasedGateway', 'race'),
      catching('pay', message('paid')),
      catching('late', timer('Duration', 'PT1H')),
      flows('s>race>pay', 'race>late'),
    ),
  };
  test.each(Object.entries(catches))('holds at a %s', async (_, xml) => {
    const parley = await parleyOn(xml);
    const { id, open } = await parley.start('P', { input: { order: 'a' } });
    expect(open.find(({ kind }) => kind === 'message')).toMatchObject({
      element: 'pay',
      message: 'paid',
      correlationKey: 'a',
    });
    await expect(parley.send(id, { message: 'paid', correlationKey: 'b' })).rejects.toMatchObject({
      code: 'NOTHING_WAITS',
      message: expect.stringContaining('It waits for the key "a".'),
    });
    expect(await parley.publish({ message: 'paid', correlationKey: 'a' })).toEqual({
      reached: [id],
      started: [],
    });
    expect((await parley.get(id)).status).toBe('ended');
  });

  test('is the same as a number and as text, and is otherwise compared exactly', async () => {
    const parley = await parleyOn(payment);
    const pay = async (order: string | number, correlationKey: string | number) =>
      parley
        .send((await parley.start('P', { input: { order } })).id, { message: 'paid', correlationKey })
        .then(
          ({ status }) => status,
          ({ code }) => code,
        );
    expect([await pay(7, '7'), await pay('7', 7), await pay(0, 0), await pay('', '')]).toEqual(
      Array(4).fill('ended'),
    );
    expect([await pay('07', 7), await pay('a', 'A'), await pay('a', 'a ')]).toEqual(
      Array(3).fill('NOTHING_WAITS'),
    );
    for (const wrong of [2 ** 53, NaN, null, true, 'x'.repeat(32_769)])
      expect(await pay('a', wrong as never)).toBe('INVALID_OPTION');
  });

  test.each([[{}], [{ order: null }], [{ order: true }], [{ order: ['a'] }], [{ order: 2 ** 60 }]])(
    'is an incident on %j, until somebody gives it',
    async (input) => {
      const parley = await parleyOn(payment);
      const { id, status, error, open } = await parley.start('P', { input });
      expect([status, error?.code, open]).toEqual(['incident', 'EXPRESSION_FAILED', []]);
      expect(error!.message).toMatch(/pay.*its correlation key: .*order/);
      await expect(parley.complete(id, 'pay~subscribe:1', {})).rejects.toMatchObject({
        code: 'INVALID_OUTPUT',
      });
      expect(keysAt(await parley.complete(id, 'pay~subscribe:1', { output: { correlationKey: 5 } }))).toEqual(
        ['5'],
      );
    },
  );

  test('is computed again once the data is mended', async () => {
    const parley = await parleyOn(payment);
    const { id } = await parley.start('P');
    await parley.update(id, { data: { order: 'a' } });
    expect(keysAt(await parley.retry(id))).toEqual(['a']);
  });

  test('that fails at a boundary event holds its activity, until somebody says that it did not happen', async () => {
    const parley = await parleyOn(catches['boundary event']);
    const { id } = await parley.start('P');
    expect((await parley.complete(id, 'a', {})).status).toBe('incident');
    expect((await parley.complete(id, 'pay~subscribe:1', { choice: 'no' })).status).toBe('ended');
    expect(await replays(parley, id, catches['boundary event'])).toBe(true);
  });

  test('stays what it was when the catch opened', async () => {
    const parley = await parleyOn(P(nodes('task', 'a'), flows('s>a'), onNote(false)));
    const { id } = await parley.start('P', { input: { order: 'a' } });
    expect(keysAt(await parley.send(id, { message: 'note', payload: { order: 'b' } }))).toEqual(['a']);
  });

  test('sees the input mappings of a receive task, and at a boundary event those of no activity', async () => {
    const mapped = zeebe('ioMapping', '', '<zeebe:input source="=other" target="order"/>');
    const parley = await parleyOn(
      P(receive('pay', 'paid', mapped), boundary('noted', 'pay', message('note')), flows('s>pay')),
    );
    const { open } = await parley.start('P', { input: { order: 'outer', other: 'local' } });
    const keys = Object.fromEntries(open.map(({ element, correlationKey }) => [element, correlationKey]));
    expect(keys).toEqual({ pay: 'local', noted: 'outer' });
  });

  test('can be fixed text, and a name can be FEEL', async () => {
    const body = process('P', nodes('startEvent', 's'), receive('pay', 'm'), flows('s>pay'));
    const parley = await parleyOn(definitions(body, keyed('m', 'shop', '="paid by " + way')));
    const { id, open } = await parley.start('P', { input: { way: 'card' } });
    expect(open).toMatchObject([{ message: 'paid by card', correlationKey: 'shop' }]);
    expect((await parley.publish({ message: 'paid by card', correlationKey: 'shop' })).reached).toEqual([id]);
  });

  test('is not read for a run of the first format, which publish passes over until it is migrated', async () => {
    const xml = P(nodes('task', 'charge'), receive('pay', 'paid'), flows('s>charge>pay'));
    const parley = await parleyOn(xml);
    const waiting = async () => {
      const { id } = await startInFirstFormat(parley, 'charge');
      return parley.complete(id, 'charge', { output: { order: 'a' } });
    };
    const { id, open } = await waiting();
    expect(open.map(({ id, correlationKey }) => [id, correlationKey])).toEqual([['pay:1', undefined]]);
    for (const correlationKey of ['a', undefined])
      await expect(parley.publish({ message: 'paid', correlationKey })).rejects.toMatchObject({
        code: 'NOTHING_WAITS',
      });
    await expect(parley.send(id, { message: 'paid', correlationKey: 'a' })).rejects.toThrow('without a key');

    const other = await parley.send((await waiting()).id, { message: 'paid' });
    expect([other.status, await replays(parley, other.id, xml)]).toEqual(['ended', true]);

    expect(await parley.migrate({ runs: [id] })).toMatchObject([{ outcome: 'migrated' }]);
    expect((await parley.publish({ message: 'paid', correlationKey: 'a' })).reached).toEqual([id]);
  });
});

test('a run that is migrated by position waits at the key that its diagram has now', async () => {
  const store = join(scratch(), 'runs.db');
  const { id } = await (await parleyOn(payment, { store })).start('P', { input: { order: 'a', other: 'b' } });
  const edited = await parleyOn(payment.replace("'=order'", "'=other'"), { store });
  await edited.migrate({ byPosition: true, transform: (data) => ({ ...data, other: 'c' }) });
  await edited.tick();
  await expect(edited.publish({ message: 'paid', correlationKey: 'a' })).rejects.toMatchObject({
    code: 'NOTHING_WAITS',
  });
  expect((await edited.publish({ message: 'paid', correlationKey: 'c' })).reached).toEqual([id]);
});

test("a run whose data is transformed as it is migrated waits under its message's new name", async () => {
  const store = join(scratch(), 'runs.db');
  const { id } = await (await parleyOn(payment, { store })).start('P', { input: { order: 'a' } });
  const edited = await parleyOn(payment.replace("name='paid'", "name='settled'"), { store });
  await edited.migrate({ transform: (data) => ({ ...data, more: 1 }) });
  expect((await edited.publish({ message: 'settled', correlationKey: 'a' })).reached).toEqual([id]);
});

describe('send', () => {
  test('finds the instance with its key, and guesses none', async () => {
    const parley = await parleyOn(parcels);
    const { id } = await parley.start('P', orders);
    expect(keysAt(await parley.send(id, { message: 'paid', correlationKey: 'c' }))).toEqual(['a', 'b']);
    await expect(parley.send(id, { message: 'paid', keep: 'PT1H' })).rejects.toMatchObject({
      code: 'UNKNOWN_REQUEST',
      message: expect.stringContaining('"a" or "b"'),
    });
    expect((await typesIn(parley, id)).at(-1)).toBe('refused');
    await parley.send(id, { message: 'paid', correlationKey: 'a' });
    expect((await parley.send(id, { message: 'paid' })).status).toBe('ended');
  });

  test('does not take a message for another catch as a repeat', async () => {
    const parley = await parleyOn(parcels);
    const { id } = await parley.start('P', orders);
    const send = (correlationKey: string) => parley.send(id, { message: 'paid', correlationKey, key: 'k' });
    expect([keysAt(await send('b')), keysAt(await send('b'))]).toEqual([
      ['a', 'c'],
      ['a', 'c'],
    ]);
    await expect(send('a')).rejects.toMatchObject({ code: 'KEY_REUSED' });
  });

  test('keeps a message in the journal, once for its key, until its catch opens', async () => {
    const store = join(scratch(), 'runs.db');
    const first = await parleyOn(charging, { store });
    const { id } = await first.start('P', { input: { order: 'a' } });
    const early = { message: 'paid', correlationKey: 'a', payload: { cents: 5 }, keep: 'PT1H', key: 'k' };
    await first.send(id, { ...early, correlationKey: 'b', key: 'other' });
    for (const _ of [1, 2]) await first.send(id, early);
    await expect(first.send(id, { ...early, payload: { cents: 6 } })).rejects.toMatchObject({
      code: 'KEY_REUSED',
    });
    await first.close();

    const second = await parleyOn(charging, { store });
    expect(await second.complete(id, 'charge', {})).toMatchObject({ status: 'ended', output: { cents: 5 } });
    expect((await second.send(id, early)).status).toBe('ended');
    expect((await typesIn(second, id)).filter((type) => type === 'kept')).toHaveLength(2);
    for (const live of [false, true]) expect(await replays(second, id, charging, { live })).toBe(true);
    expect(elementsAt(await second.fork(id, { at: 'pay' }))).toEqual(['pay']);
  });

  test('lets a kept message expire, and keeps none that nothing could take', async () => {
    const clock = manualClock();
    const parley = await parleyOn(charging, { clock });
    const { id } = await parley.start('P', { input: { order: 'a' } });
    await parley.send(id, { message: 'paid', keep: 'PT1H' });
    await expect(parley.send(id, { message: 'payed', keep: 'PT1H' })).rejects.toMatchObject({
      code: 'NOTHING_WAITS',
    });
    clock.advance(hour);
    expect(elementsAt(await parley.complete(id, 'charge', {}))).toEqual(['pay']);

    const begun = await parleyOn(definitions(begunBy('P', message('ordered')), roots));
    await expect(
      begun.send((await begun.start('P')).id, { message: 'ordered', keep: 'PT1H' }),
    ).rejects.toThrow('nothing waits');
  });

  test('journals the refusal of a kept message that is for several catches, or breaks a schema', async () => {
    const xml = P(
      nodes('task', 'charge'),
      receive('pay', 'paid', forEach('order', 'orders')),
      flows('s>charge>pay'),
    );
    const parley = await parleyOn(xml, { schemas: { P: { outputs: { pay: { required: ['cents'] } } } } });
    const { id } = await parley.start('P', orders);
    await parley.send(id, { message: 'paid', keep: 'PT1H', payload: { cents: 1 } });
    await parley.send(id, { message: 'paid', keep: 'PT1H', correlationKey: 'a' });
    await parley.send(id, { message: 'paid', keep: 'PT1H', correlationKey: 'b', payload: { cents: 2 } });
    expect(keysAt(await parley.complete(id, 'charge', {}))).toEqual(['a', 'c']);
    await parley.next(id);
    const refused = (await parley.journal(id)).filter((entry) => entry.type === 'refused');
    expect(refused.map(({ code }) => code)).toEqual(['UNKNOWN_REQUEST', 'INVALID_OUTPUT']);
  });
});

describe('a message that is thrown within a run', () => {
  const sending = (list: string) =>
    P(
      nodes('parallelGateway', 'fork'),
      receive('pay', 'paid', forEach('order', 'orders')),
      `<subProcess id="each">${forEach('order', list)}${nodes('startEvent', 's1')}${throwing('tell', message('paid'))}${flows('s1>tell')}</subProcess>`,
      flows('s>fork>pay', 'fork>each'),
    );

  test('reaches only the catch whose key its sender has', async () => {
    const parley = await parleyOn(sending('told'));
    const run = await parley.start('P', { input: { ...orders.input, told: ['c', 'x', 'b'] } });
    expect(keysAt(run)).toEqual(['a']);
    expect(await replays(parley, run.id, sending('told'))).toBe(true);
  });

  test('costs the journal a few entries, however many catches there are', async () => {
    const parley = await parleyOn(sending('reverse(orders)'));
    const { id, status } = await parley.start('P', {
      input: { orders: Array.from({ length: 200 }, (_, at) => at) },
    });
    expect(status).toBe('ended');
    expect((await parley.journal(id)).length).toBeLessThan(200 * 8);
  });

  test('is caught before the process ends', async () => {
    const parley = await parleyOn(
      P(throwing('tell', message('note')), nodes('endEvent', 'e'), flows('s>tell>e'), onNote(false)),
    );
    expect(elementsAt(await parley.start('P', { input: { order: 'a' } }))).toContain('read');
  });

  test("is an incident if its sender's data has no key", async () => {
    const xml = P(
      nodes('parallelGateway', 'fork'),
      receive('pay', 'paid', forEach('order', 'orders')),
      throwing('tell', message('paid')),
      flows('s>fork>pay', 'fork>tell'),
    );
    const parley = await parleyOn(xml);
    const { id, error } = await parley.start('P', orders);
    expect(error?.message).toContain("on the data of the message's sender");
    expect(keysAt(await parley.complete(id, 'pay~correlate:1', { output: { correlationKey: 'b' } }))).toEqual(
      ['a', 'c'],
    );
  });
});

describe('the tools', () => {
  test('replay notices an edited key, and trusts one that reads a redacted value', async () => {
    const xml = payment.replace("'=order'", "'=upper case(order) + string(string length(order))'");
    const parley = await parleyOn(xml);
    const { id } = await parley.start('P', { input: { order: 'secret' } });
    await parley.send(id, { message: 'paid', correlationKey: 'SECRET6' });
    expect([
      await replays(parley, id, xml, { redact: ['order'] }),
      await replays(parley, id, payment),
    ]).toEqual([true, false]);
  });

  test('a fork at a keyed catch waits for the same key', async () => {
    const parley = await parleyOn(payment);
    const { id } = await parley.send((await parley.start('P', { input: { order: 'a' } })).id, {
      message: 'paid',
    });
    const fork = await parley.fork(id, { at: 'pay' });
    expect((await parley.publish({ message: 'paid', correlationKey: 'a' })).reached).toEqual([fork.id]);
  });

  test('explore finds data for a key', async () => {
    const found = await explore('P', { diagrams: [scratch({ 'p.bpmn': charging })] });
    expect(found).toMatchObject({ findings: [], coverage: { percent: 100 } });
  });
});
