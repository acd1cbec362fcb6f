import type { Commit } from '../contract/journals.ts';
import type { ScheduleStore } from '../contract/schedules.ts';
import type { Connection } from './connection.ts';

/** Call it in the commit's transaction, before anything is written. */
export function canMark(connection: Connection, { mark }: Commit): boolean {
  const find = 'SELECT 1 FROM schedules WHERE id = ? AND mark = ?';
  return mark === undefined || connection.get(find, [mark.schedule, mark.from]) !== undefined;
}

const replaceMark = 'UPDATE schedules SET mark = ?3 WHERE id = ?1 AND mark = ?2';

export function commitMark(connection: Connection, { mark }: Commit): void {
  if (mark) connection.run(replaceMark, [mark.schedule, mark.from, mark.to]);
}

export function sqliteSchedules(connection: Connection): ScheduleStore {
  return {
    marks: () =>
      connection.read(() => new Map(connection.all<[string, string]>('SELECT id, mark FROM schedules'))),
    setMark: (schedule, from, to) =>
      connection.write(() =>
        from === undefined
          ? connection.run('INSERT INTO schedules VALUES (?, ?) ON CONFLICT DO NOTHING', [schedule, to]) > 0
          : connection.run(replaceMark, [schedule, from, to]) > 0,
      ),
  };
}
