import type { DecisionOrder, DecisionStore, StoredDecision } from './decisions.ts';

/** What differs between the SQL stores. Statements number their parameters `$1`, `$2` and so on. */
export interface DecisionTable {
  readonly name: string;
  readonly select: (sql: string, values: readonly (string | number)[]) => Promise<readonly StoredDecision[]>;
  readonly change: (sql: string, values: readonly (string | number | null)[]) => Promise<unknown>;
}

export const decisionColumns = 'id, subject, answerer, at, body';

export const insertDecision = (table: string): string => `
  INSERT INTO ${table} AS there (${decisionColumns}, withdrawal) VALUES ($1, $2, $3, $4, $5, $6)
  ON CONFLICT (id) DO UPDATE SET withdrawal = excluded.withdrawal
  WHERE there.withdrawal IS NULL AND excluded.withdrawal IS NOT NULL`;

const orders: Readonly<Record<DecisionOrder, { readonly by: string; readonly beyond: string }>> = {
  latest: { by: 'ORDER BY at DESC, place DESC', beyond: '<' },
  oldest: { by: 'ORDER BY at, place', beyond: '>' },
};

export function sqlDecisions({ name, select, change }: DecisionTable): DecisionStore {
  const all = `
    SELECT ${decisionColumns}, withdrawal, place <> (
      SELECT place FROM ${name} WHERE subject = own.subject AND answerer = own.answerer ${orders.latest.by} LIMIT 1
    ) AS "isReplaced" FROM ${name} own`;
  return {
    async latest(subject, answerer) {
      const first = `${orders.latest.by} LIMIT 1`;
      const found = await (answerer === undefined
        ? select(`${all} WHERE subject = $1 ${first}`, [subject])
        : select(`${all} WHERE subject = $1 AND answerer = $2 ${first}`, [subject, answerer]));
      return found[0];
    },
    get: async (id) => (await select(`${all} WHERE id = $1`, [id]))[0],
    list(order, after, limit) {
      const { by, beyond } = orders[order];
      if (after === undefined) return select(`${all} ${by} LIMIT $1`, [limit]);
      const isBeyond = `(at, place) ${beyond} (SELECT at, place FROM ${name} WHERE id = $1)`;
      return select(`${all} WHERE ${isBeyond} ${by} LIMIT $2`, [after, limit]);
    },
    async add({ id, subject, answerer, at, body, withdrawal }) {
      await change(insertDecision(name), [id, subject, answerer, at, body, withdrawal]);
    },
    async withdraw(id, withdrawal) {
      await change(`UPDATE ${name} SET withdrawal = $2 WHERE id = $1 AND withdrawal IS NULL`, [
        id,
        withdrawal,
      ]);
    },
  };
}
