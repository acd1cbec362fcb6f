import { clearable } from '../contract/message-sql.ts';
import { hasMoved } from '../contract/outbox.ts';
import { unknownParties } from '../contract/parties.ts';
import type { Queue } from '../contract/queue.ts';
import { queueNames } from './jobs.ts';

// Each takes a store from the format that is its index to the next; docs/reference/formats.md describes the tables.
// Times are milliseconds by the workers' clock, as doubles, which the driver hands over as numbers.
export const migrations: readonly ((schema: string) => string)[] = [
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

    ${createQueueSql(schema, 'steps')}

    -- Without it, pg-boss reads every job each time it looks for expired jobs.
    CREATE INDEX job_active ON ${schema}.job (started_on) WHERE state = 'active';

    -- Much quicker than the default compression, but a server can be built without it.
    DO $$ BEGIN
      ALTER TABLE ${schema}.commits ALTER entries SET COMPRESSION lz4;
      ALTER TABLE ${schema}.snapshots ALTER state SET COMPRESSION lz4;
    EXCEPTION WHEN feature_not_supported THEN NULL;
    END $$;`,

  // In format 1, `wake_at` is a timer's time or a retry's. It counts as both until the run's next commit.
  (schema) => `
    -- The claimants are the workers that have claimed a step since the run last had none to run.
    ALTER TABLE ${schema}.runs ADD timer_at float8, ADD claimants text[];
    UPDATE ${schema}.runs SET timer_at = wake_at WHERE wake_at > 0;
    CREATE INDEX runs_timers ON ${schema}.runs (timer_at) WHERE timer_at IS NOT NULL;
    CREATE INDEX runs_moved ON ${schema}.runs (id) WHERE ${hasMoved};
    CREATE INDEX runs_claimed ON ${schema}.runs (id) WHERE claimants IS NOT NULL;

    CREATE TABLE ${schema}.decisions (
      place bigint GENERATED ALWAYS AS IDENTITY,
      at float8 NOT NULL,
      id text COLLATE "C" PRIMARY KEY,
      subject text COLLATE "C" NOT NULL,
      answerer text COLLATE "C" NOT NULL,
      withdrawal text,
      body text NOT NULL
    );
    CREATE INDEX decisions_by_answerer ON ${schema}.decisions (subject, answerer, at, place);
    CREATE INDEX decisions_by_subject ON ${schema}.decisions (subject, at, place);
    CREATE INDEX decisions_in_order ON ${schema}.decisions (at, place);

    ALTER TABLE ${schema}.runs ADD correlation text COLLATE "C";
    CREATE UNIQUE INDEX runs_by_correlation ON ${schema}.runs (correlation) WHERE correlation IS NOT NULL;
    CREATE TABLE ${schema}.subscriptions (
      since float8 NOT NULL,
      run text COLLATE "C",
      id text COLLATE "C",
      topic text COLLATE "C" NOT NULL,
      PRIMARY KEY (run, id)
    );
    CREATE INDEX subscriptions_by_topic ON ${schema}.subscriptions (topic, since, run);
    CREATE TABLE ${schema}.messages (
      place bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
      published_at float8 NOT NULL,
      expires_at float8 NOT NULL,
      id text COLLATE "C" NOT NULL UNIQUE,
      key text COLLATE "C",
      topic text COLLATE "C" NOT NULL,
      state text NOT NULL,
      correlation text COLLATE "C",
      run text COLLATE "C",
      body text NOT NULL
    );
    CREATE UNIQUE INDEX messages_by_key ON ${schema}.messages (key) WHERE key IS NOT NULL;
    CREATE INDEX messages_pending ON ${schema}.messages (topic, place) WHERE state <> 'done';
    CREATE INDEX messages_expiring ON ${schema}.messages (expires_at) WHERE ${clearable};
    CREATE TABLE ${schema}.keyed_values (
      space text COLLATE "C",
      key text COLLATE "C",
      body text NOT NULL,
      run text COLLATE "C",
      expires_at float8,
      PRIMARY KEY (space, key)
    );
    CREATE INDEX keyed_values_expiring ON ${schema}.keyed_values (expires_at) WHERE expires_at IS NOT NULL;
    CREATE TABLE ${schema}.journal_index (
      seq integer NOT NULL,
      run text COLLATE "C",
      name text COLLATE "C",
      PRIMARY KEY (run, name)
    );

    -- With fastupdate, each search would also read the latest entries of everybody else.
    ALTER TABLE ${schema}.runs ADD parties text[] COLLATE "C";
    UPDATE ${schema}.runs SET parties = '{${unknownParties}}'
      WHERE bucket IN (SELECT bucket FROM ${schema}.buckets WHERE status IN ('running', 'waiting', 'incident'));
    CREATE INDEX runs_by_party ON ${schema}.runs USING gin (parties) WITH (fastupdate = off) WHERE parties IS NOT NULL;

    -- A time that is yet to come had a job, and now has none.
    DELETE FROM ${schema}.job WHERE (data -> 'wakeAt')::float8 > 0;
    UPDATE ${schema}.job SET created_on = start_after;
    ${createQueueSql(schema, 'timers')}

    -- pg-boss fetches in this order, and has no index for it: each fetch would sort the whole backlog.
    CREATE INDEX job_in_order ON ${schema}.job (created_on, id) WHERE state < 'active';`,
];

/** Each fetch steps over the jobs that ended since the last vacuum, which by default waits for a fifth of all. */
function createQueueSql(schema: string, queue: Queue): string {
  return `
    SELECT ${schema}.create_queue('${queueNames[queue]}', '{"policy": "standard"}');
    DO $$ BEGIN
      EXECUTE format('ALTER TABLE ${schema}.%I SET (autovacuum_vacuum_scale_factor = 0.005)',
        (SELECT partition_name FROM ${schema}.queue WHERE name = '${queueNames[queue]}'));
    END $$;`;
}
