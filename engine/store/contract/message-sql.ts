// What the two SQL stores have in common for their table `messages`.

import type { StoredMessage } from './messages.ts';

/** In the order of `MessageRow`. */
export const messageColumns = 'id, key, topic, state, published_at, expires_at, correlation, run, body';

export type MessageRow = [
  id: string,
  key: string | null,
  topic: string,
  state: StoredMessage['state'],
  publishedAt: number,
  expiresAt: number,
  correlation: string | null,
  run: string | null,
  body: string,
];

/** The messages that `clearExpired` may delete. An index has this very condition. */
export const clearable = "(state = 'kept' OR (state = 'done' AND key IS NULL))";

export function rowOfMessage(message: StoredMessage): MessageRow {
  const {
    id,
    key = null,
    topic,
    state,
    publishedAt,
    expiresAt,
    correlation = null,
    run = null,
    body,
  } = message;
  return [id, key, topic, state, publishedAt, expiresAt, correlation, run, body];
}

export function messageInRow(row: MessageRow): StoredMessage {
  const [id, key, topic, state, publishedAt, expiresAt, correlation, run, body] = row;
  const optional = { key: key ?? undefined, correlation: correlation ?? undefined, run: run ?? undefined };
  return { id, topic, state, publishedAt, expiresAt, body, ...optional };
}
