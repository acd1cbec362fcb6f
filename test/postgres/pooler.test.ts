import { createParley, wait } from 'parley-bpmn';
import { expect, test } from 'vitest';
import { eventually } from '../durability/site.ts';
import { parleyWith } from '../support/diagram.ts';
import { restoreFormat1 } from './format-1.ts';
import { program } from './order.ts';
import { throughPgBouncer } from './pgbouncer.ts';
import { usePostgres } from './server.ts';

const server = usePostgres();
const six = <T>(make: () => Promise<T>) => Promise.all(Array.from({ length: 6 }, make));
const locksHeld = () =>
  server().sql(`SELECT FROM pg_locks JOIN pg_database ON database = oid
    WHERE locktype = 'advisory' AND datname = current_database()`);

test('programs that start at once make one store, and work off its timers and steps', async (context) => {
  const { store } = (await throughPgBouncer(context, server().url)).newStore();
  const shipped: string[] = [];
  const workers = await six(() =>
    program(store, {
      A_Approve: () => wait({ prompt: 'Ship?', deadline: 'PT0.2S' }),
      A_Ship: ({ idempotencyKey }) => void shipped.push(idempotencyKey),
    }),
  );
  for (const worker of workers) void worker.work();
  await Promise.all(workers.map((worker) => six(() => worker.start('Order'))));
  await eventually(async () => (await workers[0]!.runs({ status: 'ended' })).runs).toHaveLength(36);
  expect([shipped.length, new Set(shipped).size]).toEqual([36, 36]);
  expect(workers.flatMap(({ log }) => log)).toEqual([]);
  expect(await locksHeld()).toEqual([]);
});

test('more programs than it has connections wait for one slow migration', async (context) => {
  const { url: store } = await throughPgBouncer(context, server().url);
  await restoreFormat1(server());
  await server().sql(`
    CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM pg_sleep(5.5); RETURN NULL; END $$;
    CREATE TRIGGER dawdle AFTER UPDATE ON parley.parley_format FOR EACH ROW EXECUTE FUNCTION dawdle()`);
  for (const parley of await six(() => parleyWith({ store })))
    expect((await parley.runs()).runs).toHaveLength(6);
  expect(await locksHeld()).toEqual([]);
});

test('what it refuses says what to do', async (context) => {
  const { url } = await throughPgBouncer(context, server().url);
  await expect(createParley({ store: `${url}?password=wrong` })).rejects.toThrow(
    'Check the user and the password',
  );
  await expect(createParley({ store: `${url}x` })).rejects.toThrow('Create the database');
  await expect(createParley({ store: `${url}?statement_timeout=9000` })).rejects.toThrow('ALTER ROLE');
});

test('statements are prepared on a direct connection', async () => {
  const { store, schema } = server().newStore({ connections: '1' });
  const parley = await program(store);
  await server().sql(`
    CREATE TABLE seen (prepared bigint);
    CREATE FUNCTION look() RETURNS trigger LANGUAGE plpgsql
      AS $$ BEGIN INSERT INTO seen SELECT count(*) FROM pg_prepared_statements; RETURN NULL; END $$;
    CREATE TRIGGER look AFTER INSERT ON ${schema}.commits EXECUTE FUNCTION look()`);
  await parley.start('Order');
  expect(await server().sql('SELECT FROM seen WHERE prepared > 0')).toHaveLength(1);
});
