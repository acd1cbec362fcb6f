import type { Commit } from '../contract/journals.ts';
import { sqlValues, type ValueRow } from '../contract/value-sql.ts';
import type { ValueStore } from '../contract/values.ts';
import { numbered, type Connection, type Value } from './connection.ts';

const isUnchanged = 'space = ?1 AND key = ?2 AND body = ?3';

/** Call it in the commit's transaction, before anything is written. */
export function canMark(connection: Connection, { mark }: Commit<unknown>): boolean {
  const find = `SELECT 1 FROM keyed_values WHERE ${isUnchanged}`;
  return mark === undefined || connection.get(find, [mark.space, mark.key, mark.from]) !== undefined;
}

export function commitMark(connection: Connection, { mark }: Commit<unknown>): void {
  const replace = `UPDATE keyed_values SET body = ?4 WHERE ${isUnchanged}`;
  if (mark) connection.run(replace, [mark.space, mark.key, mark.from, mark.to]);
}

export function sqliteValues(connection: Connection): ValueStore {
  type Row = [key: string, body: string, run: string | null, expiresAt: number | null];
  const rowOf = ([key, body, run, expiresAt]: Row): ValueRow => ({ key, body, run, expires_at: expiresAt });
  const change = (sql: string, values: readonly Value[] = []): Promise<boolean> =>
    connection.write(() => connection.run(numbered(sql), values) > 0);
  return {
    ...sqlValues({
      name: 'keyed_values',
      select: (sql, values) => connection.read(() => connection.all<Row>(numbered(sql), values).map(rowOf)),
      change,
    }),
    spaces: () =>
      connection.read(() => connection.all<[string]>('SELECT DISTINCT space FROM keyed_values').flat()),
    async prune() {
      await change(
        'DELETE FROM keyed_values WHERE run IS NOT NULL AND NOT EXISTS (SELECT 1 FROM runs WHERE id = run)',
      );
    },
  };
}
