import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { message } from '../engine/drawing.ts';
import { sql } from '../store/sql.ts';
import { definitions, flows, nodes, parleyOn } from '../support/diagram.ts';
import { engineWith } from '../support/engine.ts';
import { scratch } from '../support/scratch.ts';
import { begunBy, charging, P, payment, receive, roots } from './drawing.ts';
import { publishSuite } from './publish-suite.ts';

const newFile = () => join(scratch(), 'runs.db');

describe('in memory', () => publishSuite(() => undefined));
describe('on SQLite', () => publishSuite(newFile));

test('a worker delivers a kept message while its only handler is busy', async () => {
  const store = newFile();
  const before = P(nodes('task', 'slow'), receive('pay', 'note'), flows('s>pay>slow'));
  let isBusy = false;
  const handlers = { P: { slow: () => new Promise<void>(() => (isBusy = true)) } };
  const parley = await parleyOn(before, { store, handlers });
  const [first, second] = [
    await parley.start('P', { input: { order: 'a' } }),
    await parley.start('P', { input: { order: 'b' } }),
  ];
  for (const correlationKey of ['a', 'b'])
    await parley.publish({ message: 'paid', correlationKey, keep: 'PT1H' });

  // A migration subscribes anew, and leaves it to a worker to look for messages.
  const worker = await parleyOn(before.replace('messageRef="note"', 'messageRef="paid"'), {
    store,
    handlers,
  });
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  await worker.migrate({ runs: [first.id] });
  void worker.work({ signal: stop.signal, concurrency: 1, grace: 0 });
  await expect.poll(() => isBusy, { timeout: 20_000 }).toBe(true);
  await worker.migrate({ runs: [second.id] });
  await expect
    .poll(async () => (await worker.get(second.id)).pending, { timeout: 20_000 })
    .toMatchObject([{ element: 'slow', attempts: 0 }]);
});

describe('copy', () => {
  const on = (xml: string, store: string) => engineWith({ diagrams: [scratch({ 'p.bpmn': xml })], store });

  test('takes along subscriptions, kept messages and keys, and brings them up to date', async () => {
    const [from, to] = [newFile(), newFile()];
    const source = await on(charging, from);
    const start = async (order: string) => (await source.parley.start('P', { input: { order } })).id;
    const [a, b, c] = [await start('a'), await start('b'), await start('c')];
    const paid = (correlationKey: string) => ({
      message: 'paid',
      correlationKey,
      keep: 'PT1H',
      key: correlationKey,
    });
    await source.parley.complete(a, 'charge', {});
    for (const key of ['b', 'c']) await source.parley.publish(paid(key));
    await source.copyRuns({ to });
    await source.parley.complete(c, 'charge', {});
    await source.copyRuns({ to });

    const { parley } = await on(charging, to);
    expect((await parley.publish(paid('a'))).reached).toEqual([a]);
    expect((await parley.complete(b, 'charge', {})).status).toBe('ended');
    expect((await parley.publish(paid('c'))).reached).toEqual([c]);
  });

  test('names a run whose correlation key another has in the other store', async () => {
    const xml = definitions(begunBy('P', message('ordered')), roots);
    const [from, to] = [newFile(), newFile()];
    const [source, target] = [await on(xml, from), await on(xml, to)];
    for (const { parley } of [source, target])
      await parley.publish({ message: 'ordered', correlationKey: 'a' });
    await expect(source.copyRuns({ to })).rejects.toThrow('its correlation key "a" to be free');
  });
});

test('a run that cannot be read does not keep a message from the next', async () => {
  const store = newFile();
  const errors: unknown[] = [];
  const logger = { error: (fields: unknown) => errors.push(fields) } as never;
  const first = await parleyOn(payment, { store });
  const ids = [
    await first.start('P', { input: { order: 'a' } }),
    await first.start('P', { input: { order: 'a' } }),
  ].map(({ id }) => id);
  await first.close();
  sql(store, "UPDATE commits SET body = 'x' WHERE place >> 32 = 1");
  const parley = await parleyOn(payment, { store, logger });
  expect((await parley.publish({ message: 'paid', correlationKey: 'a' })).reached).toEqual([ids[1]]);
  expect(errors).toMatchObject([{ run: ids[0] }]);
});
