import { escaped } from '../contract/escaped.ts';
import { hasMoved } from '../contract/outbox.ts';
import type { Store } from '../contract/store.ts';
import { SharedJournals } from '../sharing/shared-journals.ts';
import { addressOf } from './address.ts';
import { Database } from './database.ts';
import { postgresDecisions } from './decisions.ts';
import { dueColumns } from './jobs.ts';
import { Journals } from './journals.ts';
import { Leases } from './leases.ts';
import { Listings } from './listings.ts';
import { PostgresMessages } from './messages.ts';
import { ensureSchema, formatOf } from './migrate.ts';
import { postgresValues } from './values.ts';
import { workJobs } from './work-jobs.ts';

export async function postgresStoreExists(url: string): Promise<boolean> {
  const database = new Database(addressOf(url));
  try {
    return (await formatOf(database)) !== undefined;
  } finally {
    await database.close();
  }
}

export async function openPostgresStore(url: string): Promise<Store> {
  const database = new Database(addressOf(url));
  try {
    await ensureSchema(database);
  } catch (error) {
    await database.close();
    throw error;
  }
  const { schema } = database.address;
  const listings = new Listings(database);
  const journals = new Journals(database, listings);
  const shared = new SharedJournals(journals);
  const leases = new Leases(database);

  return {
    commit: (commit) => shared.commit(commit),
    load: (run) => shared.load(run),
    page: (run, after, until) => shared.page(run, after, until),
    lookUp: (run, names) => journals.lookUp(run, names),
    head: (run) => journals.head(run),
    findByKey: (process, key) => journals.findByKey(process, key),
    list: (query) => listings.list(query),
    setParties: (row, seq) => listings.setParties(row, seq),
    countEntries: (runs) => listings.countEntries(runs),
    countRuns: () => listings.countRuns(),
    prune: (until, dryRun) => listings.prune(until, dryRun),
    async due(queue, now) {
      const sql = `SELECT id FROM ${schema}.runs WHERE ${dueColumns[queue]} <= $1 ORDER BY ${dueColumns[queue]}`;
      return (await database.query<{ id: string }>(sql, [now])).map(({ id }) => id);
    },

    async keepSources(texts) {
      // In one order, so that two workers cannot each wait for a row of the other's.
      await database.query(
        `INSERT INTO ${schema}.sources SELECT * FROM unnest($1::text[], $2::text[]) ORDER BY 1
         ON CONFLICT DO NOTHING`,
        [[...texts.keys()].map(escaped), [...texts.values()].map((text) => JSON.stringify(text))],
      );
    },
    async source(hash) {
      const sql = `SELECT body FROM ${schema}.sources WHERE hash = $1`;
      const [found] = await database.query<{ body: string }>(sql, [escaped(hash)]);
      return found && (JSON.parse(found.body) as string);
    },

    decisions: postgresDecisions(database),
    messages: new PostgresMessages(database),
    values: postgresValues(database),

    registerWorker: () => leases.registerWorker(),
    isAlive: (worker) => leases.isAlive(worker),
    work: (work) => workJobs(database, leases, work),

    unannounced: (after, limit, scope) =>
      database.query(
        `SELECT id AS run, announced_seq AS announced FROM ${schema}.runs
         WHERE ${scope === 'any' ? hasMoved : 'notice_seq > announced_seq'} AND id > $1 ORDER BY id LIMIT $2`,
        [after, limit],
      ),
    async announced(run) {
      const sql = `SELECT announced_seq AS seq FROM ${schema}.runs WHERE id = $1`;
      return (await database.query<{ seq: number }>(sql, [escaped(run)]))[0]?.seq ?? 0;
    },
    isAnnouncer: () => leases.isAnnouncer(),
    async markAnnounced(run, seq) {
      const sql = `UPDATE ${schema}.runs SET announced_seq = $2 WHERE id = $1 AND announced_seq < $2`;
      await database.query(sql, [escaped(run), seq]);
    },

    async close() {
      await leases.close();
      await database.close();
    },
  };
}
