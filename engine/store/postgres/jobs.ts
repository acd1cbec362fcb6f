// A run has a pg-boss job in a queue for as long as its time in that queue is 0, which means "now". A later time is
// kept only in the run's row, until a worker finds it due, sets it to 0 and adds the job. So the job table holds only
// what is due or soon will be, and pg-boss's fetch, which goes in order of creation, has no waiting timers to step over.
//
// A job says only "look at this run": the journal decides what is to be done and by whom, so a job that is fetched
// twice is harmless.
//
// Jobs are written straight to pg-boss's table, which it documents for use from SQL. `send` with its `db` option would
// need a transaction held open across round trips, and with it the run's row lock. They are fetched and expired by
// pg-boss's own statements, unchanged. Its class would run the same ones, but refuses a schema's name in quotes,
// which a name such as "user" needs. The module is not a documented one, so the version is pinned.

import plans from 'pg-boss/src/plans.js';
import type { Queue } from '../contract/queue.ts';
import type { Address } from './address.ts';
import type { Database } from './database.ts';

export const queueNames: Readonly<Record<Queue, string>> = { steps: 'runs', timers: 'timers' };

/** The column of `runs` that has a run's time in each queue. */
export const dueColumns: Readonly<Record<Queue, string>> = { steps: 'wake_at', timers: 'timer_at' };

const mostEnqueuedAtOnce = 500;
/** Some hundred jobs, which are quick to read in any order. */
const fewPages = 10;

export interface Job {
  readonly data: { readonly run: string; readonly isClaimed?: boolean };
  readonly retryCount: number;
}

/** Seconds between looks at a run whose steps are all claimed, in case their worker has let go of one. */
export function watchSeconds({ lease }: Address): number {
  return lease / 3_000;
}

/**
 * The part of a statement that gives each run in `moved` a job. A job that already says the same keeps its place.
 * It is retried and kept without end, as only a commit ends it. Its `created_on` is set to the time from which it is
 * due, so that pg-boss's order is that of being due.
 */
export function enqueueSql(address: Address, queue: Queue, isClaimed: boolean): string {
  const dueAt = `now() + interval '${isClaimed ? watchSeconds(address) : 0} s'`;
  return `
    INSERT INTO ${address.schema}.job AS job
      (name, id, data, created_on, start_after, expire_in, retry_limit, keep_until, policy)
    SELECT '${queueNames[queue]}', md5(id)::uuid, jsonb_build_object('run', id, 'isClaimed', ${isClaimed}),
      ${dueAt}, ${dueAt}, interval '${address.lease} ms', ${2 ** 31 - 1}, 'infinity', 'standard'
    FROM moved
    ON CONFLICT (name, id) DO UPDATE SET data = excluded.data, created_on = excluded.created_on,
      start_after = excluded.start_after, state = 'created', started_on = NULL, retry_count = 0
    WHERE job.data <> excluded.data`;
}

/** The part of a commit that drops the job of the run in `moved`, if it has one. */
export function dequeueSql({ schema }: Address, queue: Queue): string {
  return `DELETE FROM ${schema}.job WHERE name = '${queueNames[queue]}' AND id = (SELECT md5(id)::uuid FROM moved)`;
}

/** Gives jobs to the earliest of the runs whose time has come by this worker's clock. */
export async function enqueueDue(database: Database, queue: Queue, now: number): Promise<void> {
  const { address } = database;
  const column = dueColumns[queue];
  await database.once(
    `WITH moved AS (
       UPDATE ${address.schema}.runs SET ${column} = 0 WHERE id = ANY (ARRAY(
         SELECT id FROM ${address.schema}.runs WHERE ${column} > 0 AND ${column} <= $1
         ORDER BY ${column} LIMIT ${mostEnqueuedAtOnce} FOR UPDATE SKIP LOCKED
       )) RETURNING id
     ) ${enqueueSql(address, queue, false)}`,
    [now],
  );
}

/**
 * With statistics from before a backlog came, the planner passes over the index `job_in_order`, and each fetch reads
 * the whole backlog. Autovacuum can take a minute to notice. So they are renewed each time that the queue has doubled.
 */
export async function analyzeIfGrown(database: Database, queue: Queue): Promise<void> {
  const { schema } = database.address;
  const [grown] = await database.query<{ name: string }>(
    `SELECT oid::regclass::text AS name FROM ${schema}.queue
     JOIN pg_class ON oid = to_regclass('${schema}.' || partition_name)
     WHERE name = $1 AND pg_has_role(relowner, 'USAGE')
       AND pg_relation_size(oid) > (2 * relpages + ${fewPages}) * current_setting('block_size')::bigint`,
    [queueNames[queue]],
  );
  if (grown) await database.once(`ANALYZE (SKIP_LOCKED) ${grown.name}`);
}

export function fetchJobs(database: Database, queue: Queue, most: number): Promise<Job[]> {
  const sql = plans.fetchNextJob(database.address.schema)({ includeMetadata: true, priority: false });
  return database.once(sql, [queueNames[queue], most]);
}

/** Makes the jobs of both queues due again that were fetched more than a lease ago. */
export async function expireJobs(database: Database): Promise<void> {
  await database.once(plans.failJobsByTimeout(database.address.schema));
}

/**
 * Ends a worker's turn with a job. If no commit has replaced it meanwhile, it is due again after a while.
 * pg-boss's `fail` does the same, but with a delay that is fixed or doubles for many hours.
 */
export async function giveBack(
  database: Database,
  queue: Queue,
  run: string,
  seconds: number,
): Promise<void> {
  const { schema } = database.address;
  // As text, or the planner walks the index of active jobs, which it takes for empty.
  const held = `name = '${queueNames[queue]}' AND id = md5($1)::uuid AND state::text = 'active'`;
  const dueAt = "now() + $2 * interval '1 s'";
  // A commit cannot drop a job that was added, or expired, while it waited for a lock. That leaves a spare one.
  await database.query(
    `WITH run AS (
       SELECT ${dueColumns[queue]} <= 0 AS is_due FROM ${schema}.runs
       WHERE id = $1 AND EXISTS (SELECT FROM ${schema}.job WHERE ${held}) FOR SHARE
     ), spare AS (
       DELETE FROM ${schema}.job WHERE ${held} AND (SELECT is_due FROM run) IS NOT TRUE
     )
     UPDATE ${schema}.job SET state = 'retry', created_on = ${dueAt}, start_after = ${dueAt}
     WHERE ${held} AND (SELECT is_due FROM run)`,
    [run, seconds],
  );
}
