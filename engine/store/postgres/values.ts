import { valueInRow, type KeyedValue, type ValueStore } from '../contract/values.ts';
import type { Database } from './database.ts';

interface Row {
  readonly key: string;
  readonly body: string;
  readonly run: string | null;
  readonly expires_at: number | null;
}

export function postgresValues(database: Database): ValueStore {
  const { schema } = database.address;
  const table = `${schema}.keyed_values`;
  const select = `SELECT key, body, run, expires_at FROM ${table} WHERE space = $1`;
  const isUnchanged = 'space = $1 AND key = $2 AND body = $3';
  const read = async (sql: string, values: unknown[]): Promise<KeyedValue[]> =>
    (await database.query<Row>(sql, values)).map((row) =>
      valueInRow([row.key, row.body, row.run, row.expires_at]),
    );
  const write = async (sql: string, values: unknown[]): Promise<boolean> =>
    (await database.query(`${sql} RETURNING 1`, values)).length > 0;
  return {
    get: async (space, key) => (await read(`${select} AND key = $2`, [space, key]))[0],
    list: (space, after, limit) =>
      read(`${select} AND key > $2 ORDER BY key LIMIT $3`, [space, after, limit]),
    spaces: async () =>
      (await database.once<{ space: string }>(`SELECT DISTINCT space FROM ${table}`)).map(
        ({ space }) => space,
      ),
    set(space, key, from, { text, run = null, expiresAt = null }) {
      const insert = `INSERT INTO ${table} VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING`;
      const update = `UPDATE ${table} SET body = $4, run = $5, expires_at = $6 WHERE ${isUnchanged}`;
      return from === undefined
        ? write(insert, [space, key, text, run, expiresAt])
        : write(update, [space, key, from, text, run, expiresAt]);
    },
    remove: (space, key, from) => write(`DELETE FROM ${table} WHERE ${isUnchanged}`, [space, key, from]),
    async clearExpired(until) {
      await database.query(`DELETE FROM ${table} WHERE expires_at <= $1`, [until]);
    },
    async prune() {
      await database.once(
        `DELETE FROM ${table} WHERE run IS NOT NULL AND NOT EXISTS (SELECT FROM ${schema}.runs WHERE id = run)`,
      );
    },
  };
}
