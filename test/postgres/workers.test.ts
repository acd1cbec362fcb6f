import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { wait, type Notice, type Parley } from 'parley-bpmn';
import { describe, expect, test } from 'vitest';
import { eventually } from '../durability/site.ts';
import { manualClock } from '../support/clock.ts';
import { command, launch } from '../support/command.ts';
import { password } from '../support/postgres.ts';
import { scratch } from '../support/scratch.ts';
import { gate } from '../support/gate.ts';
import { awaitingWorker, order, program } from './order.ts';
import { ownPostgres, usePostgres } from './server.ts';

const server = usePostgres();
const ended = async (parley: Parley) => (await parley.runs({ status: 'ended', limit: 1000 })).runs.length;
const many = (count: number, input = {}) => Array.from({ length: count }, () => input);

test('a slow step holds up no other, and no more run at once than the concurrency', async () => {
  const { store, schema } = server().newStore();
  await awaitingWorker(store, [{ slow: true }, ...many(40)]);
  const held = gate();
  let [active, most] = [0, 0];
  const worker = await program(store, {
    async A_Ship({ data }) {
      most = Math.max(most, ++active);
      await (data.slow ? held.opened : sleep(5));
      active--;
    },
  });
  void worker.work({ concurrency: 3 });
  await eventually(() => ended(worker)).toBe(40);
  held.open();
  await eventually(() => ended(worker)).toBe(41);
  expect(most).toBe(3);
  expect(await server().sql(`TABLE ${schema}.job`)).toEqual([]);
});

test('a worker without the handlers leaves runs to one that has them, and does its own', async () => {
  const { store, schema } = server().newStore();
  await awaitingWorker(store, many(30));
  const worker = await program(store, {
    A_Approve: () => wait({ prompt: 'Ship?', deadline: 'PT0.2S' }),
  });
  const began = performance.now();
  void worker.work({ concurrency: 1 });
  const { id } = await worker.start('Order');
  await eventually(async () => (await worker.get(id)).open).toMatchObject([{ element: 'A_Ship' }]);
  const [{ turns }] = await server().sql(`SELECT max(retry_count) AS turns FROM ${schema}.job`);
  expect(turns).toBeLessThan((performance.now() - began) / 100);

  void (await program(store, { A_Ship: () => ({}) })).work();
  await eventually(() => ended(worker)).toBe(30);
  expect(worker.log).toEqual([]);
});

test('a deadline and a retry fall due by the clock that was passed in', async () => {
  const clock = manualClock(new Date().toISOString());
  const worker = await program(
    server().newStore().store,
    {
      A_Approve: () => wait({ prompt: 'Ship?', deadline: 'P90D' }),
      A_Ship: ({ attempt }) => (attempt === 1 ? Promise.reject(new Error('not yet')) : { attempt }),
    },
    { clock, policy: { attempts: 2, backoff: 3_600_000 } },
  );
  void worker.work();
  const { id } = await worker.start('Order');
  clock.advance(90 * 86_400_000);
  await eventually(() => worker.get(id)).toMatchObject({ pending: [{ retryAt: expect.any(String) }] });
  clock.advance(3_600_000);
  await eventually(() => worker.get(id)).toMatchObject({ output: { silent: true, attempt: 2 } });
});

test('a step that outlasts its lease and a restart of the server is begun once', async (context) => {
  const own = await ownPostgres(context);
  const { store } = own.newStore({ lease: '2' });
  const [id] = await awaitingWorker(store);
  const held = gate();
  let begun = 0;
  const steps = { A_Ship: () => (begun++, held.opened) };
  const workers = [await program(store, steps), await program(store, steps)];
  for (const worker of workers) void worker.work();
  await eventually(() => begun).toBe(1);
  await own.stop();
  await sleep(2_500);
  await own.start();
  await sleep(3_000);
  held.open();
  await eventually(() => workers[0]!.get(id!)).toMatchObject({ status: 'ended' });
  expect(begun).toBe(1);
  const log = workers.flatMap((worker) => worker.log).join();
  expect(log).toContain('could not use the store');
  expect(log).not.toContain(password);
});

test('one worker at a time announces, and another takes over when it stops', async () => {
  const { store } = server().newStore();
  const steps = { A_Approve: () => wait({ prompt: 'Ship?' }) };
  const workers = [await program(store, steps), await program(store, steps)];
  const heard: { by: number; run: string }[] = [];
  const asked = [(await workers[0]!.start('Order')).id];
  for (const [by, worker] of workers.entries())
    void worker.work({ onNotice: ({ run }: Notice) => (heard.push({ by, run }), sleep(300)) });
  await eventually(() => heard).toHaveLength(1);
  const { by } = heard[0]!;
  await workers[by]!.close();
  asked.push((await workers[1 - by]!.start('Order')).id);
  await eventually(() => heard).toEqual([
    { by, run: asked[0] },
    { by: 1 - by, run: asked[1] },
  ]);
});

describe('parley worker', () => {
  // The first attempt lasts until the process is thawed.
  const handlers = `
    import { appendFileSync } from 'node:fs';
    import { once } from 'node:events';
    export const handlers = { Order: { async A_Ship({ attempt, notify }) {
      const thawed = attempt === 1 && once(process, 'SIGCONT');
      console.error('shipping');
      await thawed;
      notify('attempt ' + attempt);
      appendFileSync('finished', String(attempt));
      return { attempt };
    } } };`;

  async function shipping({ store }: { store: string }, ...options: string[]) {
    const [id] = await awaitingWorker(store);
    const cwd = scratch({ 'order.bpmn': order, 'handlers.mjs': handlers, finished: '' });
    const args = ['worker', '--diagrams', 'order.bpmn', '--handlers', 'handlers.mjs', '--store', store];
    const first = launch([...args, ...options], { cwd });
    await first.prints('shipping');
    const second = await program(store, { A_Ship: ({ attempt }) => ({ attempt }) });
    void second.work();
    const run = () => second.get(id!);
    const finished = () => readFileSync(join(cwd, 'finished'), 'utf8');
    return { first, store, run, finished, journal: () => second.journal(id!) };
  }

  test('that is killed has its step taken over', async () => {
    const { first, run } = await shipping(server().newStore({ lease: '1' }));
    first.child.kill('SIGKILL');
    await eventually(run).toMatchObject({ output: { attempt: 2 } });
  });

  test('that was frozen past its lease cannot write for the step afterwards', async () => {
    const { first, run, journal, finished } = await shipping(server().newStore({ lease: '1' }));
    first.child.kill('SIGSTOP');
    await eventually(run).toMatchObject({ output: { attempt: 2 } });
    const before = await journal();
    first.child.kill('SIGCONT');
    await eventually(finished).toBe('1');
    first.child.kill('SIGTERM');
    expect(await first.ended).toMatchObject({ status: 0 });
    expect(await journal()).toEqual(before);
  });

  test('hands back at SIGTERM what outlasts the grace, and says how it is', async (context) => {
    const own = await ownPostgres(context);
    const { first, store, run } = await shipping(
      own.newStore({ lease: '3600' }),
      '--grace',
      '1',
      '--health-port',
      '0',
    );
    const [url, port] = /http:\/\/127.0.0.1:(\d+)/.exec(first.output.stderr)!;
    const probes = () =>
      Promise.all(['healthz', 'readyz', 'other'].map(async (path) => (await fetch(`${url}/${path}`)).status));
    await eventually(probes).toEqual([200, 200, 404]);
    expect(await command(['worker', '--store', store, '--health-port', port!])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('EADDRINUSE'),
    });
    await own.stop();
    expect(await probes().finally(own.start)).toEqual([200, 503, 404]);
    await eventually(probes).toEqual([200, 200, 404]);

    first.child.kill('SIGTERM');
    await first.prints('Stopping');
    expect(await probes()).toEqual([200, 503, 404]);
    const { status, stderr } = await first.ended;
    expect(status).toBe(0);
    expect(stderr).not.toContain(password);
    await eventually(run).toMatchObject({ output: { attempt: 2 } });
  });
});
