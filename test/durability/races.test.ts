import { expect, test } from 'vitest';
import { eventually, rounds, site } from './site.ts';

const races = rounds(15);

test(
  `${races} races of four programs each have one run and one winning answer`,
  { timeout: 60_000 + races * 2_000 },
  async ({ annotate }) => {
    const { program, effects } = site();
    // All four also race to create the store.
    const racers = [program(), program(), program(), program()];
    await Promise.all(racers.map((racer) => racer.call('ready')));
    const by = (n: number) => ({ kind: 'person', id: `reviewer-${n}` });
    const wins = [0, 0, 0, 0];

    for (let round = 0; round < races; round++) {
      const together = (args: (n: number) => unknown[]) => {
        const moment = Date.now() + 5;
        return racers.map((racer, n) => racer.call('at', moment, ...args(n)));
      };
      const starts = await Promise.all(together(() => ['start', 'Release', { key: `round-${round}` }]));
      const { id } = starts[0];
      expect(starts.map((run) => run.id)).toEqual([id, id, id, id]);
      await eventually(async () => (await racers[0]!.call('get', id)).status).toBe('waiting');

      const answer = (n: number) => [id, 'A_Approve:1', { output: { text: `from ${n}` }, by: by(n) }];
      const outcomes = await Promise.allSettled(together((n) => ['complete', ...answer(n)]));
      expect(outcomes.filter(({ status }) => status === 'fulfilled')).toHaveLength(1);
      const winner = outcomes.findIndex(({ status }) => status === 'fulfilled');
      wins[winner]!++;

      const other = racers[(winner + 1) % 4]!;
      await eventually(async () => (await other.call('get', id)).output?.text).toBe(`from ${winner}`);
      const journal: any[] = await other.call('journal', id);
      const taken = journal.filter(({ type, request }) => type === 'resolved' && request === 'A_Approve:1');
      expect(taken).toMatchObject([{ by: by(winner) }]);
      const told = {
        code: 'ALREADY_ANSWERED',
        message: expect.stringContaining(by(winner).id),
        details: { by: by(winner), at: taken[0].at },
      };
      for (const outcome of outcomes)
        if (outcome.status === 'rejected') expect(outcome.reason).toMatchObject(told);

      expect(await other.call('complete', ...answer(winner))).toMatchObject({ status: 'ended' });
      expect(await other.call('journal', id)).toEqual(journal);
      await expect(other.call('complete', ...answer(9))).rejects.toMatchObject(told);
    }

    const steps = effects('step').map(({ run, request }) => `${run} ${request}`);
    expect([steps.length, new Set(steps).size]).toEqual([races * 5, races * 5]);
    expect((await racers[0]!.call('runs', { limit: 1_000 })).runs).toHaveLength(Math.min(races, 1_000));
    await annotate(`wins by program: ${wins.join(', ')}`);
  },
);
