import { setTimeout as sleep } from 'node:timers/promises';
import { escaped } from '../contract/escaped.ts';
import type { Commit } from '../contract/journals.ts';
import {
  clearable,
  messageColumns,
  messageInRow,
  rowOfMessage,
  type MessageRow,
} from '../contract/message-sql.ts';
import type { MessageState, MessageStore, StoredMessage, Subscriber } from '../contract/messages.ts';
import type { Connection } from './connection.ts';
import { seal, unseal } from './encoding.ts';
import { damagedRow } from './failure.ts';

/** Messages deleted in one transaction: other writers get their turn in between. */
const deletionBatch = 500;

/** Call it in the commit's transaction, before anything is written. */
export function canTake(connection: Connection, { taken }: Commit<unknown>): boolean {
  const find = "SELECT 1 FROM messages WHERE id = ? AND state = 'kept'";
  return taken?.every(({ id }) => connection.get(find, [id]) !== undefined) ?? true;
}

/** Call it in the commit's transaction, once the run's row is written. */
export function commitMessages(connection: Connection, { row, subscriptions, taken }: Commit<unknown>): void {
  if (subscriptions === undefined && taken === undefined) return;
  const run = escaped(row.id);
  const { added = [], removed = [] } = subscriptions ?? {};
  if (removed === 'all') connection.run('DELETE FROM subscriptions WHERE run = ?', [run]);
  else
    for (const id of removed) connection.run('DELETE FROM subscriptions WHERE run = ? AND id = ?', [run, id]);
  for (const { id, topic, since } of added)
    connection.run('INSERT INTO subscriptions VALUES (?, ?, ?, ?)', [run, id, topic, since]);
  for (const { id, state, body } of taken ?? [])
    connection.run('UPDATE messages SET (state, body, run) = (?, ?, ?) WHERE id = ?', [
      state,
      seal(body),
      run,
      id,
    ]);
}

export class SqliteMessages implements MessageStore {
  readonly #db: Connection;

  constructor(connection: Connection) {
    this.#db = connection;
  }

  subscribers(topic: string, after: Subscriber | undefined, limit: number): Promise<Subscriber[]> {
    const find = `SELECT run, since FROM subscriptions WHERE topic = ? AND (since, run) > (?, ?)
      ORDER BY since, run LIMIT ?`;
    const values = [topic, after?.since ?? Number.MIN_SAFE_INTEGER, after?.run ?? '', limit];
    return this.#db.read(() =>
      this.#db.all<[string, number]>(find, values).map(([run, since]) => ({ run, since })),
    );
  }

  findByCorrelation(correlation: string): Promise<string | undefined> {
    const find = 'SELECT id FROM runs WHERE correlation = ?';
    return this.#db.read(() => this.#db.get<[string]>(find, [correlation])?.[0]);
  }

  add(message: StoredMessage): Promise<StoredMessage | undefined> {
    const insert = `INSERT INTO messages (${messageColumns}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`;
    return this.#db.write(() =>
      this.#db.run(insert, rowOfMessage({ ...message, body: seal(message.body) })) > 0
        ? message
        : this.#find(message.id, message.key),
    );
  }

  get(id: string): Promise<StoredMessage | undefined> {
    return this.#db.read(() => this.#find(id));
  }

  #find(id: string, key?: string): StoredMessage | undefined {
    const find = `SELECT ${messageColumns} FROM messages WHERE id = ? OR key = ?`;
    const row = this.#db.get<MessageRow>(find, [id, key ?? null]);
    return row && this.#unsealed(row);
  }

  #unsealed(row: MessageRow): StoredMessage {
    const message = messageInRow(row);
    const body = unseal(message.body);
    if (typeof body !== 'string') throw damagedRow(this.#db.file, `the published message ${message.id}`);
    return { ...message, body };
  }

  firstKept(topics: readonly string[], now: number): Promise<StoredMessage[]> {
    const find = `SELECT ${messageColumns} FROM messages WHERE place IN (
      SELECT (
        SELECT place FROM messages INDEXED BY messages_pending
        WHERE topic = topics.value AND state != 'done' AND state = 'kept' AND expires_at > ?2 ORDER BY place LIMIT 1
      ) FROM json_each(?1) AS topics) ORDER BY place`;
    return this.#db.read(() =>
      this.#db.all<MessageRow>(find, [JSON.stringify(topics), now]).map((row) => this.#unsealed(row)),
    );
  }

  deliverable(now: number): Promise<string[]> {
    const find = `SELECT id FROM messages INDEXED BY messages_pending
      WHERE state != 'done' AND (state = 'spreading' OR expires_at > ? AND (
        EXISTS (SELECT 1 FROM subscriptions WHERE topic = messages.topic)
        OR correlation IS NOT NULL AND NOT EXISTS (SELECT 1 FROM runs WHERE correlation = messages.correlation)))
      ORDER BY place`;
    return this.#db.read(() => this.#db.all<[string]>(find, [now]).flat());
  }

  async finish(id: string, state: MessageState, body: string): Promise<void> {
    const finish = "UPDATE messages SET state = 'done', body = ? WHERE id = ? AND state = ?";
    await this.#db.write(() => this.#db.run(finish, [seal(body), id, state]));
  }

  remove(id: string, state: MessageState): Promise<boolean> {
    const remove = 'DELETE FROM messages WHERE id = ? AND state = ?';
    return this.#db.write(() => this.#db.run(remove, [id, state]) > 0);
  }

  list(after: number, limit: number): Promise<{ id: string; place: number }[]> {
    const find = 'SELECT id, place FROM messages WHERE place > ? ORDER BY place LIMIT ?';
    return this.#db.read(() =>
      this.#db.all<[string, number]>(find, [after, limit]).map(([id, place]) => ({ id, place })),
    );
  }

  clearExpired(until: number): Promise<void> {
    return this.#deleteWhere(`${clearable} AND expires_at <= ?`, until);
  }

  prune(until: number): Promise<void> {
    const isUnused = 'NOT EXISTS (SELECT 1 FROM runs WHERE runs.id = messages.run)';
    return this.#deleteWhere(`state != 'kept' AND published_at <= ? AND ${isUnused}`, until);
  }

  /** It reads first, so that it takes the write lock only if there is something to delete. */
  async #deleteWhere(condition: string, time: number): Promise<void> {
    const find = `SELECT place FROM messages WHERE ${condition}`;
    const places = await this.#db.read(() => this.#db.all<[number]>(find, [time]).flat());
    const remove = `DELETE FROM messages WHERE ${condition} AND place IN (SELECT value FROM json_each(?))`;
    for (let from = 0; from < places.length; from += deletionBatch) {
      if (from > 0) await sleep(5);
      const batch = JSON.stringify(places.slice(from, from + deletionBatch));
      await this.#db.write(() => this.#db.run(remove, [time, batch]));
    }
  }
}
