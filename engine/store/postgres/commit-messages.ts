import type { Commit } from '../contract/journals.ts';
import { unindexedState } from './messages.ts';

/** The parts of a commit's statement for its subscriptions, the messages that it takes, and its schedule's mark. */
export interface MessageParts {
  /** CTEs that go before `moved`. They lock rows, and so see what a commit that came first has made of them. */
  readonly locks: readonly string[];
  /** The run moves only if this holds. */
  readonly condition: string;
  /** CTEs that select from `moved`. */
  readonly writes: readonly string[];
}

export function concernsMessages({ subscriptions, taken, mark }: Commit<unknown>): boolean {
  return (subscriptions ?? taken ?? mark) !== undefined;
}

/** The one parameter that those parts read. */
export function messageParameter({ subscriptions, taken, mark }: Commit<unknown>): string {
  const { added = [], removed = [] } = subscriptions ?? {};
  const [removesAll, removedIds] = removed === 'all' ? [true, []] : [false, removed];
  return JSON.stringify({
    added,
    removed: removedIds,
    removesAll,
    taken: taken ?? [],
    marks: mark ? [mark] : [],
  });
}

/** `parameter` is the placeholder of `messageParameter`. `$1` is the run. */
export function messageParts(schema: string, parameter: string): MessageParts {
  const field = (name: string): string => `${parameter}::jsonb -> '${name}'`;
  const added = `jsonb_to_recordset(${field('added')}) AS added (id text, topic text, since float8)`;
  const taken = `jsonb_to_recordset(${field('taken')}) AS taken (id text, state text, body text)`;
  const marks = `jsonb_to_recordset(${field('marks')}) AS marks (space text, key text, "from" text, "to" text)`;
  // Arrays keep the planner to the indexes, whatever it guesses the lists to hold.
  const takenIds = `ANY (ARRAY(SELECT id FROM ${taken}))`;
  return {
    locks: [
      // In one order, so that two commits cannot each wait for a row of the other's.
      `kept AS (
        SELECT FROM ${schema}.messages WHERE id = ${takenIds} AND ${unindexedState} = 'kept' ORDER BY id FOR UPDATE)`,
      `unmarked AS (
        SELECT FROM ${schema}.keyed_values JOIN ${marks} USING (space, key)
        WHERE body = "from" FOR UPDATE OF keyed_values)`,
    ],
    condition: `(SELECT count(*) FROM kept) = jsonb_array_length(${field('taken')})
      AND (SELECT count(*) FROM unmarked) = jsonb_array_length(${field('marks')})`,
    writes: [
      `unsubscribed AS (
        DELETE FROM ${schema}.subscriptions WHERE run = (SELECT id FROM moved) AND id = ANY (ARRAY(
          SELECT jsonb_array_elements_text(${field('removed')})
          UNION (SELECT id FROM ${schema}.subscriptions WHERE run = $1 AND (${field('removesAll')})::boolean)
          EXCEPT SELECT id FROM ${added})))`,
      // One statement cannot both delete a row and insert it anew.
      `subscribed AS (
        INSERT INTO ${schema}.subscriptions (run, id, topic, since) SELECT moved.id, added.* FROM moved, ${added}
        ON CONFLICT (run, id) DO UPDATE SET topic = excluded.topic, since = excluded.since)`,
      `took AS (
        UPDATE ${schema}.messages SET state = taken.state, body = taken.body, run = moved.id FROM moved, ${taken}
        WHERE messages.id = taken.id AND messages.id = ${takenIds})`,
      `marked AS (
        UPDATE ${schema}.keyed_values SET body = "to" FROM moved, ${marks}
        WHERE (keyed_values.space, keyed_values.key) = (marks.space, marks.key))`,
    ],
  };
}
