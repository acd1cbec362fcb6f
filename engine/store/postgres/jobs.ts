// A run has one pg-boss job in each queue in which it has a time, and none otherwise. A job says only "look at
// this run": the journal decides what is to be done and by whom, so a job that is fetched twice is harmless.
//
// Jobs are written straight to pg-boss's table, which it documents for use from SQL. `send` with its `db`
// option would need a transaction held open across round trips, and with it the run's row lock.

import type PgBoss from 'pg-boss';
import { escaped } from '../contract/escaped.ts';
import type { RunRow } from '../contract/journals.ts';
import { dueAt, type Queue } from '../contract/queue.ts';
import type { Address } from './address.ts';
import type { Database } from './database.ts';

export const queueNames: Readonly<Record<Queue, string>> = { timers: 'timers', steps: 'runs' };

export interface JobData {
  readonly run: string;
  readonly wakeAt: number;
  readonly isClaimed?: boolean;
}

/** The column of `runs` that says when a run is due in each queue. */
export const dueColumns: Readonly<Record<Queue, string>> = { timers: 'timer_at', steps: 'wake_at' };

export function jobOf(row: RunRow, queue: Queue): JobData | undefined {
  const wakeAt = dueAt(row, queue);
  if (wakeAt === undefined) return undefined;
  return { run: escaped(row.id), wakeAt, isClaimed: queue === 'steps' ? row.isClaimed : undefined };
}

/** With supervision off: its archiving reads the whole table, and no job here is ever left to archive. */
export async function bossOn(database: Database, onError?: (error: unknown) => void): Promise<PgBoss> {
  const { default: Boss } = await import('pg-boss');
  const executeSql: PgBoss.Db['executeSql'] = async (text, values) => {
    try {
      return { rows: await database.once(inDueOrder(text), values) };
    } catch (error) {
      // `fetch` swallows every error.
      onError?.(error);
      throw error;
    }
  };
  return new Boss({ db: { executeSql }, schema: database.address.schema, supervise: false, schedule: false });
}

/**
 * pg-boss fetches in order of creation, which no index of its serves: each fetch sorts all that is due, and
 * a backlog takes quadratic time. Its index is in order of due time, which is also fairer to timers.
 */
function inDueOrder(statement: string): string {
  return statement.replace('ORDER BY created_on, id', 'ORDER BY start_after');
}

export async function installQueues(database: Database): Promise<void> {
  const boss = await bossOn(database);
  await boss.start();
  for (const name of Object.values(queueNames)) await boss.createQueue(name);
}

/** Seconds between looks at a run whose steps are all claimed, in case their worker has died. */
export function watchSeconds({ lease }: Address): number {
  return lease / 3_000;
}

/**
 * The part of a commit that enqueues the job of the run in `moved`; `data` stands for its `JobData`. A job
 * that already says the same keeps its place. It is retried and kept without end, as only a commit ends it.
 */
export function enqueueSql(address: Address, queue: Queue, data: string): string {
  return `
    INSERT INTO ${address.schema}.job AS job
      (name, id, data, start_after, expire_in, retry_limit, keep_until, policy)
    SELECT '${queueNames[queue]}', md5(id)::uuid, ${data},
      CASE WHEN ${data} @> '{"isClaimed": true}' THEN now() + interval '${watchSeconds(address)} s'
        ELSE greatest(now(), to_timestamp(${dueColumns[queue]} / 1000)) END,
      interval '${address.lease} ms', ${2 ** 31 - 1}, 'infinity', 'standard'
    FROM moved
    ON CONFLICT (name, id) DO UPDATE SET
      data = excluded.data, start_after = excluded.start_after, state = 'created', started_on = NULL, retry_count = 0
    WHERE job.data <> excluded.data`;
}

/** The part of a commit that drops the job of the run in `moved`, if it has one. */
export function dequeueSql({ schema }: Address, queue: Queue): string {
  return `DELETE FROM ${schema}.job WHERE name = '${queueNames[queue]}' AND id = (SELECT md5(id)::uuid FROM moved)`;
}

/**
 * Ends a worker's turn with a job. If no commit has replaced it meanwhile, it is due again after a while.
 * `fail` does the same, but with a delay that is fixed or doubles for many hours.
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
  // pg-boss expires a job by deleting and inserting it. A commit in between cannot drop it, and leaves a spare one.
  await database.query(
    `WITH run AS (
       SELECT ${dueColumns[queue]} AS wake_at FROM ${schema}.runs
       WHERE id = $1 AND EXISTS (SELECT FROM ${schema}.job WHERE ${held}) FOR SHARE
     ), needless AS (
       DELETE FROM ${schema}.job WHERE ${held} AND (SELECT wake_at FROM run) IS NULL
     )
     UPDATE ${schema}.job SET state = 'retry', start_after = now() + $2 * interval '1 s'
     WHERE ${held} AND (SELECT wake_at FROM run) IS NOT NULL`,
    [run, seconds],
  );
}

/** pg-boss goes by the server's clock. This releases the timers that are due by one that is ahead of it. */
export async function hasten(database: Database, queue: Queue, now: number): Promise<void> {
  await database.once(
    `UPDATE ${database.address.schema}.job SET start_after = now()
     WHERE name = '${queueNames[queue]}' AND state = 'created' AND start_after > now() AND start_after <= to_timestamp($1)`,
    [(now + 1) / 1000],
  );
}
