import { decisionColumns, sqlDecisions } from '../contract/decision-sql.ts';
import type { DecisionStore, StoredDecision } from '../contract/decisions.ts';
import type { Database } from './database.ts';

export function postgresDecisions(database: Database): DecisionStore {
  const query = (sql: string, values: readonly unknown[]): Promise<readonly StoredDecision[]> =>
    database.query<StoredDecision>(sql, [...values]);
  return sqlDecisions({ name: `${database.address.schema}.decisions`, select: query, change: query });
}

/** A CTE for a commit's statement. `parameter` is the placeholder of its decisions, as a JSON list. */
export function rememberSql(schema: string, parameter: string): string {
  const given = `json_to_recordset(${parameter}::json) AS (id text, subject text, answerer text, at float8, body text)`;
  return `remembered AS (
    INSERT INTO ${schema}.decisions (${decisionColumns})
    SELECT ${decisionColumns} FROM ROWS FROM (${given}) WITH ORDINALITY
    WHERE EXISTS (SELECT FROM moved) ORDER BY ordinality ON CONFLICT DO NOTHING)`;
}
