import { readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, test } from 'vitest';
import { sqlValue } from '../store/sql.ts';
import { eventually, rounds, site, unlessDied, type Program } from './site.ts';

const kills = rounds(6);

/** For long enough that the victim's commits queue up behind it. */
async function holdLock(store: string) {
  const rival = new DatabaseSync(store, { timeout: 30_000 });
  rival.exec('BEGIN IMMEDIATE');
  await sleep(80);
  rival.close();
}

test(
  `${kills} kills at random moments lose nothing and double nothing`,
  { timeout: 60_000 + kills * 5_000 },
  async ({ annotate }) => {
    const { store, program, effects } = site();
    const started = new Map<string, string>();
    const answered = new Map<string, string>();
    const keys: string[] = [];
    const killed = new Set<number>();

    async function keepBusy(victim: Program) {
      for (;;) {
        const key = `key-${keys.length}`;
        keys.push(key);
        const { id } = await victim.call('start', 'Release', { key, wait: keys.length % 3 > 0 });
        started.set(key, id);
        while ((await victim.call('next', id)).open.length === 0) await sleep(2);
        await victim.call('answer', id, `yes to ${key}`, { wait: keys.length % 2 > 0 });
        answered.set(id, `yes to ${key}`);
      }
    }

    // Nothing else keeps the store open, so each victim also recovers the file and the runs that the last left.
    for (const delay of fc.sample(fc.noBias(fc.integer({ min: 0, max: 400 })), { seed: 4, numRuns: kills })) {
      const victim = program();
      await victim.call('ready');
      victim.begin('work');
      const busy = Promise.all([1, 2, 3].map(() => keepBusy(victim).catch(unlessDied)));
      // On a busy machine every delay may pass before the first answer, which would leave none to check.
      await eventually(() => answered.size).toBeGreaterThan(0);
      await Promise.race([sleep(delay), busy]);
      if (delay % 2) await holdLock(store).then(() => sleep(delay % 20));
      await victim.kill();
      await busy;
      killed.add(victim.pid);
    }

    const survivor = program();
    survivor.begin('work');
    const rested = () =>
      eventually(async () => (await survivor.call('runs', { status: 'running' })).runs).toEqual([]);
    await rested();
    for (const [id] of answered) expect((await survivor.call('get', id)).status).toBe('ended');
    for (const [key, id] of started) expect((await survivor.call('get', id)).key).toBe(key);

    // A caller that was never told how its call went makes it again.
    const runs = new Set<string>();
    for (const key of keys) {
      const run = await survivor.call('start', 'Release', { key });
      expect(run.id).toBe(started.get(key) ?? run.id);
      if (run.status !== 'ended') await survivor.call('answer', run.id, `yes to ${key}`);
      runs.add(run.id);
    }
    await rested();

    const steps = effects('step');
    let repeated = 0;
    for (const id of runs) {
      const run = await survivor.call('get', id);
      expect(run).toMatchObject({ status: 'ended', end: 'Shipped', output: { text: `yes to ${run.key}` } });
      const journal: any[] = await survivor.call('journal', id);
      expect(journal.map(({ seq }) => seq)).toEqual(journal.map((_, index) => index + 1));
      const resolved = journal.filter(({ type }) => type === 'resolved').map(({ request }) => request);
      expect(new Set(resolved).size).toBe(resolved.length);
      for (const element of ['A_Build', 'A_Test', 'A_Lint', 'GW_Approved', 'A_Ship']) {
        const tries = steps.filter((step) => step.run === id && step.request === `${element}:1`);
        // The try that counted was the last, and each one before it died with its program.
        expect(tries.at(-1).id).toBe(run.output[element]);
        expect(tries.slice(0, -1).filter(({ pid }) => !killed.has(pid))).toEqual([]);
        expect(new Set(tries.map(({ pid }) => pid)).size).toBe(tries.length);
        expect(new Set(tries.map(({ idempotencyKey }) => idempotencyKey)).size).toBe(1);
        repeated += tries.length - 1;
      }
    }
    expect(new Set(steps.map(({ idempotencyKey }) => idempotencyKey)).size).toBe(keys.length * 5);
    expect(answered.size).toBeGreaterThan(0);
    await eventually(
      () =>
        new Set(
          effects('notice')
            .filter(({ notice }) => notice.type === 'note')
            .map(({ notice }) => notice.run),
        ),
    ).toEqual(runs);

    await survivor.call('close');
    expect(readdirSync(dirname(store))).toEqual(['runs.db']);
    expect(sqlValue(store, 'SELECT count(*) FROM runs')).toBe(keys.length);
    expect(sqlValue(store, 'PRAGMA store.integrity_check')).toBe('ok');
    await annotate(
      `${runs.size} runs, ${answered.size} answers acknowledged, ${repeated} steps in flight run again`,
    );
  },
);
