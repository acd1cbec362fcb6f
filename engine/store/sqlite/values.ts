import type { Commit } from '../contract/journals.ts';
import { valueInRow, type KeyedValue, type ValueRow, type ValueStore } from '../contract/values.ts';
import type { Connection, Value } from './connection.ts';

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
  const select = 'SELECT key, body, run, expires_at FROM keyed_values WHERE space = ?';
  const read = (sql: string, values: readonly Value[]): Promise<KeyedValue[]> =>
    connection.read(() => connection.all<ValueRow>(sql, values).map(valueInRow));
  const write = (sql: string, values: readonly Value[] = []): Promise<boolean> =>
    connection.write(() => connection.run(sql, values) > 0);
  return {
    get: async (space, key) => (await read(`${select} AND key = ?`, [space, key]))[0],
    list: (space, after, limit) => read(`${select} AND key > ? ORDER BY key LIMIT ?`, [space, after, limit]),
    spaces: () =>
      connection.read(() => connection.all<[string]>('SELECT DISTINCT space FROM keyed_values').flat()),
    set(space, key, from, { text, run = null, expiresAt = null }) {
      const insert = 'INSERT INTO keyed_values VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING';
      const update = `UPDATE keyed_values SET (body, run, expires_at) = (?4, ?5, ?6) WHERE ${isUnchanged}`;
      return from === undefined
        ? write(insert, [space, key, text, run, expiresAt])
        : write(update, [space, key, from, text, run, expiresAt]);
    },
    remove: (space, key, from) => write(`DELETE FROM keyed_values WHERE ${isUnchanged}`, [space, key, from]),
    async clearExpired(until) {
      await write('DELETE FROM keyed_values WHERE expires_at <= ?', [until]);
    },
    async prune() {
      await write(
        'DELETE FROM keyed_values WHERE run IS NOT NULL AND NOT EXISTS (SELECT 1 FROM runs WHERE id = run)',
      );
    },
  };
}
