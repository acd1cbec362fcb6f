import {
  clearable,
  messageColumns,
  messageInRow,
  rowOfMessage,
  type MessageRow,
} from '../contract/message-sql.ts';
import type { MessageState, MessageStore, StoredMessage, Subscriber } from '../contract/messages.ts';
import type { Database } from './database.ts';

const messagesPerDeletion = 1_000;

/**
 * The column `state`, in a form that fits no partial index. On old statistics the planner takes those for empty,
 * and would read every kept message to find one.
 */
export const unindexedState = 'concat(state)';

/** A message's columns as one `MessageRow`. */
const asRow = `json_build_array(${messageColumns}) AS row`;

export class PostgresMessages implements MessageStore {
  readonly #database: Database;
  readonly #schema: string;

  constructor(database: Database) {
    this.#database = database;
    this.#schema = database.address.schema;
  }

  subscribers(topic: string, after: Subscriber | undefined, limit: number): Promise<Subscriber[]> {
    return this.#database.query(
      `SELECT run, since FROM ${this.#schema}.subscriptions WHERE topic = $1 AND (since, run) > ($2, $3)
       ORDER BY since, run LIMIT $4`,
      [topic, after?.since ?? -Infinity, after?.run ?? '', limit],
    );
  }

  async findByCorrelation(correlation: string): Promise<string | undefined> {
    const sql = `SELECT id FROM ${this.#schema}.runs WHERE correlation = $1`;
    return (await this.#database.query<{ id: string }>(sql, [correlation]))[0]?.id;
  }

  async add(message: StoredMessage): Promise<StoredMessage | undefined> {
    const added = await this.#database.query(
      `INSERT INTO ${this.#schema}.messages (${messageColumns}) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
       ON CONFLICT DO NOTHING RETURNING id`,
      rowOfMessage(message),
    );
    if (added.length > 0) return message;
    // A statement of its own, since the first cannot see a row that it had to wait for.
    const sql = `SELECT ${asRow} FROM ${this.#schema}.messages WHERE id = $1 OR key = $2`;
    return (await this.#messages(sql, [message.id, message.key]))[0];
  }

  async get(id: string): Promise<StoredMessage | undefined> {
    return (await this.#messages(`SELECT ${asRow} FROM ${this.#schema}.messages WHERE id = $1`, [id]))[0];
  }

  firstKept(topics: readonly string[], now: number): Promise<StoredMessage[]> {
    // With a range for the topic, only its own index gives this order. "state = 'kept'" would fit another.
    return this.#messages(
      `SELECT ${asRow} FROM unnest($1::text[]) AS wanted, LATERAL (
         SELECT * FROM ${this.#schema}.messages
         WHERE topic BETWEEN wanted AND wanted AND state <> 'done' AND state <> 'spreading' AND expires_at > $2
         ORDER BY topic, place LIMIT 1
       ) first ORDER BY place`,
      [topics, now],
    );
  }

  async #messages(sql: string, values: unknown[]): Promise<StoredMessage[]> {
    return (await this.#database.query<{ row: MessageRow }>(sql, values)).map(({ row }) => messageInRow(row));
  }

  async deliverable(now: number): Promise<string[]> {
    const schema = this.#schema;
    // Scalar subqueries are looked up row by row. For EXISTS, the planner may read all subscriptions into a hash.
    const found = await this.#database.query<{ id: string }>(
      `SELECT id FROM ${schema}.messages
       WHERE state <> 'done' AND (state = 'spreading' OR expires_at > $1 AND (
         (SELECT true FROM ${schema}.subscriptions WHERE topic = messages.topic ORDER BY since LIMIT 1)
         OR correlation IS NOT NULL AND (SELECT id FROM ${schema}.runs WHERE correlation = messages.correlation) IS NULL))
       ORDER BY place`,
      [now],
    );
    return found.map(({ id }) => id);
  }

  async finish(id: string, state: MessageState, body: string): Promise<void> {
    const sql = `UPDATE ${this.#schema}.messages SET state = 'done', body = $3 WHERE id = $1 AND ${unindexedState} = $2`;
    await this.#database.query(sql, [id, state, body]);
  }

  async remove(id: string, state: MessageState): Promise<boolean> {
    const sql = `DELETE FROM ${this.#schema}.messages WHERE id = $1 AND ${unindexedState} = $2 RETURNING id`;
    return (await this.#database.query(sql, [id, state])).length > 0;
  }

  list(after: number, limit: number): Promise<{ id: string; place: number }[]> {
    return this.#database.query(
      `SELECT id, place::float8 FROM ${this.#schema}.messages WHERE messages.place > $1 ORDER BY messages.place LIMIT $2`,
      [after, limit],
    );
  }

  clearExpired(until: number): Promise<void> {
    return this.#deleteWhere(`${clearable} AND expires_at <= $1`, until);
  }

  prune(until: number): Promise<void> {
    const isUnused = `NOT EXISTS (SELECT FROM ${this.#schema}.runs WHERE runs.id = messages.run)`;
    return this.#deleteWhere(`state <> 'kept' AND published_at <= $1 AND ${isUnused}`, until);
  }

  async #deleteWhere(condition: string, time: number): Promise<void> {
    const messages = `${this.#schema}.messages`;
    const sql = `DELETE FROM ${messages} WHERE place = ANY (ARRAY(
      SELECT place FROM ${messages} WHERE ${condition} LIMIT ${messagesPerDeletion} FOR UPDATE SKIP LOCKED
    )) RETURNING place`;
    for (let count = messagesPerDeletion; count === messagesPerDeletion;)
      count = (await this.#database.once(sql, [time])).length;
  }
}
