import type { ScheduleStore } from '../contract/schedules.ts';
import type { Database } from './database.ts';

export function postgresSchedules(database: Database): ScheduleStore {
  const table = `${database.address.schema}.schedules`;
  return {
    async marks() {
      const rows = await database.query<{ id: string; mark: string }>(`SELECT id, mark FROM ${table}`);
      return new Map(rows.map(({ id, mark }) => [id, mark]));
    },
    async setMark(schedule, from, to) {
      const insert = `INSERT INTO ${table} VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING id`;
      const update = `UPDATE ${table} SET mark = $2 WHERE id = $1 AND mark = $3 RETURNING id`;
      const changed = await (from === undefined
        ? database.query(insert, [schedule, to])
        : database.query(update, [schedule, to, from]));
      return changed.length > 0;
    },
  };
}
