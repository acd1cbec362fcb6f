import type { Address } from './address.ts';
import { Database } from './database.ts';
import { storeError } from './failure.ts';
import { installQueues, queueNames } from './jobs.ts';

// Each takes a store from the format that is its index to the next; docs/operating.md describes the tables.
// Times are milliseconds by the workers' clock, as doubles, which the driver hands over as numbers.
const migrations: readonly ((schema: string) => string)[] = [
  (schema) => `
    CREATE TABLE ${schema}.runs (
      bucket bigint NOT NULL,
      updated_at float8 NOT NULL,
      wake_at float8,
      inbox_rank float8,
      open_since float8,
      open_count integer NOT NULL,
      seq integer NOT NULL,
      notice_seq integer NOT NULL,
      announced_seq integer NOT NULL DEFAULT 0,
      id text COLLATE "C" PRIMARY KEY,
      start_key bytea
    );
    CREATE UNIQUE INDEX runs_by_key ON ${schema}.runs (start_key) WHERE start_key IS NOT NULL;
    CREATE INDEX runs_latest ON ${schema}.runs (bucket, updated_at, id);
    CREATE INDEX runs_inbox ON ${schema}.runs (bucket, inbox_rank, id) WHERE inbox_rank IS NOT NULL;
    CREATE INDEX runs_due ON ${schema}.runs (wake_at) WHERE wake_at IS NOT NULL;
    CREATE INDEX runs_unannounced ON ${schema}.runs (id) WHERE notice_seq > announced_seq;
    CREATE TABLE ${schema}.buckets (
      bucket bigint PRIMARY KEY,
      process text NOT NULL,
      status text NOT NULL,
      lanes text[] NOT NULL
    );
    CREATE TABLE ${schema}.commits (
      token bigint NOT NULL,
      seq integer,
      run text COLLATE "C",
      entries text NOT NULL,
      PRIMARY KEY (run, seq)
    );
    CREATE TABLE ${schema}.snapshots (run text COLLATE "C" PRIMARY KEY, seq integer NOT NULL, state text NOT NULL);
    CREATE TABLE ${schema}.sources (hash text PRIMARY KEY, body text NOT NULL);
    CREATE TABLE ${schema}.workers (name text PRIMARY KEY, seen_at timestamptz NOT NULL, lease interval NOT NULL);
    CREATE TABLE ${schema}.announcer AS SELECT '' AS worker, '-infinity'::timestamptz AS until;

    -- Without it, pg-boss reads every waiting timer each time it looks for expired jobs.
    CREATE INDEX job_active ON ${schema}.job (started_on) WHERE state = 'active';

    -- Each fetch steps over the jobs that ended since the last vacuum, which by default waits for a fifth of all.
    DO $$ BEGIN
      EXECUTE format('ALTER TABLE ${schema}.%I SET (autovacuum_vacuum_scale_factor = 0.005)',
        (SELECT partition_name FROM ${schema}.queue WHERE name = '${queueNames.steps}'));
    END $$;

    -- Much quicker than the default compression, but a server can be built without it.
    DO $$ BEGIN
      ALTER TABLE ${schema}.commits ALTER entries SET COMPRESSION lz4;
      ALTER TABLE ${schema}.snapshots ALTER state SET COMPRESSION lz4;
    EXCEPTION WHEN feature_not_supported THEN NULL;
    END $$;`,

  // In format 1, `wake_at` is a timer's time or a retry's. It counts as both until the run's next commit.
  (schema) => `
    ALTER TABLE ${schema}.runs ADD timer_at float8;
    UPDATE ${schema}.runs SET timer_at = wake_at WHERE wake_at > 0;
    CREATE INDEX runs_timers ON ${schema}.runs (timer_at) WHERE timer_at IS NOT NULL;
    INSERT INTO ${schema}.job (name, id, data, start_after, expire_in, retry_limit, keep_until, policy)
      SELECT '${queueNames.timers}', id, data, start_after, expire_in, retry_limit, keep_until, policy
      FROM ${schema}.job WHERE name = '${queueNames.steps}' AND (data -> 'wakeAt')::float8 > 0;
    DO $$ BEGIN
      EXECUTE format('ALTER TABLE ${schema}.%I SET (autovacuum_vacuum_scale_factor = 0.005)',
        (SELECT partition_name FROM ${schema}.queue WHERE name = '${queueNames.timers}'));
    END $$;`,
];

/** Creates or migrates the store. Anything but a store that this release can read is refused unwritten. */
export async function ensureSchema(database: Database): Promise<void> {
  if ((await formatOf(database)) !== migrations.length) await migrate(database.address);
}

async function migrate(address: Address): Promise<void> {
  const { schema } = address;
  // The lock lasts as long as this one connection. pg-boss commits by itself, so a transaction would not do.
  const session = new Database(address, 1, 600_000);
  try {
    await session.once('SELECT pg_advisory_lock(hashtextextended($1, 0))', [`parley ${schema}`]);
    const format = await formatOf(session);
    if (format === migrations.length) return;
    if (format === undefined) {
      await session.once(
        `CREATE SCHEMA IF NOT EXISTS ${schema}; CREATE TABLE ${schema}.parley_format AS SELECT 0 AS format`,
      );
    }
    await installQueues(session);
    const steps = migrations.slice(format).map((migration) => migration(schema));
    await session.once(`${steps.join('')} UPDATE ${schema}.parley_format SET format = ${migrations.length}`);
  } finally {
    await session.close();
  }
}

/** `undefined` while the schema is missing or empty. */
export async function formatOf(database: Database): Promise<number | undefined> {
  const { address } = database;
  const { schema } = address;
  const [found] = await database.once<{ encoding: string; tables: string[] }>(
    `SELECT current_setting('server_encoding') AS encoding,
       ARRAY(SELECT tablename::text FROM pg_tables WHERE schemaname = $1) AS tables`,
    [schema],
  );
  const { encoding, tables } = found!;
  if (encoding !== 'UTF8' && encoding !== 'SQL_ASCII') {
    const problem = `expected a database in UTF8, but found ${encoding}, which cannot hold every answer.`;
    throw storeError('STORE_UNAVAILABLE', address, `${problem} Create one with ENCODING 'UTF8'.`);
  }
  if (tables.length === 0) return undefined;
  const [row] = tables.includes('parley_format')
    ? await database.once<{ format: number }>(`SELECT format FROM ${schema}.parley_format`)
    : [];
  if (row === undefined) {
    const problem = `expected the schema ${schema} to be empty or a Parley store, but found other tables in it.`;
    const advice = 'It was left as it is. Name another with ?schema=NAME.';
    throw storeError('STORE_DAMAGED', address, `${problem} ${advice}`);
  }
  if (row.format > migrations.length) {
    const problem = `expected a store of format ${migrations.length}, but found format ${row.format}.`;
    throw storeError('NEWER_FORMAT', address, `${problem} It was left as it is. Upgrade Parley.`);
  }
  return row.format;
}
