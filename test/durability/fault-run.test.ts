// The full size: PARLEY_TEST_ROUNDS=2000 npx vitest run test/durability/fault-run.test.ts
import { join } from 'node:path';
import fc from 'fast-check';
import type { Parley, Run } from 'parley-bpmn';
import { pino } from 'pino';
import { expect, test } from 'vitest';
import { pick } from '../discussion/discuss.ts';
import { parleyWith } from '../support/diagram.ts';
import { password } from '../support/postgres.ts';
import { stepsOf, versions, type Version } from './fault-run/order.ts';
import { leaseSeconds, postgres, sqlite, type RunRow } from './fault-run/stores.ts';
import { supervisedWorkers, until } from './fault-run/workers.ts';
import { rounds } from './site.ts';

const size = rounds(80);
const seed = Number(process.env.PARLEY_TEST_SEED ?? 8);
/** How often each fault is brought about. */
const repeats = Math.ceil(size / 400);
const logger = pino({ level: 'silent' });

interface Order {
  run: Run;
  version: Version;
  /** Its `A_Test` kills the worker. */
  isPoison: boolean;
  /** The replies for which a call resolved. None for a question that is left to its deadline. */
  acknowledged?: string[];
}

/** Repeats a keyed call while the store is away, as the manual says to. */
async function patiently<T>(call: () => Promise<T>): Promise<T> {
  for (;;) {
    try {
      return await call();
    } catch (error: any) {
      if (error.code !== 'STORE_UNAVAILABLE') throw error;
    }
  }
}

async function answer(parley: Parley, { id, open }: Run, text: string): Promise<string[]> {
  try {
    await patiently(() => parley.answer(id, text, { request: open[0]!.id, key: text }));
    return [text];
  } catch (error: any) {
    if (error.code === 'ALREADY_ANSWERED') return [];
    throw error;
  }
}

function checkOrder(
  { run, version, isPoison, acknowledged }: Order,
  row: RunRow,
  journal: any[],
  steps: any[],
) {
  const ofType = (type: string) => journal.filter((entry) => entry.type === type);
  const resolved = new Map(ofType('resolved').map((entry) => [entry.request, entry]));
  expect(row).toMatchObject({ status: isPoison ? 'incident' : 'ended', wake_at: null, timer_at: null });
  expect(journal.map(({ seq }) => seq)).toEqual(Array.from({ length: row.seq }, (_, index) => index + 1));
  expect(resolved.size).toBe(ofType('resolved').length);
  expect(ofType('finished')).toHaveLength(isPoison ? 0 : 1);
  expect(ofType('faulted')).toMatchObject(
    isPoison ? [{ request: 'A_Test:1', error: { code: 'HANDLER_CRASHED' } }] : [],
  );

  if (acknowledged) expect(new Set(acknowledged).size).toBe(1);
  expect(resolved.get(run.open[0]!.id)).toMatchObject(
    acknowledged ? { resolver: 'outside', output: { text: acknowledged[0] } } : { resolver: 'clock' },
  );

  for (const element of stepsOf(version)) {
    const claims = ofType('attempted').filter(({ request }) => request === `${element}:1`);
    const made = steps.filter((step) => step.element === element);
    // Each attempt that was made had a claim of its own, and only the last one's result counts.
    expect(new Set(made.map(({ attempt }) => attempt)).size).toBe(made.length);
    expect(claims.map(({ attempt }) => attempt)).toEqual(
      expect.arrayContaining(made.map(({ attempt }) => attempt)),
    );
    if (isPoison && (element === 'A_Test' || element === 'A_Ship')) continue;
    expect(resolved.get(`${element}:1`).output).toEqual({ [element]: claims.at(-1).attempt });
    expect(new Set(made.map(({ idempotencyKey }) => idempotencyKey)).size).toBe(1);
  }
}

test.for([
  ['SQLite', sqlite],
  ['PostgreSQL', postgres],
] as const)(
  `on %s, ${size} runs lose nothing, double nothing and do not stall, whatever befalls their workers`,
  { timeout: 1_800_000 },
  async ([, open], context) => {
    const tested = await open(context);
    const { store } = tested;
    const workers = supervisedWorkers(store);
    const starters = await Promise.all(
      versions.map((version) => {
        const Order = Object.fromEntries(stepsOf(version).map((step) => [step, () => expect.unreachable()]));
        return parleyWith({
          store,
          logger,
          diagrams: [join(workers.cwd, `v${version}.bpmn`)],
          handlers: { Order },
        });
      }),
    );
    const [left, right] = [await parleyWith({ store, logger }), await parleyWith({ store, logger })];

    /** Two programs answer at once: with the same call, or with replies that contradict each other. */
    async function place(n: number): Promise<Order> {
      const [version, isPoison, isLeft] = [versions[n % 2]!, n % 500 === 11, n % 7 === 0];
      const input = { ...pick, isPoison, deadline: isLeft ? 'PT2S' : 'P90D' };
      const run = await patiently(() => starters[version - 1]!.start('Order', { input, key: `order-${n}` }));
      if (isLeft) return { run, version, isPoison };
      const replies = await Promise.all([answer(left, run, 'pg'), answer(right, run, n % 3 ? 'pg' : 'lite')]);
      return { run, version, isPoison, acknowledged: replies.flat() };
    }

    const faults = {
      ...tested.faults,
      kill: workers.kill,
      'another kill': workers.kill,
      freeze: (dice: number) => workers.freeze(dice, 1_500 * leaseSeconds),
      ...(tested.hasLeases && { overtake: workers.overtake }),
    };
    const plan = Array.from({ length: repeats }, () => Object.values(faults)).flat();
    const [shuffled] = fc.sample(fc.shuffledSubarray(plan, { minLength: plan.length }), { seed, numRuns: 1 });
    const dice = fc.sample(fc.nat(), { seed, numRuns: plan.length });
    const orders: Order[] = [];
    for (const [round, fault] of shuffled!.entries()) {
      await workers.ready();
      const numbers = Array.from({ length: size }, (_, n) => n).filter((n) => n % plan.length === round);
      const [placed] = await Promise.all([Promise.all(numbers.map(place)), fault(dice[round]!)]);
      orders.push(...placed);
    }

    const count = async (holds: (row: RunRow) => boolean) => (await tested.rows()).filter(holds).length;
    const isUnannounced = (row: RunRow) => row.notice_seq > row.announced_seq;
    await until(async () => (await count((row) => row.wake_at !== null || row.timer_at !== null)) === 0);
    // Each worker's hook hangs once, and holds up that one run's notices.
    await until(async () => (await count(isUnannounced)) <= 4);
    await workers.ready();
    expect(await workers.stop()).toEqual([0, 0, 0, 0]);
    const heard = new Set(workers.written('notices').map(({ id }) => id));
    const last = new AbortController();
    const working = left.work({ signal: last.signal, onNotice: ({ id }) => void heard.add(id) });
    await until(async () => (await count(isUnannounced)) === 0);
    last.abort();
    await working;

    const [rows, journals, steps] = [await tested.rows(), await tested.journals(), workers.written('steps')];
    expect(rows).toHaveLength(size);
    let repeated = 0;
    for (const order of orders) {
      const { id } = order.run;
      const [journal, own] = [journals.get(id)!, steps.filter(({ run }) => run === id)];
      checkOrder(
        order,
        rows.find((row) => row.id === id)!,
        journal,
        own,
      );
      for (const { type, seq } of journal) if (type === 'notified') expect(heard).toContain(`${id}/${seq}`);
      const cutOff = own.filter((step) =>
        own.some(({ element, attempt }) => element === step.element && attempt > step.attempt),
      );
      expect(cutOff.filter(({ pid }) => !workers.disturbed.has(pid))).toEqual([]);
      repeated += cutOff.length;
    }
    expect(repeated).toBeGreaterThan(0);
    await tested.checkTables();
    expect(workers.all.map(({ output }) => output.stderr).join()).not.toContain(password);
    await context.annotate(
      `${plan.length} faults, ${workers.all.length - 4} workers died, ${repeated} attempts were cut off`,
    );
  },
);
