import { expect, onTestFinished, test } from 'vitest';
import { addressOf } from '../../engine/store/postgres/address.ts';
import { Database } from '../../engine/store/postgres/database.ts';
import { awaitingApproval, program } from './order.ts';
import { throughPgBouncer } from './pgbouncer.ts';
import { relayTo } from './relay.ts';
import { usePostgres } from './server.ts';

const server = usePostgres();

/** It takes a connection for broken after 1 second, where a store's waits for 5. */
function impatient(url: string) {
  const database = new Database(addressOf(url), { silence: 1_000 });
  onTestFinished(() => database.close());
  return database;
}

test('while the server is silent, calls fail together, however many wait for a connection', async () => {
  const { store } = server().newStore({ connections: '2' });
  const [id] = await awaitingApproval(store);
  const relay = await relayTo(store);
  const parley = await program(relay.store);
  await parley.start('Order');
  relay.silence({ staysDown: true });
  const began = performance.now();
  const calls = [parley.start('Order'), ...Array.from({ length: 30 }, () => parley.runs())];
  const [start, ...others] = await Promise.all(calls.map((call) => call.catch((error) => error)));
  expect(performance.now() - began).toBeLessThan(9_000);
  expect(start.message).toContain('may have been stored');
  for (const { code, message } of [start, ...others])
    expect([code, message]).toEqual([
      'STORE_UNAVAILABLE',
      expect.stringContaining('has not answered for 5 s'),
    ]);
  relay.mend();
  expect(await parley.complete(id!, 'A_Approve')).toMatchObject({ status: 'running' });
});

test('where only the open connections are silent, a call goes through on a new one', async () => {
  const relay = await relayTo(server().url);
  const database = impatient(relay.store);
  await Promise.all(Array.from({ length: 10 }, () => database.query('SELECT pg_sleep(0.1)')));
  relay.silence();
  let doubts = 0;
  expect(await database.query('SELECT 1 AS one', [], () => doubts++)).toEqual([{ one: 1 }]);
  expect(doubts).toBe(1);
});

test.for(['directly', 'through PgBouncer', 'where its activity is hidden'])(
  'a statement that is only slow is waited for, %s',
  async (way, context) => {
    let { url } = server();
    if (way.includes('PgBouncer')) ({ url } = await throughPgBouncer(context, url));
    if (way.includes('hidden')) url += '?options=-c track_activities=off';
    const database = impatient(url);
    let doubts = 0;
    const slow = 'SELECT 1 AS one FROM pg_sleep(1.6)';
    const results = await Promise.all([database.query(slow, [], () => doubts++), database.once(slow)]);
    expect([results, doubts]).toEqual([[[{ one: 1 }], [{ one: 1 }]], 0]);
  },
);

test('a blocked event loop is not taken for a silent server', async () => {
  const database = impatient(server().url);
  const connecting = database.once('SELECT 1 AS one');
  await new Promise(setImmediate);
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1_200);
  expect(await connecting).toEqual([{ one: 1 }]);
});
