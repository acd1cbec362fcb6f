import { sqlValues } from '../contract/value-sql.ts';
import type { ValueStore } from '../contract/values.ts';
import type { Database } from './database.ts';

export function postgresValues(database: Database): ValueStore {
  const { schema } = database.address;
  const name = `${schema}.keyed_values`;
  return {
    ...sqlValues({
      name,
      select: (sql, values) => database.query(sql, [...values]),
      change: async (sql, values) => (await database.query(`${sql} RETURNING 1`, [...values])).length > 0,
    }),
    async spaces() {
      const found = await database.once<{ space: string }>(`SELECT DISTINCT space FROM ${name}`);
      return found.map(({ space }) => space);
    },
    async prune() {
      await database.once(
        `DELETE FROM ${name} WHERE run IS NOT NULL AND NOT EXISTS (SELECT FROM ${schema}.runs WHERE id = run)`,
      );
    },
  };
}
