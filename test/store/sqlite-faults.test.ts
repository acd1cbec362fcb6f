import { fork } from 'node:child_process';
import { once } from 'node:events';
import {
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DatabaseSync } from '@photostructure/sqlite';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { ParleyError } from '../../engine/values/errors.ts';
import { Connection } from '../../engine/store/sqlite/connection.ts';
import { isBusy } from '../../engine/store/sqlite/failure.ts';
import { ensureSchema } from '../../engine/store/sqlite/schema.ts';
import { openSqliteStore } from '../../engine/store/sqlite/sqlite-store.ts';
import { scratch } from '../support/scratch.ts';
import { commitOf, entriesOf, notes } from './commits.ts';
import { sql, sqlValue } from './sql.ts';

const newFile = () => join(scratch(), 'runs.db');

async function open(file: string) {
  const store = await openSqliteStore(file);
  onTestFinished(() => store.close());
  return store;
}

/** A closed store with the runs `a` and `b`, of three commits each, and a source. */
async function filled() {
  const file = newFile();
  const store = await open(file);
  await store.keepSources(new Map([['hash', 'a diagram']]));
  for (const id of ['a', 'b']) {
    for (const from of [1, 3, 5]) await store.commit(commitOf({ id, key: id, wakeAt: 1 }, from, from + 1));
  }
  await store.close();
  return file;
}

const failure = (code: string, file: string, words: string) => ({
  code,
  details: { file },
  message: expect.stringMatching(new RegExp(`^${file}: .*${words}`)),
});

describe('the driver', () => {
  function connect() {
    const connection = new Connection(newFile());
    onTestFinished(() => connection.close());
    connection.attach();
    ensureSchema(connection);
    return connection;
  }

  test('has SQLite 3.51.3 or later, as earlier ones can lose commits when two programs reset the log', () => {
    const [version] = connect().get<[string]>('SELECT sqlite_version()')!;
    expect(version.localeCompare('3.51.3', 'en', { numeric: true })).toBeGreaterThanOrEqual(0);
  });

  test('syncs the log at every commit, which it is not built to do by default', () => {
    const connection = connect();
    connection.all('SELECT * FROM runs');
    expect(connection.get('PRAGMA store.journal_mode')).toEqual(['wal']);
    expect(connection.get('PRAGMA store.synchronous')).toEqual([2]);
  });

  test('is understood when it meets a lock, however the statement is run', () => {
    const connection = connect();
    const other = new DatabaseSync(connection.file);
    onTestFinished(() => other.close());
    other.exec('BEGIN IMMEDIATE');
    for (const method of ['exec', 'run', 'get', 'all'] as const) {
      expect(() => connection[method]('DELETE FROM sources RETURNING hash')).toThrow(
        expect.toSatisfy(isBusy),
      );
    }
  });
});

describe('opening', () => {
  test('makes missing folders, and takes a name that looks like a URI as a name', async () => {
    const file = join(scratch(), 'a b', "é'", 'file:runs?mode=ro#%41.db');
    const [first, second] = [await open(file), await open(file)];
    expect(await first.commit(commitOf({ id: 'a' }))).toBe(true);
    expect(await second.isAlive(await first.registerWorker())).toBe(true);
    await Promise.all([first.close(), second.close()]);
    expect(readdirSync(dirname(file))).toEqual(['file:runs?mode=ro#%41.db']);
  });

  test('takes an empty file for a new store', async () => {
    const store = await open(join(scratch({ 'runs.db': '' }), 'runs.db'));
    expect(await store.commit(commitOf({ id: 'a' }))).toBe(true);
  });

  test.each<[string, string, string, (file: string) => void]>([
    [
      'a newer format',
      'NEWER_FORMAT',
      'found format 3',
      (file) => sql(file, 'PRAGMA store.user_version = 3'),
    ],
    ['text', 'STORE_DAMAGED', 'not a SQLite database', (file) => writeFileSync(file, 'notes\n'.repeat(999))],
    ['a single byte', 'STORE_DAMAGED', 'too short', (file) => writeFileSync(file, '\n')],
    ['a store cut at a page', 'STORE_DAMAGED', 'cut short', (file) => truncateSync(file, 8192)],
    ['a store cut inside a page', 'STORE_DAMAGED', 'cut short', (file) => truncateSync(file, 1000)],
    ['a store that lacks a table', 'STORE_DAMAGED', 'damaged', (file) => sql(file, 'DROP TABLE runs')],
    [
      "another program's database",
      'STORE_DAMAGED',
      "another program's",
      (file) => {
        truncateSync(file);
        sql(file, 'CREATE TABLE store.runs (miles)');
      },
    ],
  ])('refuses %s and leaves it as it is', async (_, code, words, spoil) => {
    const file = await filled();
    spoil(file);
    const before = readFileSync(file);
    await expect(openSqliteStore(file)).rejects.toMatchObject(failure(code, file, words));
    expect(readFileSync(file).equals(before)).toBe(true);
    expect(readdirSync(dirname(file))).toEqual(['runs.db']);
  });

  test('refuses a folder, and a path through a file', async () => {
    const folder = scratch({ plain: 'text' });
    await expect(open(folder)).rejects.toMatchObject(failure('STORE_UNAVAILABLE', folder, 'found a folder'));
    const file = join(folder, 'plain', 'runs.db');
    await expect(open(file)).rejects.toMatchObject(failure('STORE_UNAVAILABLE', file, 'Check the path'));
  });
});

describe('closing', () => {
  test.runIf(process.platform === 'linux')('lets go of every file at once', async () => {
    const file = await filled();
    const store = await open(file);
    await store.registerWorker();
    await store.commit(commitOf({ id: 'a' }));
    await store.load('a');
    const held = () =>
      readdirSync('/proc/self/fd').filter((fd) => {
        try {
          return readlinkSync(`/proc/self/fd/${fd}`).startsWith(file);
        } catch {
          return false;
        }
      });
    expect(held()).not.toEqual([]);
    await store.close();
    expect(held()).toEqual([]);
    expect(readdirSync(dirname(file))).toEqual(['runs.db']);
    await expect(store.load('a')).rejects.toMatchObject({ code: 'CLOSED' });
  });
});

describe('damage', () => {
  test.each([
    ['a changed word', `UPDATE commits SET body = replace(body, 'entry 3 of a', 'entry 3 of z')`],
    ['bytes that are not text', `UPDATE commits SET body = CAST(x'fffe' AS TEXT) WHERE body LIKE '%3 of a%'`],
    ['a lost first commit', `DELETE FROM commits WHERE body LIKE '%1 of a%'`],
    ['a lost middle commit', `DELETE FROM commits WHERE body LIKE '%3 of a%'`],
    ['a lost last commit', `DELETE FROM commits WHERE body LIKE '%5 of a%'`],
    ['a wrong length', `UPDATE runs SET seq = 4 WHERE id = 'a'`],
  ])('%s in a journal is reported, and spares other runs', async (_, spoil) => {
    const file = await filled();
    sql(file, spoil);
    const store = await open(file);
    await expect(entriesOf(store, 'a', 0)).rejects.toMatchObject({
      ...failure('STORE_DAMAGED', file, 'journal of run a'),
      details: { run: 'a' },
    });
    expect(await store.commit(commitOf({ id: 'b' }, 7))).toBe(true);
    expect(await entriesOf(store, 'b', 0)).toEqual(notes('b', 1, 7));
  });

  test.each([
    ['cut short', 'substr(body, 1, length(body) - 9)'],
    ['with changed bytes', `unhex(substr(hex(body), 1, 200) || '0000' || substr(hex(body), 205))`],
  ])('a compressed commit %s is reported', async (_, spoilt) => {
    const file = await filled();
    const store = await open(file);
    await store.commit(commitOf({ id: 'a' }, 7, 60));
    sql(file, `UPDATE commits SET body = ${spoilt} WHERE typeof(body) = 'blob'`);
    await expect(store.page('a', 6)).rejects.toMatchObject(
      failure('STORE_DAMAGED', file, 'journal of run a'),
    );
  });

  test.each(["body = replace(body, 'state', 'stale')", 'seq = 3', 'seq = 99'])(
    'a damaged snapshot (%s) is passed over',
    async (change) => {
      const file = await filled();
      const store = await open(file);
      await store.commit({ ...commitOf({ id: 'a' }, 7), snapshot: { seq: 7, state: 'state' } });
      sql(file, `UPDATE snapshots SET ${change}`);
      expect(await store.load('a')).toEqual({ entries: notes('a', 1, 7), last: 7 });
    },
  );

  test('a new run does not take the place of one that has lost all of its commits', async () => {
    const file = await filled();
    sql(file, `DELETE FROM commits WHERE body LIKE '% of b%'`);
    const store = await open(file);
    await store.commit(commitOf({ id: 'c' }, 1, 6));
    await expect(store.load('b')).rejects.toMatchObject({ code: 'STORE_DAMAGED' });
    await store.commit(commitOf({ id: 'b', status: 'cancelled' }, 7));
    expect(await store.prune(1, false)).toBe(1);
    expect(await entriesOf(store, 'c', 0)).toEqual(notes('c', 1, 6));
  });

  test('a damaged source is reported, and mended by keeping it again', async () => {
    const file = await filled();
    sql(file, `UPDATE sources SET body = replace(body, 'a diagram', 'a dragram')`);
    const store = await open(file);
    await expect(store.source('hash')).rejects.toMatchObject(failure('STORE_DAMAGED', file, 'hash'));
    await store.keepSources(new Map([['hash', 'a diagram']]));
    expect(await store.source('hash')).toBe('a diagram');
  });

  test('a changed byte anywhere never gives a wrong journal, or an error without a code', async () => {
    const sound = readFileSync(await filled());
    const file = newFile();
    const used = [...sound.keys()].filter((index) => sound[index] !== 0);
    const seen = new Set<string>();
    for (let n = 0; n < used.length; n += 11) {
      writeFileSync(file, sound.with(used[n]!, sound[used[n]!]! ^ (n % 2 ? 0x80 : 0x01)));
      let store;
      try {
        store = await openSqliteStore(file);
        await store.list({ order: 'latest', limit: 9 });
        await store.due('steps', 1);
        await store.findByKey('Process', 'a');
        for (const id of ['a', 'b'])
          expect([notes(id, 1, 6), undefined]).toContainEqual(await entriesOf(store, id, 0));
      } catch (thrown) {
        if (!(thrown instanceof ParleyError)) throw thrown;
        seen.add(thrown.code);
      } finally {
        await store?.close();
      }
    }
    expect(seen).toContain('STORE_DAMAGED');
  });
});

describe('sharing', () => {
  test('lets four programs create, use and close a store at the same moment', async () => {
    const folder = scratch();
    const openers = [1, 2, 3, 4].map(() =>
      fork(new URL('opener.mjs', import.meta.url), [folder, '10'], { execArgv: [] }),
    );
    const ended = Promise.all(openers.map(async (opener) => (await once(opener, 'exit'))[0]));
    await Promise.all(openers.map((opener) => once(opener, 'message')));
    const first = Date.now() + 100;
    for (const opener of openers) opener.send(first);
    expect(await ended).toEqual([0, 0, 0, 0]);
    const kept = readdirSync(folder).map((n) =>
      sqlValue(join(folder, n, 'runs.db'), 'SELECT count(*) FROM sources'),
    );
    expect(kept).toEqual(Array(10).fill(4));
  });

  test('waits for a lock without blocking the event loop, and reads meanwhile', async () => {
    const file = await filled();
    const store = await open(file);
    const other = new DatabaseSync(file);
    other.exec('BEGIN IMMEDIATE');
    const committed = store.commit(commitOf({ id: 'a' }, 7));
    expect(await Promise.race([committed, sleep(150, 'waiting')])).toBe('waiting');
    expect(await entriesOf(store, 'a', 0)).toEqual(notes('a', 1, 6));
    other.close();
    expect(await committed).toBe(true);
    expect(await store.commit(commitOf({ id: 'b' }, 7))).toBe(true);
    expect(await entriesOf(await open(file), 'b', 6)).toEqual(notes('b', 7, 7));
  });

  test('lets only the first of many waiting writers ask for the lock, and keeps their order', async () => {
    const file = await filled();
    const connection = new Connection(file);
    onTestFinished(() => connection.close());
    connection.attach();
    const other = new DatabaseSync(file);
    other.exec('BEGIN IMMEDIATE');
    const asked: number[] = [];
    const writers = [...Array(50).keys()];
    const written = writers.map((writer) =>
      connection.write(() => {
        asked.push(writer);
        return connection.transaction(() => writer);
      }),
    );
    await expect.poll(() => asked.length).toBeGreaterThan(3);
    expect(new Set(asked)).toEqual(new Set([0]));
    expect(connection.get('PRAGMA busy_timeout')).toEqual([0]);
    other.close();
    expect(await Promise.all(written)).toEqual(writers);
    expect(asked.slice(-50)).toEqual(writers);
  });

  test('gives the event loop a turn between writers, and goes on after one that fails', async () => {
    const store = await open(await filled());
    const happened: string[] = [];
    setImmediate(() => happened.push('event loop'));
    const commits = [commitOf({ id: 'c' }), commitOf({ id: 'd', updatedAt: NaN }), commitOf({ id: 'e' })];
    await Promise.allSettled(
      commits.map((commit) => store.commit(commit).then(() => happened.push(commit.row.id))),
    );
    expect(happened).toEqual(['c', 'event loop', 'e']);
  });

  test('gives up on all waiting writers together when the lock has been held for 30 seconds', async () => {
    const file = await filled();
    const store = await open(file);
    const other = new DatabaseSync(file);
    onTestFinished(() => other.close());
    other.exec('BEGIN IMMEDIATE');
    const commits = ['c', 'd', 'e'].map((id) =>
      store.commit(commitOf({ id })).catch((error: unknown) => error),
    );
    const later = vi.spyOn(performance, 'now').mockReturnValue(performance.now() + 30_001);
    onTestFinished(() => later.mockRestore());
    const locked = failure('STORE_UNAVAILABLE', file, 'keeps the store locked');
    expect(await Promise.all(commits)).toMatchObject([locked, locked, locked]);
  });

  test('finds a worker through a symbolic link to the file or to its folder', async () => {
    const folder = scratch();
    mkdirSync(join(folder, 'real'));
    symlinkSync(join(folder, 'real'), join(folder, 'linked'));
    symlinkSync(join(folder, 'real', 'runs.db'), join(folder, 'link.db'));
    const worker = await (await open(join(folder, 'link.db'))).registerWorker();
    expect(await (await open(join(folder, 'linked', 'runs.db'))).isAlive(worker)).toBe(true);
  });

  test("clears away dead workers' files, and no others", async () => {
    const folder = scratch({ 'runs.db-worker-1-0000000a': '', 'runs.db-worker-notes': 'mine' });
    const first = await (await open(join(folder, 'runs.db'))).registerWorker();
    const second = await (await open(join(folder, 'runs.db'))).registerWorker();
    const left = readdirSync(folder).flatMap((name) => name.split('-worker-').slice(1));
    expect(left.sort()).toEqual([first, second, 'notes'].sort());
  });
});
