import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { createParley, wait } from 'parley-bpmn';
import { describe, expect, test } from 'vitest';
import { eventually } from '../durability/site.ts';
import { launch } from '../support/command.ts';
import { freePort, password, postgresBin } from '../support/postgres.ts';
import { gate } from '../support/gate.ts';
import { awaitingApproval, awaitingWorker, program } from './order.ts';
import { relayTo } from './relay.ts';
import { usePostgres } from './server.ts';

const server = usePostgres();
const failureOf = (store: string) => createParley({ store }).catch((error) => error);
const typesOf = (entries: readonly { type: string }[], type: string) =>
  entries.filter((entry) => entry.type === type);

describe('opening', () => {
  test('programs that start at once make one store, in the schema parley', async () => {
    const store = server().url.replace('postgres:', 'postgresql:');
    const programs = await Promise.all(Array.from({ length: 6 }, () => program(store)));
    const runs = await Promise.all(programs.map((each) => each.start('Order', { key: 'same' })));
    expect(new Set(runs.map(({ id }) => id)).size).toBe(1);
    expect(await server().sql('TABLE parley.parley_format')).toEqual([{ format: 2 }]);
    expect(await server().sql("SELECT FROM pg_tables WHERE schemaname = 'public'")).toEqual([]);
  });

  test('an installation that was interrupted is finished', async () => {
    const { store, schema } = server().newStore();
    await server().sql(`CREATE SCHEMA ${schema}; CREATE TABLE ${schema}.parley_format AS SELECT 0 AS format`);
    expect(await (await program(store)).start('Order')).toMatchObject({ status: 'waiting' });
  });

  test.for(['user', 'select', 'job'])(
    'the schema %s, ready-made, serves a role that may create no other',
    async (schema) => {
      const role = `owner_of_${schema}`;
      await server().sql(
        `CREATE USER ${role} PASSWORD 'secret'; CREATE SCHEMA "${schema}" AUTHORIZATION ${role}`,
      );
      const store = `${server().url}?user=${role}&password=secret&schema=${schema}`;
      const steps = { A_Approve: () => wait({ prompt: 'Ship?', deadline: 'PT0.1S' }), A_Ship: () => ({}) };
      const [worker] = await Promise.all([program(store, steps), program(store), program(store)]);
      void worker.work();
      const { id } = await worker.start('Order');
      await eventually(() => worker.get(id)).toMatchObject({ end: 'Shipped' });
      expect(worker.log).toEqual([]);
    },
  );

  test('a server that is too old is refused by name', async () => {
    // This one is made to say that it is.
    await server().sql(`CREATE FUNCTION current_setting(text) RETURNS text LANGUAGE sql
      AS $$ SELECT CASE $1 WHEN 'server_version' THEN '13.9' ELSE pg_catalog.current_setting($1) END $$`);
    const { store, schema } = server().newStore({ options: '-c search_path=public,pg_catalog' });
    expect((await failureOf(store)).message).toContain('expected PostgreSQL 14 or later, but found 13.9');
    expect(await server().sql('SELECT FROM pg_namespace WHERE nspname = $1', [schema])).toEqual([]);
  });

  test('a URL without a password leaves no connection open', async () => {
    const store = server().url.replace(`:${password}`, '');
    const { child, prints } = launch(['runs', '--store', store], { env: { PGPASSWORD: undefined } });
    await prints('expected a password');
    await eventually(() => child.exitCode).toBeGreaterThan(0);
    const sockets = () => process.getActiveResourcesInfo().filter((kind) => kind === 'TCPSocketWrap').length;
    const before = sockets();
    await failureOf(store);
    await eventually(sockets).toBeLessThanOrEqual(before);
  });

  test('a newer format is refused', async () => {
    const { store, schema } = server().newStore();
    await program(store);
    await server().sql(`UPDATE ${schema}.parley_format SET format = 3`);
    expect(await failureOf(store)).toMatchObject({
      code: 'NEWER_FORMAT',
      message: expect.stringContaining('found format 3'),
    });
  });

  test("somebody else's schema is refused unwritten", async () => {
    const { store, schema } = server().newStore();
    await server().sql(`CREATE SCHEMA ${schema}; CREATE TABLE ${schema}.orders ()`);
    expect((await failureOf(store)).message).toContain('Name another with ?schema=');
    expect(await server().sql('SELECT FROM pg_tables WHERE schemaname = $1', [schema])).toHaveLength(1);
  });

  test('a database that cannot hold every text is refused', async () => {
    await server().sql("CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0");
    expect((await failureOf(new URL('latin', server().url).href)).message).toContain('found LATIN1');
  });

  test('a failure says what to do, and holds no password', async () => {
    const { url, port, sql } = server();
    await sql("CREATE USER guest PASSWORD 'hunter2'");
    const place = `127.0.0.1:${port}`;
    for (const [store, code, advice] of [
      [`postgres://parley:hunter2@${place}/postgres`, 'STORE_UNAVAILABLE', 'Check the user and the password'],
      [`postgres://${place}/postgres?user=parley&password=hunter2`, 'STORE_UNAVAILABLE', 'Check the user'],
      [`postgres://parley:hunter2@127.0.0.1:${await freePort()}/x`, 'STORE_UNAVAILABLE', 'ECONNREFUSED'],
      [`postgres://guest@${place}/postgres`, 'STORE_UNAVAILABLE', 'expected a password'],
      [`${url}x`, 'STORE_UNAVAILABLE', 'Create the database'],
      [`postgres://guest:hunter2@${place}/postgres?schema=mine`, 'STORE_READ_ONLY', 'CREATE SCHEMA'],
      ...['/', '?', '#'].map((mark) => [
        `postgres://parley:1${mark}hunter2@${place}/x`,
        'INVALID_OPTION',
        'Percent',
      ]),
      [`postgres:/parley:hunter2@${place}/postgres`, 'INVALID_OPTION', 'expected a URL'],
      ['postgres://parley:hunter2/postgres', 'INVALID_OPTION', 'expected a URL'],
      [`postgres://${place}/postgres&password=hunter2`, 'INVALID_OPTION', 'expected a URL'],
      [`${url}?schema=a;b`, 'INVALID_OPTION', '"schema"'],
      [`${url}?schema=pg_runs`, 'INVALID_OPTION', 'keeps for itself'],
      [`${url}?schema=job_index`, 'INVALID_OPTION', 'pg-boss'],
      [`${url}?lease=15s`, 'INVALID_OPTION', '"lease"'],
    ]) {
      const error = await failureOf(store!);
      expect([error.code, error.message], store).toEqual([code, expect.stringContaining(advice!)]);
      expect(inspect(error, { depth: Infinity, showHidden: true })).not.toMatch(
        RegExp(`hunter2|${password}`),
      );
    }
  });
});

test('any text comes back as it was sent', async () => {
  const { store } = server().newStore();
  const text = 'a\0b \ud800 \\u0000 é😀';
  const { id } = await (await program(store)).start('Order', { key: text, input: { [text]: text } });
  const other = await program(store);
  await other.complete(id, 'A_Approve', { output: { reply: text } });
  expect(await other.complete(id, 'A_Ship')).toMatchObject({
    key: text,
    output: { [text]: text, reply: text },
  });
});

test('a journal with a commit missing is reported, and the other runs go on', async () => {
  const { store, schema } = server().newStore();
  const [damaged, whole] = await awaitingApproval(store, [{}, {}]);
  await server().sql(`DELETE FROM ${schema}.commits WHERE run = $1`, [damaged]);
  const parley = await program(store);
  await expect(parley.get(damaged!)).rejects.toMatchObject({ code: 'STORE_DAMAGED' });
  expect((await parley.runs()).runs.map(({ id }) => id)).toEqual([whole]);
});

test('a dump of the schema is a whole backup, with the work that is due', async () => {
  const { store, schema } = server().newStore();
  const [id] = await awaitingWorker(store);
  const { url, sql } = server();
  const input = execFileSync(join(postgresBin!, 'pg_dump'), ['--format=custom', `--schema=${schema}`, url]);
  await sql(`DROP SCHEMA ${schema} CASCADE`);
  execFileSync(join(postgresBin!, 'pg_restore'), ['--single-transaction', `--dbname=${url}`], { input });
  const worker = await program(store, { A_Ship: () => ({}) });
  void worker.work();
  await eventually(() => worker.get(id!)).toMatchObject({ end: 'Shipped' });
});

describe('jobs', () => {
  test('a run has one only while it needs a worker now', async () => {
    const { store, schema } = server().newStore();
    const jobs = () => server().sql(`SELECT name, keep_until FROM ${schema}.job`);
    const parley = await program(store, {
      A_Approve: { pure: true, handler: () => wait({ prompt: 'Ship?', deadline: 'P90D' }) },
    });
    await parley.start('Order');
    expect(await jobs()).toEqual([]);
    const [id] = await awaitingWorker(store);
    expect(await jobs()).toEqual([{ name: 'runs', keep_until: Infinity }]);
    await parley.cancel(id!);
    expect(await jobs()).toEqual([]);
  });

  test('a move whose job cannot be enqueued is not stored', async () => {
    const { store, schema } = server().newStore();
    const [id] = await awaitingApproval(store);
    await server().sql(`ALTER TABLE ${schema}.job ADD CHECK (false)`);
    const parley = await program(store);
    await expect(parley.complete(id!, 'A_Approve')).rejects.toThrow('check constraint');
    expect((await parley.get(id!)).open).toMatchObject([{ element: 'A_Approve' }]);
  });
});

describe('a connection that breaks', () => {
  test.for([true, false])('neither loses nor doubles a move (delivered: %s)', async (isDelivered) => {
    const relay = await relayTo(server().newStore().store);
    let shipped = 0;
    const parley = await program(relay.store, { A_Ship: () => ({ shipped: ++shipped }) });
    relay.cutAt({ text: '"type":"started"', isDelivered });
    const { id } = await parley.start('Order');
    relay.cutAt({ text: '"resolver":"outside"', isDelivered });
    expect(await parley.complete(id, 'A_Approve')).toMatchObject({ output: { shipped: 1 } });
    expect(relay.cuts()).toBe(2);
    expect((await parley.runs()).runs).toHaveLength(1);
    expect(typesOf(await parley.journal(id), 'attempted')).toHaveLength(1);
  });

  test('for longer than a call waits: a claim is honoured, and a note is stored once', async () => {
    const { store } = server().newStore();
    const [claimed, noted] = await awaitingApproval(store, [{}, {}]);
    const [first, second] = [await relayTo(store), await relayTo(store)];
    const held = gate();
    const claimer = await program(first.store, { A_Ship: () => ({}) });
    const noter = await program(second.store, {
      A_Ship: ({ notify }) => (notify('On its way.'), held.opened),
    });
    first.cutAt({ text: '"type":"attempted"', isDelivered: true, staysDown: true });
    second.cutAt({ text: '"type":"notified"', isDelivered: true, staysDown: true });
    const calls = [claimer.complete(claimed!, 'A_Approve'), noter.complete(noted!, 'A_Approve')];
    await Promise.all(calls.map((call) => expect(call).rejects.toThrow('may have been stored')));
    first.mend();
    second.mend();
    held.open();

    const watcher = await program(store);
    for (const id of [claimed!, noted!])
      await eventually(() => watcher.get(id)).toMatchObject({ end: 'Shipped' });
    expect(typesOf(await watcher.journal(noted!), 'notified')).toHaveLength(1);
    expect(typesOf(await watcher.journal(noted!), 'attempted')).toHaveLength(1);
  });
});
