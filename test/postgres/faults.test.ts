// The full size: PARLEY_TEST_ROUNDS=2000 npx vitest run test/postgres/faults.test.ts
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import type { Parley, Run } from 'parley-bpmn';
import { expect, test } from 'vitest';
import { id as discussion, ourSchema, pick } from '../discussion/discuss.ts';
import { rounds } from '../durability/site.ts';
import { launch } from '../support/command.ts';
import { parleyWith } from '../support/diagram.ts';
import { password } from '../support/postgres.ts';
import { scratch } from '../support/scratch.ts';
import { ownPostgres } from './server.ts';

const size = rounds(120);
const kills = Math.max(3, Math.round(size / 100));
const seed = Number(process.env.PARLEY_TEST_SEED ?? 8);
const leaseSeconds = 2;

// The bundled steps are pure and need no worker, so this judge stands for one that calls a model.
const handlers = `
  import { setTimeout as sleep } from 'node:timers/promises';
  export const judges = { ${discussion}: { async GW_WhatCameBack({ data, notify }) {
    process.stderr.write('<judging>');
    await sleep(300);
    notify('Understood.');
    process.stderr.write('<judged>');
    return { choice: 'settles it', output: { answer: data.reply.text } };
  } } };`;

const until = (holds: () => unknown) => expect.poll(holds, { timeout: 120_000, interval: 20 }).toBeTruthy();

/** Gives the reply that was acknowledged, if this one was. It repeats the call while the store is away. */
async function answer(parley: Parley, { id, open }: Run, text: string, key: string) {
  for (;;) {
    try {
      await parley.answer(id, text, { request: open[0]!.id, key });
      return text;
    } catch (error: any) {
      if (error.code === 'ALREADY_ANSWERED') return undefined;
      if (error.code !== 'STORE_UNAVAILABLE') throw error;
    }
  }
}

test(`${size} discussions end once each, through kills, a freeze and a crash of the server`, async (context) => {
  const server = await ownPostgres(context);
  const { store, schema } = server.newStore({ lease: String(leaseSeconds) });
  const cwd = scratch({ 'handlers.mjs': handlers });
  const hired: ReturnType<typeof launch>[] = [];
  const hire = () =>
    hired[hired.push(launch(['worker', '--handlers', 'handlers.mjs', '--store', store], { cwd })) - 1]!;
  const workers = [hire(), hire(), hire(), hire()];
  const isJudging = ({ output: { stderr } }: (typeof workers)[number]) =>
    stderr.split('<judging>').length > stderr.split('<judged>').length;

  const starter = await parleyWith({ store, judges: { [discussion]: { GW_WhatCameBack: () => 'unclear' } } });
  const runs: Run[] = [];
  for (let n = 0; n < size; n++)
    runs.push(await starter.start(discussion, { input: n % 3 ? pick : { ...pick, deadline: 'P90D' } }));
  await Promise.all(workers.map((worker) => worker.prints('Working on')));

  // Two programs answer at once: with the same call, or with replies that contradict each other.
  const [left, right] = [await parleyWith({ store }), await parleyWith({ store })];
  const acknowledged = new Map<string, (string | undefined)[]>();
  const answerTwice = (wave: Run[]) =>
    Promise.all(
      wave.map(async (run, n) => {
        const [text, key] = n % 2 ? ['pg', 'first'] : ['lite', 'second'];
        acknowledged.set(
          run.id,
          await Promise.all([answer(left, run, 'pg', 'first'), answer(right, run, text, key)]),
        );
      }),
    );

  const plan = [...Array<string>(kills).fill('kill'), 'freeze', 'crash'];
  const [faults] = fc.sample(fc.shuffledSubarray(plan, { minLength: plan.length }), { seed, numRuns: 1 });
  const dice = fc.sample(fc.nat(), { seed, numRuns: plan.length });
  for (const [round, fault] of faults!.entries()) {
    const answering = answerTwice(runs.filter((_, n) => n % plan.length === round));
    let busy: typeof workers = [];
    await until(() => (busy = workers.filter(isJudging)).length);
    const victim = busy[dice[round]! % busy.length]!;
    if (fault === 'kill') {
      victim.child.kill('SIGKILL');
      workers[workers.indexOf(victim)] = hire();
    } else if (fault === 'freeze') {
      victim.child.kill('SIGSTOP');
      await sleep(2 * leaseSeconds * 1000);
      victim.child.kill('SIGCONT');
    } else {
      await server.stop();
      await server.start();
    }
    await answering;
    await Promise.all(workers.map((worker) => worker.prints('Working on')));
  }
  await until(async () => (await left.runs({ status: ['running', 'waiting'], limit: 1 })).runs.length === 0);
  for (const { child } of workers) child.kill('SIGTERM');
  for (const { ended } of workers) expect(await ended).toMatchObject({ status: 0 });

  const conforms = ourSchema('general-record');
  let takenOver = 0;
  for (const { id, open } of runs) {
    const replies = [...new Set(acknowledged.get(id)!.filter(Boolean))];
    const { end, output } = await left.get(id);
    expect(replies, id).toHaveLength(1);
    expect({ end, output }, id).toMatchObject({ end: 'End_Answered', output: { answer: replies[0] } });
    expect(conforms(output), id).toBe(true);

    const journal: any[] = [...(await left.journal(id))];
    const resolved = journal.filter(({ type }) => type === 'resolved').map(({ request }) => request);
    expect(resolved, id).toEqual([...new Set(resolved)]);
    expect(resolved, id).toContain(open[0]!.id);
    expect(
      journal.filter(({ type }) => type === 'finished'),
      id,
    ).toHaveLength(1);
    // Only the last attempt was heard from after it began.
    const last = journal.findLastIndex(({ type }) => type === 'attempted');
    expect(
      journal.slice(last).filter(({ type }) => type === 'notified'),
      id,
    ).toHaveLength(1);
    if (journal[last].attempt > 1) takenOver++;
  }
  expect(takenOver).toBeGreaterThan(0);
  expect(await server.sql(`TABLE ${schema}.job`)).toEqual([]);
  expect(hired.map(({ output }) => output.stderr).join()).not.toContain(password);
  console.info(`${size} discussions, ${kills} kills: ${takenOver} steps were taken over`);
}, 900_000);
