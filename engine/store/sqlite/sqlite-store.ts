import { setTimeout as sleep } from 'node:timers/promises';
import { finalStatuses } from '../../api/run.ts';
import type { OutboxScope } from '../contract/outbox.ts';
import { escaped } from '../contract/escaped.ts';
import {
  startKey,
  type Commit,
  type JournalPage,
  type RunHead,
  type RunRow,
  type StoredRun,
} from '../contract/journals.ts';
import type { Position, RunQuery, Tally } from '../contract/listings.ts';
import { pollWork } from '../contract/poll.ts';
import type { Queue, Work } from '../contract/queue.ts';
import type { Store } from '../contract/store.ts';
import { SharedJournals } from '../sharing/shared-journals.ts';
import { bucketFilter, Buckets, matchingBuckets } from './buckets.ts';
import { Connection } from './connection.ts';
import { sqliteDecisions } from './decisions.ts';
import { seal, unseal } from './encoding.ts';
import { damagedRow } from './failure.ts';
import {
  appendCommit,
  damagedJournal,
  deleteRuns,
  loadRun,
  lookUp,
  readHead,
  readPage,
  readStretch,
} from './journals.ts';
import { countRuns, dueRuns, indexMovedRuns, listRuns, runWithKey, unannouncedRuns } from './listings.ts';
import { SqliteMessages } from './messages.ts';
import { setParties } from './parties.ts';
import { ensureSchema } from './schema.ts';
import { sqliteValues } from './values.ts';
import { WorkerLocks } from './worker-locks.ts';

export async function openSqliteStore(file: string): Promise<Store> {
  const connection = new Connection(file);
  try {
    return await connection.write(() => {
      const path = connection.attach();
      ensureSchema(connection);
      return new SqliteStore(connection, new WorkerLocks(path));
    });
  } catch (thrown) {
    connection.close();
    throw thrown;
  }
}

const prunable = `FROM runs INDEXED BY runs_latest WHERE bucket IN (${matchingBuckets}) AND updated_at <= ?4`;
/** Runs deleted in one transaction: other writers get their turn in between. */
const pruneBatch = 500;

class SqliteStore implements Store {
  readonly decisions: Store['decisions'];
  readonly messages: Store['messages'];
  readonly values: Store['values'];
  readonly #db: Connection;
  readonly #workers: WorkerLocks;
  readonly #journals: SharedJournals;

  constructor(connection: Connection, workers: WorkerLocks) {
    this.decisions = sqliteDecisions(connection);
    this.messages = new SqliteMessages(connection);
    this.values = sqliteValues(connection);
    this.#db = connection;
    this.#workers = workers;
    const buckets = new Buckets(connection);
    this.#journals = new SharedJournals({
      commit: (commit, index) =>
        connection.write(() => appendCommit(connection, commit, buckets.of(commit.row), index)),
      load: (run) => connection.read(() => loadRun(connection, run)),
      page: (run, after, until) => connection.read(() => readPage(connection, run, after, until)),
      stretch: (run, stretch) => connection.read(() => readStretch(connection, run, stretch)),
      damage: (run) => damagedJournal(connection, run),
    });
  }

  commit(commit: Commit): Promise<boolean> {
    return this.#journals.commit(commit);
  }

  load(run: string): Promise<StoredRun | undefined> {
    return this.#journals.load(run);
  }

  page(run: string, after: number, until?: number): Promise<JournalPage | undefined> {
    return this.#journals.page(run, after, until);
  }

  lookUp(run: string, names: readonly string[]): Promise<readonly number[]> {
    return this.#db.read(() => lookUp(this.#db, run, names));
  }

  head(run: string): Promise<RunHead | undefined> {
    return this.#db.read(() => readHead(this.#db, run));
  }

  findByKey(process: string, key: string): Promise<string | undefined> {
    return this.#db.read(() => runWithKey(this.#db, startKey(process, key)));
  }

  list(query: RunQuery): Promise<readonly Position[]> {
    return this.#db.read(() => listRuns(this.#db, query));
  }

  setParties(row: RunRow, seq: number): Promise<void> {
    return this.#db.write(() => setParties(this.#db, row, seq));
  }

  due(queue: Queue, now: number): Promise<readonly string[]> {
    return this.#db.read(() => dueRuns(this.#db, queue, now));
  }

  countEntries(runs: readonly string[]): Promise<number> {
    const sum = 'SELECT total(seq) FROM runs WHERE id IN (SELECT value FROM json_each(?))';
    return this.#db.read(() => this.#db.get<[number]>(sum, [JSON.stringify(runs.map(escaped))])![0]);
  }

  countRuns(): Promise<readonly Tally[]> {
    return this.#db.read(() => countRuns(this.#db));
  }

  async prune(until: number, dryRun: boolean): Promise<number> {
    const values = [...bucketFilter({ statuses: finalStatuses }), until];
    if (dryRun) return this.#db.read(() => this.#db.get<[number]>(`SELECT count(*) ${prunable}`, values)![0]);
    const find = `SELECT id, number ${prunable} LIMIT ${pruneBatch}`;
    const removeSome = (): number => {
      const runs = this.#db.all<[id: string, number: number]>(find, values);
      deleteRuns(this.#db, runs);
      return runs.length;
    };
    for (let total = 0; ; await sleep(5)) {
      const removed = await this.#db.write(() => this.#db.transaction(removeSome));
      total += removed;
      if (removed < pruneBatch) return total;
    }
  }

  keepSources(texts: ReadonlyMap<string, string>): Promise<void> {
    // A text that is there already writes nothing, and one that was damaged is mended.
    const keep = `INSERT INTO sources VALUES (?, ?)
      ON CONFLICT DO UPDATE SET body = excluded.body WHERE body != excluded.body`;
    return this.#db.write(() =>
      this.#db.transaction(() => {
        for (const [hash, text] of texts) this.#db.run(keep, [escaped(hash), seal(text)]);
      }),
    );
  }

  source(hash: string): Promise<string | undefined> {
    return this.#db.read(() => {
      const find = 'SELECT body FROM sources WHERE hash = ?';
      const found = this.#db.get<[unknown]>(find, [escaped(hash)]);
      if (found === undefined) return undefined;
      const text = unseal(found[0]);
      if (typeof text !== 'string') throw damagedRow(this.#db.file, `the kept copy of the file ${hash}`);
      return text;
    });
  }

  registerWorker(): Promise<string> {
    if (this.#workers.own !== undefined) return Promise.resolve(this.#workers.own);
    return this.#db.write(() => this.#db.transaction(() => this.#workers.acquire()));
  }

  isAlive(worker: string): Promise<boolean> {
    return this.#db.read(() => this.#workers.isHeld(worker));
  }

  work(work: Work): Promise<void> {
    return pollWork(this, work);
  }

  async unannounced(
    after: string,
    limit: number,
    scope: OutboxScope = 'questions',
  ): ReturnType<Store['unannounced']> {
    if (scope === 'any') await this.#db.write(() => this.#db.exec(indexMovedRuns));
    return this.#db.read(() => unannouncedRuns(this.#db, after, limit, scope));
  }

  announced(run: string): Promise<number> {
    const find = 'SELECT announced_seq FROM runs WHERE id = ?';
    return this.#db.read(() => this.#db.get<[number]>(find, [escaped(run)])?.[0] ?? 0);
  }

  async markAnnounced(run: string, seq: number): Promise<void> {
    const mark = 'UPDATE runs SET announced_seq = ?2 WHERE id = ?1 AND announced_seq < ?2';
    await this.#db.write(() => this.#db.run(mark, [escaped(run), seq]));
  }

  async close(): Promise<void> {
    this.#workers.release();
    this.#db.close();
  }
}
