// A store is made or migrated in steps, each one transaction that is sent whole. Any number of programs may try the
// same step: one gets the lock, and the others look again at what is left to do.

import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../values/errors.ts';
import type { Address } from './address.ts';
import type { Database } from './database.ts';
import { storeError } from './failure.ts';
import { migrations } from './schema.ts';

/** The first in which a column can choose its compression. */
const oldestServer = 14;
const takenByAnother = 'another program is making or migrating the store';
const retryMilliseconds = 200;
const longestWait = 600_000;

interface Found {
  readonly hasSchema: boolean;
  readonly hasPgBoss: boolean;
  /** `undefined` while the schema is missing or empty, and 0 while the store is being made. */
  readonly format: number | undefined;
}

/** Creates or migrates the store. Anything but a store that this release can read is refused unwritten. */
export async function ensureSchema(database: Database): Promise<void> {
  const deadline = performance.now() + longestWait;
  for (let found = await inspect(database); found.format !== migrations.length;) {
    const step = await nextStep(database.address, found);
    let failure: unknown;
    await database.once(`${lockSql(database.address)} ${step}`).catch((error: unknown) => (failure = error));
    const mustWait = messageOf(failure).includes(takenByAnother) && performance.now() < deadline;
    if (mustWait) await sleep(retryMilliseconds);
    const before = found;
    found = await inspect(database);
    // A step also fails if another program has just made it.
    if (failure && !mustWait && JSON.stringify(found) === JSON.stringify(before)) throw failure as Error;
  }
}

export async function formatOf(database: Database): Promise<number | undefined> {
  return (await inspect(database)).format;
}

/** It does not wait for the lock: behind a pooler, those who wait would take up all its connections. */
function lockSql({ schemaName }: Address): string {
  return `DO $$ BEGIN
    IF NOT pg_try_advisory_xact_lock(hashtextextended('parley ${schemaName}', 0)) THEN
      RAISE lock_not_available USING MESSAGE = '${takenByAnother}';
    END IF;
  END $$;`;
}

async function nextStep({ schema }: Address, { hasSchema, hasPgBoss, format }: Found): Promise<string> {
  if (format === undefined) {
    const mark = `CREATE TABLE ${schema}.parley_format AS SELECT 0 AS format`;
    return hasSchema ? mark : `CREATE SCHEMA ${schema}; ${mark}`;
  }
  if (format === 0 && !hasPgBoss) {
    const { default: PgBoss } = await import('pg-boss');
    // Even where the schema exists, that statement needs the right to create one. pg-boss 10 has no option to omit it.
    return PgBoss.getConstructionPlans(schema).replace(`CREATE SCHEMA IF NOT EXISTS ${schema}`, '');
  }
  const changes = migrations.slice(format).map((migration) => migration(schema));
  return `DO $$ BEGIN
      UPDATE ${schema}.parley_format SET format = ${migrations.length} WHERE format = ${format};
      IF NOT FOUND THEN RAISE lock_not_available USING MESSAGE = '${takenByAnother}'; END IF;
    END $$; ${changes.join('')}`;
}

async function inspect(database: Database): Promise<Found> {
  const { address } = database;
  const { schema, schemaName } = address;
  const [found] = await database.once<{ version: string; encoding: string; tables: string[] | null }>(
    `SELECT current_setting('server_version') AS version, current_setting('server_encoding') AS encoding,
       (SELECT ARRAY(SELECT tablename::text FROM pg_tables WHERE schemaname = $1)
        FROM pg_namespace WHERE nspname = $1) AS tables`,
    [schemaName],
  );
  const { version, encoding, tables } = found!;
  if (Number.parseInt(version) < oldestServer) {
    const problem = `expected PostgreSQL ${oldestServer} or later, but found ${version}. Upgrade the server.`;
    throw storeError('STORE_UNAVAILABLE', address, problem);
  }
  if (encoding !== 'UTF8' && encoding !== 'SQL_ASCII') {
    const problem = `expected a database in UTF8, but found ${encoding}, which cannot hold every answer.`;
    throw storeError('STORE_UNAVAILABLE', address, `${problem} Create one with ENCODING 'UTF8'.`);
  }
  if (!tables?.length) return { hasSchema: tables !== null, hasPgBoss: false, format: undefined };
  const [row] = tables.includes('parley_format')
    ? await database.once<{ format: number }>(`SELECT format FROM ${schema}.parley_format`)
    : [];
  if (row === undefined) {
    const problem = `expected the schema ${schemaName} to be empty or a Parley store, but found other tables in it.`;
    const advice = 'It was left as it is. Name another with ?schema=NAME.';
    throw storeError('STORE_DAMAGED', address, `${problem} ${advice}`);
  }
  if (row.format > migrations.length) {
    const problem = `expected a store of format ${migrations.length}, but found format ${row.format}.`;
    throw storeError('NEWER_FORMAT', address, `${problem} It was left as it is. Upgrade Parley.`);
  }
  return { hasSchema: true, hasPgBoss: tables.includes('job'), format: row.format };
}
