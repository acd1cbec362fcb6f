import { readFileSync } from 'node:fs';
import PgBoss from 'pg-boss';
import type { databaseAt } from '../support/postgres.ts';

export const fixture = (name: string) =>
  readFileSync(new URL(`../fixtures/format-1/${name}`, import.meta.url), 'utf8');

/**
 * Fills the schema `parley` as the first release left it. The fixture has Parley's own tables; pg-boss's are made
 * here, with the one queue and the jobs of that release.
 */
export async function restoreFormat1({ sql }: ReturnType<typeof databaseAt>) {
  await sql(PgBoss.getConstructionPlans('parley'));
  await sql(`${fixture('postgres.sql')}
    SELECT parley.create_queue('runs', '{"policy": "standard"}');
    CREATE INDEX job_active ON parley.job (started_on) WHERE state = 'active';
    INSERT INTO parley.job (name, id, data, start_after, expire_in, retry_limit, keep_until, policy)
      SELECT 'runs', md5(id)::uuid, jsonb_build_object('run', id, 'wakeAt', wake_at, 'isClaimed', false),
        greatest(now(), to_timestamp(wake_at / 1000)), '15 s', 2147483647, 'infinity', 'standard'
      FROM parley.runs WHERE wake_at IS NOT NULL`);
}
