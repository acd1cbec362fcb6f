import { insertDecision, sqlDecisions } from '../contract/decision-sql.ts';
import type { DecisionStore, StoredDecision } from '../contract/decisions.ts';
import type { Commit } from '../contract/journals.ts';
import { numbered, type Connection } from './connection.ts';
import { seal, unseal } from './encoding.ts';
import { damagedRow } from './failure.ts';

type Row = [string, string, string, at: number, body: unknown, withdrawal: string | null, isReplaced: number];

const insert = numbered(insertDecision('decisions'));

/** Call it in the commit's transaction. */
export function commitDecisions(connection: Connection, { decisions = [] }: Commit<unknown>): void {
  for (const { id, subject, answerer, at, body } of decisions)
    connection.run(insert, [id, subject, answerer, at, seal(body), null]);
}

export function sqliteDecisions(connection: Connection): DecisionStore {
  function decisionIn([id, subject, answerer, at, sealed, withdrawal, isReplaced]: Row): StoredDecision {
    const body = unseal(sealed);
    if (typeof body !== 'string') throw damagedRow(connection.file, `the remembered decision ${id}`);
    return { id, subject, answerer, at, body, withdrawal, isReplaced: isReplaced === 1 };
  }
  const store = sqlDecisions({
    name: 'decisions',
    select: (sql, values) =>
      connection.read(() => connection.all<Row>(numbered(sql), values).map(decisionIn)),
    change: (sql, values) => connection.write(() => connection.run(numbered(sql), values)),
  });
  return { ...store, add: (decision) => store.add({ ...decision, body: seal(decision.body) }) };
}
