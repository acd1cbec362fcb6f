import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { indexNames } from '../../engine/store/contract/journal-index.ts';
import type { JournalPage, RunRow } from '../../engine/store/contract/journals.ts';
import type { Position, RunQuery } from '../../engine/store/contract/listings.ts';
import { noNotices } from '../../engine/store/contract/outbox.ts';
import type { Store } from '../../engine/store/contract/store.ts';
import { commitOf, entriesOf, notes } from './commits.ts';
import { decisionContract } from './decision-contract.ts';
import { messageContract } from './message-contract.ts';
import { sharingContract } from './sharing-contract.ts';

export interface StoreKind {
  /** Makes an empty store, and gives a function that opens it. Called inside a test. */
  create(): Promise<() => Promise<Store>>;
  /** Whether opening it again reaches the same runs, as another program would. */
  readonly shared: boolean;
}

const awkward = [
  'a\0b',
  'a\0c',
  'a',
  '\ud800',
  '\ud801',
  '\ufffd',
  'é😀',
  `"'\\%_`,
  '\n',
  '__proto__',
  '1',
  '1.0',
  '',
];
const statuses = ['running', 'waiting', 'incident', 'ended', 'failed', 'cancelled', 'stuck'] as const;
const ids = (found: readonly Position[]) => found.map(({ id }) => id);

/** What every store must do. */
export function storeContract(kind: StoreKind) {
  async function opener() {
    const open = await kind.create();
    return async () => {
      const store = await open();
      onTestFinished(() => store.close());
      return store;
    };
  }
  const fresh = async () => (await opener())();

  decisionContract(fresh);
  messageContract(opener, kind.shared);

  describe('journals', () => {
    test('knows nothing of a run that was never committed', async () => {
      const store = await fresh();
      await store.commit(commitOf({ id: 'a' }));
      for (const run of ['b', 'a\0b', 'A', '']) {
        expect(await store.load(run)).toBeUndefined();
        expect(await entriesOf(store, run, 0)).toBeUndefined();
      }
    });

    test('gives entries back in order, from any point', async () => {
      const store = await fresh();
      for (const [from, to] of [
        [1, 3],
        [4, 4],
        [5, 9],
      ] as const) {
        expect(await store.commit(commitOf({ id: 'a' }, from, to))).toBe(true);
        expect(await store.commit(commitOf({ id: 'b' }, from, to))).toBe(true);
      }
      expect(await store.load('a')).toEqual({ entries: notes('a', 1, 9), last: 9 });
      for (let after = 0; after <= 11; after++) {
        expect(await entriesOf(store, 'a', after)).toEqual(notes('a', after + 1, 9));
      }
      expect(await entriesOf(store, 'a', 2 ** 32)).toEqual([]);
    });

    test('writes nothing of a commit that does not follow the last entry', async () => {
      const store = await fresh();
      await store.commit(commitOf({ id: 'a' }, 1, 3));
      const row = { id: 'a', status: 'ended', wakeAt: 0, noticeSeq: 2 } as const;
      for (const from of [1, 2, 3, 5]) {
        const snapshot = { seq: from + 3, state: 'lost' };
        expect(await store.commit({ ...commitOf(row, from, from + 3), snapshot })).toBe(false);
      }
      expect(await store.commit(commitOf({ id: 'unstarted' }, 2))).toBe(false);
      expect(await store.load('a')).toEqual({ entries: notes('a', 1, 3), last: 3 });
      expect(ids(await store.list({ order: 'latest', limit: 9, statuses: ['waiting'] }))).toEqual(['a']);
      expect(await store.due('steps', 1)).toEqual([]);
      expect(await store.unannounced('', 9)).toEqual([]);
      expect(await store.commit(commitOf({ id: 'a' }, 4))).toBe(true);
    });

    test('takes one of several commits made at once', async () => {
      const store = await fresh();
      for (const seq of [1, 2]) {
        const won = await Promise.all([1, 2, 3, 4].map(() => store.commit(commitOf({ id: 'a' }, seq))));
        expect(won.filter(Boolean)).toHaveLength(1);
      }
      expect(await entriesOf(store, 'a', 0)).toEqual(notes('a', 1, 2));
    });

    test('loads from the latest snapshot, and keeps the entries before it', async () => {
      const store = await fresh();
      await store.commit({ ...commitOf({ id: 'a' }, 1, 2), snapshot: { seq: 2, state: 'first' } });
      expect(await store.load('a')).toEqual({ snapshot: { seq: 2, state: 'first' }, entries: [], last: 2 });
      const snapshot = { seq: 4, state: JSON.stringify(awkward) };
      await store.commit({ ...commitOf({ id: 'a' }, 3, 5), snapshot });
      await store.commit(commitOf({ id: 'a' }, 6));
      expect(await store.load('a')).toEqual({ snapshot, entries: notes('a', 5, 6), last: 6 });
      expect(await entriesOf(store, 'a', 0)).toEqual(notes('a', 1, 6));
    });

    test('gives a long journal in pages of a few megabytes, each of whole commits', async () => {
      const store = await fresh();
      const journal = [];
      for (let seq = 1; seq < 14; seq += 2) {
        const { row, entries } = commitOf({ id: 'a' }, seq);
        const { at } = entries[0]!;
        const move = { ...entries[0]!, text: 'x'.repeat(1_500_000) };
        const consequence = { seq: seq + 1, at, type: 'withdrawn', request: 'A:1' } as const;
        journal.push(move, consequence);
        await store.commit({ row, entries: [move, consequence] });
      }
      const seqs = (page?: JournalPage) => page?.entries.map(({ seq }) => seq);
      expect(seqs(await store.load('a'))).toEqual([1, 2, 3, 4, 5, 6]);
      expect(seqs(await store.page('a', 6))).toEqual([7, 8, 9, 10, 11, 12]);
      expect(await store.page('a', 13)).toEqual({ entries: [journal[13]], last: 14 });
      expect(isDeepStrictEqual(await entriesOf(store, 'a', 0), journal)).toBe(true);
    });

    test('ends a page with the commit that has the last entry wanted', async () => {
      const store = await fresh();
      for (const from of [1, 4, 7]) await store.commit(commitOf({ id: 'a' }, from, from + 2));
      expect(await store.page('a', 1, 6)).toEqual({ entries: notes('a', 2, 6), last: 9 });
      expect(await store.page('a', 7, 99)).toEqual({ entries: notes('a', 8, 9), last: 9 });
    });

    test('indexes the latest closing of each request and element in a long journal, until it is pruned', async () => {
      const store = await fresh();
      const requests = [...awkward.map((text) => `${text}:1/A:1`), `${'long'.repeat(2_000)}:1/A:1`];
      const closings = (status: 'waiting' | 'ended', from: number, ids: readonly string[]) => {
        const { row, entries } = commitOf({ id: 'a', status }, from, from + ids.length - 1);
        const type = 'withdrawn' as const;
        return {
          row,
          entries: entries.map(({ seq, at }, index) => ({ seq, at, type, request: ids[index]! })),
        };
      };
      const lookUp = (run: string, target: string) => store.lookUp(run, [indexNames.closed(target)]);
      await store.commit(commitOf({ id: 'a' }, 1, 300));
      await store.commit(closings('waiting', 301, requests));
      const last = 301 + requests.length;
      await store.commit(closings('ended', last, ['A:2']));
      expect(await store.commit(closings('ended', last, ['A:3']))).toBe(false);
      for (const [index, request] of requests.entries())
        expect(await lookUp('a', request)).toEqual([301 + index]);
      expect([await lookUp('a', 'A'), await lookUp('a', 'A:3'), await lookUp('b', 'A')]).toEqual([
        [last],
        [],
        [],
      ]);
      await store.prune(2, false);
      await store.commit(commitOf({ id: 'a' }));
      expect(await lookUp('a', 'A')).toEqual([]);
    });

    test('keeps the start key of the first commit until the run is pruned', async () => {
      const store = await fresh();
      await store.commit(commitOf({ id: 'a', key: 'k' }));
      await store.commit(commitOf({ id: 'a', status: 'cancelled' }, 2));
      expect(await store.findByKey('Process', 'k')).toBe('a');
      await store.prune(1, false);
      expect(await store.findByKey('Process', 'k')).toBeUndefined();
    });

    test('knows how a run stands without its journal', async () => {
      const store = await fresh();
      await store.commit(commitOf({ id: 'a', process: 'é\0"' }, 1, 2));
      await store.commit(commitOf({ id: 'a', process: 'é\0"', status: 'incident', updatedAt: 1.8e12 }, 3));
      expect(await store.head('a')).toEqual({
        process: 'é\0"',
        status: 'incident',
        updatedAt: 1.8e12,
        last: 3,
      });
      expect(await store.head('b')).toBeUndefined();
    });

    test('keeps any JSON, with its keys in order', async () => {
      const store = await fresh();
      const values = [...fc.sample(fc.jsonValue(), { seed: 4, numRuns: 100 }), ...awkward, 'x'.repeat(2e6)];
      const json = JSON.stringify(
        [...values, JSON.parse('{"z":1,"__proto__":{"seq":2},"at":3}')].map((output, index) => {
          const at = new Date(index >> 2).toISOString();
          return { seq: index + 1, at, type: 'resolved', request: 'A:1', resolver: 'outside', output };
        }),
      );
      await store.commit({ ...commitOf({ id: 'a' }), entries: JSON.parse(json) });
      expect(JSON.stringify(await entriesOf(store, 'a', 0)) === json).toBe(true);
    });
  });

  describe('start keys', () => {
    test('are unique within a process, for as long as the run is kept', async () => {
      const store = await fresh();
      expect(await store.commit(commitOf({ id: 'a', key: 'k' }))).toBe(true);
      expect(await store.commit(commitOf({ id: 'a', key: 'k', status: 'ended' }, 2))).toBe(true);
      expect(await store.commit(commitOf({ id: 'b', key: 'k' }))).toBe(false);
      expect(await store.load('b')).toBeUndefined();
      expect(await store.commit(commitOf({ id: 'c', key: 'k', process: 'Other' }))).toBe(true);
      expect(await store.findByKey('Process', 'k')).toBe('a');
      expect(await store.findByKey('Other', 'k')).toBe('c');
      expect(await store.findByKey('Process', 'K')).toBeUndefined();
    });
  });

  test("tells users' texts apart, whatever is in them", async () => {
    const store = await fresh();
    for (const [n, text] of awkward.entries()) {
      expect(await store.commit(commitOf({ id: `k${n}`, key: text }))).toBe(true);
      expect(await store.commit(commitOf({ id: `p${n}`, key: 'k', process: text }))).toBe(true);
      expect(await store.commit(commitOf({ id: `l${n}`, lanes: ['first', text] }))).toBe(true);
      await store.keepSources(new Map([[`hash${n}`, text]]));
    }
    for (const [n, text] of awkward.entries()) {
      expect(await store.findByKey('Process', text)).toBe(`k${n}`);
      expect(await store.findByKey(text, 'k')).toBe(`p${n}`);
      expect(ids(await store.list({ order: 'latest', limit: 9, process: text }))).toEqual([`p${n}`]);
      expect(ids(await store.list({ order: 'latest', limit: 9, lane: text }))).toEqual([`l${n}`]);
      expect(await store.source(`hash${n}`)).toBe(text);
    }
  });

  test('lists, page by page, what filtering and sorting the latest rows would give', async () => {
    const store = await fresh();
    const maybe = <T>(value: fc.Arbitrary<T>) => fc.option(value, { nil: undefined, freq: 2 });
    const time = fc.integer({ min: 0, max: 12 }).map((step) => 1.9e12 + step);
    const parties = ['ana', 'ben', '{"a", b}\\\0\ud800', 'é'.repeat(3_000)];
    const row = fc.record({
      status: fc.constantFrom(...statuses),
      updatedAt: time,
      lanes: fc.subarray(['x', 'y', 'x y']),
      parties: fc.subarray(parties),
      inboxRank: maybe(
        fc.constantFrom(-5, 0, 7, 1.9e12, Number.MAX_SAFE_INTEGER - 1, Number.MAX_SAFE_INTEGER),
      ),
    });
    const rows = new Map<string, RunRow>();
    for (const [n, fields] of fc.sample(row, { seed: 4, numRuns: 120 }).entries()) {
      const id = `r${n % 60}`;
      const commit = commitOf({ ...fields, id, process: `P${n % 3}` }, rows.has(id) ? 2 : 1);
      await store.commit(commit);
      rows.set(id, commit.row);
    }
    const query = fc.record({
      order: fc.constantFrom('latest' as const, 'inbox' as const),
      limit: fc.integer({ min: 1, max: 20 }),
      statuses: maybe(fc.subarray([...statuses])),
      process: maybe(fc.constantFrom('P0', 'P1', 'none')),
      lane: maybe(fc.constantFrom('x', 'x y', 'none')),
      updatedUntil: maybe(time),
      parties: maybe(fc.subarray([...parties, 'none'])),
    });
    const listsRightly = async (asked: RunQuery) => {
      const expected = [...rows.values()]
        .filter((run) => asked.statuses?.includes(run.status) ?? true)
        .filter((run) => run.process === (asked.process ?? run.process))
        .filter((run) => asked.lane === undefined || run.lanes.includes(asked.lane))
        .filter((run) => asked.parties?.some((key) => run.parties!.includes(key)) ?? true)
        .filter((run) => run.updatedAt <= (asked.updatedUntil ?? Infinity))
        .map((run) => ({ id: run.id, rank: asked.order === 'inbox' ? run.inboxRank! : run.updatedAt }))
        .filter(({ rank }) => rank !== undefined)
        .sort((a, b) => a.rank - b.rank || (a.id < b.id ? -1 : 1));
      if (asked.order === 'latest') expected.reverse();
      for (let from = 0; from <= expected.length; from += asked.limit) {
        const page = await store.list({ ...asked, after: expected[from - 1] });
        expect(page).toEqual(expected.slice(from, from + asked.limit));
      }
    };
    await fc.assert(fc.asyncProperty(query, listsRightly), { seed: 4, numRuns: 200 });
  });

  test.each([
    ['steps', 'wakeAt', 'timerAt'],
    ['timers', 'timerAt', 'wakeAt'],
  ] as const)('names the runs whose %s are due, earliest first', async (queue, field, other) => {
    const store = await fresh();
    for (const [id, time] of Object.entries({ a: 30, b: 0, c: undefined, d: 20, e: 31, f: 10 })) {
      await store.commit(commitOf({ id, [field]: time, [other]: 1 }));
    }
    await store.commit(commitOf({ id: 'f', [other]: 1 }, 2));
    expect(await store.due(queue, 30)).toEqual(['b', 'd', 'a']);
  });

  test('counts the entries of some runs together', async () => {
    const store = await fresh();
    for (const [id, last] of Object.entries({ a: 2, b: 3, c: 7 }))
      await store.commit(commitOf({ id }, 1, last));
    expect(await store.countEntries(['a', 'b', 'unknown'])).toBe(5);
    expect(await store.countEntries([])).toBe(0);
  });

  test('counts unfinished runs and their open requests, by process and status', async () => {
    const store = await fresh();
    expect(await store.countRuns()).toEqual([]);
    const process = awkward.join();
    await store.commit(commitOf({ id: 'a', open: { count: 9, since: 1 } }));
    await store.commit(commitOf({ id: 'a', open: { count: 2, since: 1.9e12 + 1 } }, 2));
    await store.commit(commitOf({ id: 'b', lanes: ['x'], open: { count: 1, since: 1.9e12 + 2 } }));
    await store.commit(commitOf({ id: 'c', process, status: 'incident' }));
    await store.commit(commitOf({ id: 'd', status: 'ended' }));
    expect((await store.countRuns()).toSorted((one, other) => one.runs - other.runs)).toEqual([
      { process, status: 'incident', runs: 1, openRequests: 0, openSince: null },
      { process: 'Process', status: 'waiting', runs: 2, openRequests: 3, openSince: 1.9e12 + 1 },
    ]);
  });

  test('prunes finished runs that are old enough, with all that they own', async () => {
    const store = await fresh();
    await store.commit(commitOf({ id: 'recent', status: 'ended', updatedAt: 11 }));
    for (const status of statuses) {
      const commit = commitOf({ id: status, key: status, status, updatedAt: 10, noticeSeq: 1 }, 1, 2);
      await store.commit({ ...commit, snapshot: { seq: 1, state: status } });
    }
    expect(await store.prune(10, true)).toBe(4);
    expect(await store.load('ended')).toBeDefined();
    expect(await store.prune(10, false)).toBe(4);
    expect(await store.prune(10, false)).toBe(0);
    const left = await store.list({ order: 'latest', limit: 9 });
    expect(ids(left)).toEqual(['recent', 'waiting', 'running', 'incident']);
    expect((await store.unannounced('', 9)).map(({ run }) => run)).toEqual([
      'incident',
      'running',
      'waiting',
    ]);
    expect(await entriesOf(store, 'waiting', 0)).toEqual(notes('waiting', 1, 2));
    expect(await store.load('ended')).toBeUndefined();
    expect(await store.findByKey('Process', 'ended')).toBeUndefined();
    expect(await store.commit(commitOf({ id: 'ended' }, 3))).toBe(false);
    expect(await store.commit(commitOf({ id: 'again', key: 'ended' }))).toBe(true);
    expect(await store.load('again')).toEqual({ entries: notes('again', 1, 1), last: 1 });
  });

  test('keeps sources, however often it is given them', async () => {
    const store = await fresh();
    await store.keepSources(new Map());
    await store.keepSources(new Map([['one', '<a/>']]));
    await store.keepSources(new Map(Object.entries({ one: '<a/>', two: '\ufeff<b/>\r\n' })));
    expect(await store.source('one')).toBe('<a/>');
    expect(await store.source('two')).toBe('\ufeff<b/>\r\n');
    expect(await store.source('three')).toBeUndefined();
  });

  test('remembers how far each run was announced', async () => {
    const store = await fresh();
    for (const id of ['c', 'a', 'b']) await store.commit(commitOf({ id, noticeSeq: 2 }, 1, 3));
    await store.commit(commitOf({ id: 'quiet' }));
    expect((await store.unannounced('', 2)).map(({ run }) => run)).toEqual(['a', 'b']);
    expect(await store.unannounced('b', 2)).toEqual([{ run: 'c', announced: 0 }]);
    await store.markAnnounced('a', 3);
    await store.markAnnounced('a', 1);
    await store.markAnnounced('b', 1);
    await store.markAnnounced('gone', 1);
    expect(await Promise.all(['a', 'c', 'gone'].map((run) => store.announced(run)))).toEqual([3, 0, 0]);
    expect(await store.unannounced('', 1)).toEqual([{ run: 'b', announced: 1 }]);
    await store.commit(commitOf({ id: 'a', noticeSeq: 4 }, 4));
    expect(await store.unannounced('', 1)).toEqual([{ run: 'a', announced: 3 }]);
  });

  test('has a new run in no outbox for the notices that it inherits', async () => {
    const store = await fresh();
    await store.commit({ ...commitOf({ id: 'fork', noticeSeq: 2 }, 1, 3), announced: 3 });
    expect([await store.unannounced('', 9), await store.unannounced('', 9, 'any')]).toEqual([[], []]);
    await store.commit({ ...commitOf({ id: 'fork', noticeSeq: 4 }, 4), announced: 4 });
    expect(await store.unannounced('', 9)).toEqual([{ run: 'fork', announced: 3 }]);
  });

  test('lists the runs that have moved only for a hook that wants any entry', async () => {
    const store = await fresh();
    await store.commit(commitOf({ id: 'quiet' }, 1, 3));
    await store.commit(commitOf({ id: 'unreadable', noticeSeq: noNotices }));
    expect(await store.unannounced('', 9, 'any')).toEqual([{ run: 'quiet', announced: 0 }]);
    await store.markAnnounced('quiet', 3);
    expect(await store.unannounced('', 9, 'any')).toEqual([]);
    await store.commit(commitOf({ id: 'quiet' }, 4));
    expect(await store.unannounced('', 9, 'any')).toEqual([{ run: 'quiet', announced: 3 }]);
    expect(await store.unannounced('', 9, 'questions')).toEqual([]);
  });

  describe('workers', () => {
    test('is alive under the name that it enlisted with', async () => {
      const store = await fresh();
      const worker = await store.registerWorker();
      expect(await store.registerWorker()).toBe(worker);
      expect(await store.isAlive(worker)).toBe(true);
      for (const other of ['1-00000000', '../x', '', '\0']) expect(await store.isAlive(other)).toBe(false);
    });

    test('wakes due runs within its concurrency, and stops once they have returned', async () => {
      const store = await fresh();
      const due = ['a', 'b', 'c', 'd', 'e'];
      for (const id of due) await store.commit(commitOf({ id, status: 'running', wakeAt: 0 }));
      await store.commit(commitOf({ id: 'later', wakeAt: Date.now() + 3_600_000, timerAt: 1 }));
      const stop = new AbortController();
      const woken = new Set<string>();
      const errors: unknown[] = [];
      let [active, most] = [0, 0];
      await store.work({
        queue: 'steps',
        concurrency: 2,
        signal: stop.signal,
        now: Date.now,
        onError: (error) => errors.push(error),
        async wake(id) {
          most = Math.max(most, ++active);
          if (woken.add(id).size === due.length) stop.abort();
          await new Promise((resolve) => setTimeout(resolve, 10));
          await store.commit(commitOf({ id }, 2));
          active--;
          return 'done';
        },
      });
      expect({ woken: [...woken].sort(), active, errors }).toEqual({ woken: due, active: 0, errors: [] });
      expect(most).toBeLessThanOrEqual(2);
    });

    test('wakes a run again that was left', async () => {
      const store = await fresh();
      await store.commit(commitOf({ id: 'a', status: 'running', wakeAt: 0 }));
      const stop = new AbortController();
      const woken: unknown[] = [];
      await store.work({
        queue: 'steps',
        concurrency: 1,
        signal: stop.signal,
        now: Date.now,
        onError: (error) => woken.push(error),
        async wake(id) {
          if (woken.push(id) === 2) stop.abort();
          return 'left';
        },
      });
      expect(woken).toEqual(['a', 'a']);
    });
  });

  if (!kind.shared) return;

  describe('opened twice', () => {
    test('keeps everything across a close', async () => {
      const open = await opener();
      const first = await open();
      await first.keepSources(new Map([['hash', 'text']]));
      await first.commit(commitOf({ id: 'a', key: 'k', wakeAt: 5, noticeSeq: 2 }, 1, 2));
      await first.markAnnounced('a', 1);
      await first.close();
      const second = await open();
      expect(await second.load('a')).toEqual({ entries: notes('a', 1, 2), last: 2 });
      expect(await second.source('hash')).toBe('text');
      expect(await second.findByKey('Process', 'k')).toBe('a');
      expect(await second.due('steps', 5)).toEqual(['a']);
      expect(await second.unannounced('', 9)).toEqual([{ run: 'a', announced: 1 }]);
    });

    sharingContract(async () => {
      const open = await opener();
      return [await open(), await open()];
    });

    test('takes one of the commits that race, and shows it to all', async () => {
      const open = await opener();
      const stores = await Promise.all([open(), open(), open()]);
      const started = await Promise.all(
        stores.map((store, n) => store.commit(commitOf({ id: `r${n}`, key: 'k' }))),
      );
      expect(started.filter(Boolean)).toHaveLength(1);
      const id = `r${started.indexOf(true)}`;
      const moved = await Promise.all(stores.map((store) => store.commit(commitOf({ id, key: 'k' }, 2))));
      expect(moved.filter(Boolean)).toHaveLength(1);
      for (const store of stores) expect(await entriesOf(store, id, 0)).toEqual(notes(id, 1, 2));
    });

    test('sees another worker alive until it closes', async () => {
      const open = await opener();
      const [first, second] = [await open(), await open()];
      const worker = await first.registerWorker();
      expect(await second.registerWorker()).not.toBe(worker);
      expect(await second.isAlive(worker)).toBe(true);
      expect(await second.isAlive(worker)).toBe(true);
      await first.close();
      await expect.poll(() => second.isAlive(worker)).toBe(false);
    });
  });
}
