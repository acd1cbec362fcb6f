import type { KeyedValue, ValueStore } from './values.ts';

type Values = readonly (string | number | null)[];

export interface ValueRow {
  readonly key: string;
  readonly body: string;
  readonly run: string | null;
  readonly expires_at: number | null;
}

/** What differs between the SQL stores. Statements number their parameters `$1`, `$2` and so on. */
export interface ValueTable {
  readonly name: string;
  readonly select: (sql: string, values: Values) => Promise<readonly ValueRow[]>;
  /** False if it changed no row. */
  readonly change: (sql: string, values: Values) => Promise<boolean>;
}

/** All but the two methods that go through the whole table. */
export function sqlValues({ name, select, change }: ValueTable): Omit<ValueStore, 'spaces' | 'prune'> {
  const ofSpace = `SELECT key, body, run, expires_at FROM ${name} WHERE space = $1`;
  const isUnchanged = 'space = $1 AND key = $2 AND body = $3';
  const read = async (sql: string, values: Values): Promise<KeyedValue[]> =>
    (await select(sql, values)).map(valueIn);
  return {
    get: async (space, key) => (await read(`${ofSpace} AND key = $2`, [space, key]))[0],
    list: (space, after, limit) =>
      read(`${ofSpace} AND key > $2 ORDER BY key LIMIT $3`, [space, after, limit]),
    set(space, key, from, { text, run = null, expiresAt = null }) {
      const insert = `INSERT INTO ${name} VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING`;
      const update = `UPDATE ${name} SET body = $4, run = $5, expires_at = $6 WHERE ${isUnchanged}`;
      return from === undefined
        ? change(insert, [space, key, text, run, expiresAt])
        : change(update, [space, key, from, text, run, expiresAt]);
    },
    remove: (space, key, from) => change(`DELETE FROM ${name} WHERE ${isUnchanged}`, [space, key, from]),
    async clearExpired(until) {
      await change(`DELETE FROM ${name} WHERE expires_at <= $1`, [until]);
    },
  };
}

function valueIn({ key, body, run, expires_at: expiresAt }: ValueRow): KeyedValue {
  return { key, text: body, ...(run !== null && { run }), ...(expiresAt !== null && { expiresAt }) };
}
