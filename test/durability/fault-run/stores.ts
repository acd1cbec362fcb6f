// What the fault run can do to each kind of store, and how it reads the tables without Parley.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { inflateRawSync } from 'node:zlib';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, onTestFinished, type TestContext } from 'vitest';
import { relayTo } from '../../postgres/relay.ts';
import { ownPostgres } from '../../postgres/server.ts';
import { scratch } from '../../support/scratch.ts';

export const leaseSeconds = 2;

export interface RunRow {
  id: string;
  status: string;
  seq: number;
  wake_at: number | null;
  timer_at: number | null;
  notice_seq: number;
  announced_seq: number;
}

export interface TestedStore {
  store: string;
  /** Whether a worker that is frozen loses its steps. */
  hasLeases: boolean;
  faults: Record<string, () => Promise<void>>;
  rows(): Promise<RunRow[]>;
  /** Every run's entries, by its id. */
  journals(): Promise<Map<string, any[]>>;
  /** For what only this kind of store has. */
  checkTables(): Promise<void>;
}

const columns = 'id, status, seq, wake_at, timer_at, notice_seq, announced_seq';

function byRun(commits: { run: string; entries: any[] }[]) {
  const journals = new Map<string, any[]>();
  for (const { run, entries } of commits) journals.set(run, [...(journals.get(run) ?? []), ...entries]);
  return journals;
}

export async function sqlite(): Promise<TestedStore> {
  const store = join(scratch(), 'runs.db');
  const database = new DatabaseSync(store, { timeout: 30_000 });
  onTestFinished(() => database.close());
  const all = (query: string): any[] => database.prepare(query).all();
  const unpack = (stored: string | Uint8Array) => {
    const body = typeof stored === 'string' ? stored : inflateRawSync(stored).toString();
    const [first, ...items] = JSON.parse(body.slice(body.indexOf(' ')));
    return items
      .filter((item) => typeof item === 'object')
      .map((entry, index) => ({ ...entry, seq: first + index }));
  };
  return {
    store,
    hasLeases: false,
    faults: {
      async 'the write lock is held'() {
        database.exec('BEGIN IMMEDIATE');
        await sleep(500);
        database.exec('ROLLBACK');
      },
    },
    rows: async () => all(`SELECT ${columns} FROM runs JOIN buckets USING (bucket)`),
    journals: async () =>
      byRun(
        all(
          'SELECT id, body FROM runs JOIN commits ON place BETWEEN number << 32 AND (number + 1) << 32 ORDER BY place',
        ).map(({ id, body }) => ({ run: id, entries: unpack(body) })),
      ),
    checkTables: async () => expect(all('PRAGMA integrity_check')).toMatchObject([{ integrity_check: 'ok' }]),
  };
}

export async function postgres(context: TestContext): Promise<TestedStore> {
  const server = await ownPostgres(context);
  const { store, schema } = server.newStore({ lease: String(leaseSeconds) });
  const relay = await relayTo(store);
  async function cut(isDelivered: boolean) {
    for (let count = 0; count < 10; count++) {
      relay.cutAt({ text: '', isDelivered });
      await sleep(50);
    }
  }
  return {
    store: relay.store,
    hasLeases: true,
    faults: {
      'statements are lost': () => cut(false),
      'answers are lost': () => cut(true),
      async 'the server crashes'() {
        await server.stop();
        await server.start();
      },
    },
    rows: () => server.sql(`SELECT ${columns} FROM ${schema}.runs JOIN ${schema}.buckets USING (bucket)`),
    journals: async () =>
      byRun(await server.sql(`SELECT run, entries::json FROM ${schema}.commits ORDER BY seq`)),
    async checkTables() {
      expect(relay.cuts()).toBeGreaterThan(0);
      expect(await server.sql(`TABLE ${schema}.job`)).toEqual([]);
    },
  };
}
