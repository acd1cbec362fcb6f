import type { Commit } from '../contract/journals.ts';
import type { StoredEntry } from '../sharing/parts.ts';
import type { Address } from './address.ts';
import { concernsMessages, messageParts } from './commit-messages.ts';
import { rememberSql } from './decisions.ts';
import { dequeueSql, enqueueSql } from './jobs.ts';

/** What decides the text of a commit's statement. */
export interface CommitForm {
  readonly isNew: boolean;
  readonly steps: 'none' | 'runnable' | 'claimed';
  readonly hasTimerJob: boolean;
  readonly hasSnapshot: boolean;
  readonly hasMessages: boolean;
  readonly hasDecisions: boolean;
  readonly hasIndex: boolean;
}

export function commitForm(commit: Commit<StoredEntry>, hasIndex: boolean): CommitForm {
  const { row, entries, snapshot } = commit;
  // A time before 1970 is below 0.
  const hasJob = (time: number | undefined): boolean => time !== undefined && time <= 0;
  const steps = row.isClaimed ? 'claimed' : 'runnable';
  return {
    isNew: entries[0]!.seq === 1,
    steps: hasJob(row.wakeAt) ? steps : 'none',
    hasTimerJob: hasJob(row.timerAt),
    hasSnapshot: snapshot !== undefined,
    hasMessages: concernsMessages(commit),
    hasDecisions: commit.decisions !== undefined,
    hasIndex,
  };
}

/**
 * The CTE `moved` takes the run's row lock, and is empty if another commit came first. The others select from it.
 * `Journals.commit` has the parameters.
 */
export function commitSql(address: Address, form: CommitForm): string {
  const { isNew, steps, hasTimerJob, hasSnapshot, hasMessages, hasDecisions, hasIndex } = form;
  const { schema } = address;
  // Every commit has the first 16 parameters. The others follow in the order in which they are taken here.
  let parameters = 16;
  const next = (): string => `$${++parameters}`;
  const messages = hasMessages ? messageParts(schema, next()) : undefined;
  const { locks = [], condition = 'true', writes = [] } = messages ?? {};
  const earlier = isNew ? 'NULL::text[]' : 'claimants';
  const claimants = `CASE WHEN ${steps === 'none'} THEN NULL WHEN $14::text IS NULL THEN ${earlier}
    ELSE array_append(array_remove(${earlier}, $14), $14) END`;
  const columns =
    'seq, bucket, updated_at, wake_at, inbox_rank, notice_seq, open_count, open_since, timer_at, claimants, correlation, parties';
  const given = `$2, $3, $4, $5, $6, $7, $8, $9, $13, ${claimants}, $15, $16::text[]`;
  const move = isNew
    ? `INSERT INTO ${schema}.runs (id, ${columns}, start_key, announced_seq)
       SELECT $1, ${given}, $12, ${next()} WHERE ${condition} ON CONFLICT DO NOTHING`
    : `UPDATE ${schema}.runs SET (${columns}) = (${given}) WHERE id = $1 AND seq = $12 AND ${condition}`;

  const parts = [...locks, `moved AS (${move} RETURNING id, seq)`, ...writes];
  if (steps !== 'none') parts.push(`steps AS (${enqueueSql(address, 'steps', steps === 'claimed')})`);
  else if (!isNew) parts.push(`steps AS (${dequeueSql(address, 'steps')})`);
  if (hasTimerJob) parts.push(`timers AS (${enqueueSql(address, 'timers', false)})`);
  else if (!isNew) parts.push(`timers AS (${dequeueSql(address, 'timers')})`);
  if (hasDecisions) parts.push(rememberSql(schema, next()));
  if (hasIndex) {
    parts.push(`indexed AS (
      INSERT INTO ${schema}.journal_index
      SELECT named.seq, id, name FROM moved, unnest(${next()}::text[], ${next()}::integer[]) named (name, seq)
      ON CONFLICT (run, name) DO UPDATE SET seq = excluded.seq)`);
  }
  if (hasSnapshot) {
    parts.push(`cached AS (
      INSERT INTO ${schema}.snapshots SELECT id, ${next()}, ${next()} FROM moved
      ON CONFLICT (run) DO UPDATE SET seq = excluded.seq, state = excluded.state)`);
  }
  return `WITH ${parts.join(', ')}
    INSERT INTO ${schema}.commits (run, seq, token, entries) SELECT id, seq, $10, $11 FROM moved RETURNING seq`;
}
