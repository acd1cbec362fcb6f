import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { eventually } from '../durability/site.ts';
import { launch } from '../support/command.ts';
import { scratch } from '../support/scratch.ts';
import { gate } from '../support/gate.ts';
import { awaitingWorker, order, program } from './order.ts';
import { relayTo } from './relay.ts';
import { usePostgres } from './server.ts';

const server = usePostgres();

test("a dead worker's steps are taken over by a worker whose connections keep being cut, and that gets no job", async () => {
  const { store, schema } = server().newStore({ lease: '2' });
  await awaitingWorker(
    store,
    Array.from({ length: 30 }, () => ({})),
  );
  const handlers = `let begun = 0;
    export const handlers = { Order: { A_Ship: () => new Promise(() => console.error('begun', ++begun)) } };`;
  const cwd = scratch({ 'order.bpmn': order, 'handlers.mjs': handlers });
  const flags = '--diagrams order.bpmn --handlers handlers.mjs --concurrency 30'.split(' ');
  const doomed = launch(['worker', ...flags, '--store', store], { cwd });
  await doomed.prints('begun 30');
  doomed.child.kill('SIGKILL');
  await doomed.ended;
  // As if each job went, every time, to a worker that lacks the handler.
  await server().sql(`UPDATE ${schema}.job SET state = 'retry', start_after = 'infinity'`);

  const relay = await relayTo(store);
  const [lacking, able] = [await program(store), await program(relay.store, { A_Ship: () => ({}) })];
  for (const worker of [lacking, able]) void worker.work();
  const cutting = setInterval(() => relay.cutAll(), 700);
  onTestFinished(() => clearInterval(cutting));
  await eventually(async () => (await lacking.runs({ status: 'ended' })).runs).toHaveLength(30);
  expect(await server().sql(`SELECT FROM ${schema}.runs WHERE claimants IS NOT NULL`)).toEqual([]);
});

const outages = ['out of reach', 'read-only'];
test.for(outages)(
  'a living worker keeps its step if the server was %s, though another is back first',
  async (outage) => {
    const { store } = server().newStore({ lease: '2' });
    const [id] = await awaitingWorker(store);
    const held = gate();
    let begun = 0;
    const steps = { A_Ship: () => (begun++, held.opened) };
    const [slow, quick] = [await relayTo(store), await relayTo(store)];
    const [holder, other] = [await program(slow.store, steps), await program(quick.store, steps)];
    void holder.work();
    await eventually(() => begun).toBe(1);
    void other.work();
    const setReadOnly = (value: boolean) =>
      server().sql(`BEGIN READ WRITE;
      ALTER DATABASE ${new URL(store).pathname.slice(1)} SET default_transaction_read_only = ${value}; COMMIT`);
    await setReadOnly(outage === 'read-only');
    slow.cutAll({ staysDown: true });
    quick.cutAll({ staysDown: outage === 'out of reach' });
    await sleep(2_500);
    await setReadOnly(false);
    quick.cutAll();
    await sleep(700);
    slow.mend();
    await sleep(2_000);
    held.open();
    await eventually(() => other.get(id!)).toMatchObject({ status: 'ended' });
    expect(begun).toBe(1);
  },
);
