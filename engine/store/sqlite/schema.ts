import { clearable } from '../contract/message-sql.ts';
import type { Connection } from './connection.ts';
import { notAStore, storeError } from './failure.ts';
import { partiesSchema } from './parties.ts';

/** "PRLY" */
const applicationId = 0x50524c59;

// docs/reference/formats.md describes this format. A commit costs by the pages that it touches, so an index holds
// only the runs that it is for, and one index serves every filter of a listing (see buckets.ts).
//
// The columns of `runs` are those of `RunRow`, with times in milliseconds. `start_key` is `[process, key]` as JSON,
// `seq` is that of the last entry, and `announced_seq` that of the last one that a hook has dealt with. Topics,
// message keys, subscriptions' ids, and decisions' subjects and answerers are digests. The `body` of a snapshot,
// source, message or decision is sealed as a commit's is (see encoding.ts).
const tables = `
  CREATE TABLE store.runs (
    id TEXT PRIMARY KEY,
    number INTEGER NOT NULL,
    start_key TEXT,
    seq INTEGER NOT NULL,
    bucket INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    wake_at INTEGER,
    inbox_rank INTEGER,
    open_count INTEGER NOT NULL,
    open_since INTEGER,
    notice_seq INTEGER NOT NULL,
    announced_seq INTEGER NOT NULL
  ) WITHOUT ROWID;
  CREATE UNIQUE INDEX store.runs_by_key ON runs (start_key) WHERE start_key IS NOT NULL;
  CREATE INDEX store.runs_latest ON runs (bucket, updated_at, id);
  CREATE INDEX store.runs_inbox ON runs (bucket, inbox_rank, id, updated_at) WHERE inbox_rank IS NOT NULL;
  CREATE INDEX store.runs_due ON runs (wake_at, id) WHERE wake_at IS NOT NULL;
  CREATE INDEX store.runs_unannounced ON runs (id) WHERE notice_seq > announced_seq;
  CREATE TABLE store.buckets (
    bucket INTEGER PRIMARY KEY,
    process TEXT NOT NULL,
    status TEXT NOT NULL,
    lanes TEXT NOT NULL,
    UNIQUE (process, status, lanes)
  );
  CREATE TABLE store.commits (place INTEGER PRIMARY KEY, body TEXT NOT NULL);
  CREATE TABLE store.snapshots (number INTEGER PRIMARY KEY, seq INTEGER NOT NULL, body TEXT NOT NULL);
  CREATE TABLE store.sources (hash TEXT PRIMARY KEY, body TEXT NOT NULL);
  PRAGMA store.application_id = ${applicationId};`;

// In format 1, `wake_at` is a timer's time or a retry's. It counts as both until the run's next commit.
const toFormat2 = `
  ALTER TABLE store.runs ADD timer_at INTEGER;
  UPDATE store.runs SET timer_at = wake_at WHERE wake_at > 0;
  CREATE INDEX store.runs_timers ON runs (timer_at, id) WHERE timer_at IS NOT NULL;
  CREATE INDEX store.runs_by_number ON runs (number);

  CREATE TABLE store.decisions (
    place INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    subject TEXT NOT NULL,
    answerer TEXT NOT NULL,
    at INTEGER NOT NULL,
    withdrawal TEXT,
    body TEXT NOT NULL
  );
  CREATE INDEX store.decisions_by_answerer ON decisions (subject, answerer, at, place);
  CREATE INDEX store.decisions_by_subject ON decisions (subject, at, place);
  CREATE INDEX store.decisions_in_order ON decisions (at, place);

  ALTER TABLE store.runs ADD correlation TEXT;
  CREATE UNIQUE INDEX store.runs_by_correlation ON runs (correlation) WHERE correlation IS NOT NULL;
  CREATE TABLE store.subscriptions (
    run TEXT,
    id TEXT,
    topic TEXT NOT NULL,
    since INTEGER NOT NULL,
    PRIMARY KEY (run, id)
  ) WITHOUT ROWID;
  CREATE INDEX store.subscriptions_by_topic ON subscriptions (topic, since, run);
  CREATE TABLE store.messages (
    place INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    key TEXT,
    topic TEXT NOT NULL,
    state TEXT NOT NULL,
    published_at INTEGER NOT NULL,
    expires_at INTEGER NOT NULL,
    correlation TEXT,
    run TEXT,
    body TEXT NOT NULL
  );
  CREATE UNIQUE INDEX store.messages_by_key ON messages (key) WHERE key IS NOT NULL;
  CREATE INDEX store.messages_pending ON messages (topic) WHERE state != 'done';
  CREATE INDEX store.messages_expiring ON messages (expires_at) WHERE ${clearable};
  CREATE TABLE store.keyed_values (
    space TEXT,
    key TEXT,
    body TEXT NOT NULL,
    run TEXT,
    expires_at INTEGER,
    PRIMARY KEY (space, key)
  ) WITHOUT ROWID;
  CREATE INDEX store.keyed_values_expiring ON keyed_values (expires_at) WHERE expires_at IS NOT NULL;
  CREATE TABLE store.journal_index (
    number INTEGER,
    name TEXT,
    seq INTEGER NOT NULL,
    PRIMARY KEY (number, name)
  ) WITHOUT ROWID;
  ${partiesSchema}`;

/** Each takes a store from the format that is its index to the next. */
const migrations = [tables, toFormat2];
const storeFormat = migrations.length;

/** Creates or migrates the store. Anything but a store that this release can read is refused unwritten. */
export function ensureSchema(connection: Connection): void {
  const format = connection.reading(() => formatOf(connection));
  // Half the usual page wastes less room around a commit, and makes each touched page cheaper to log.
  // A checkpoint writes each changed page once, so a log of 8 MB saves writing the same index pages again and again.
  // `fullfsync` is for macOS, where a plain sync leaves the data in the drive's cache.
  connection.exec(`
    PRAGMA store.page_size = 2048;
    PRAGMA store.synchronous = FULL;
    PRAGMA fullfsync = ON;
    PRAGMA store.journal_mode = WAL;
    PRAGMA wal_autocheckpoint = 4000;
    PRAGMA store.journal_size_limit = ${16 * 1024 * 1024};`);
  if (format === storeFormat) return;
  connection.transaction(() => {
    for (const migration of migrations.slice(formatOf(connection))) connection.exec(migration);
    connection.exec(`PRAGMA store.user_version = ${storeFormat}`);
  });
}

/** 0 for an empty file. */
function formatOf(connection: Connection): number {
  const ask = (sql: string): number => connection.get<[number]>(sql)![0];
  const objects = ask('SELECT count(*) FROM store.sqlite_schema');
  const application = ask('PRAGMA store.application_id');
  const format = ask('PRAGMA store.user_version');
  if (objects === 0 && application === 0 && format === 0) return 0;
  if (application !== applicationId) throw notAStore(connection.file, "another program's SQLite database");
  if (format > storeFormat) {
    const problem = `expected a store of format ${storeFormat}, but found format ${format}.`;
    throw storeError('NEWER_FORMAT', connection.file, `${problem} It was left as it is. Upgrade Parley.`);
  }
  if (format < 1) throw notAStore(connection.file, `one of the unknown format ${format}`);
  // Fails if a table is gone.
  connection.exec('SELECT 1 FROM runs, buckets, commits, snapshots, sources LIMIT 0');
  return format;
}
