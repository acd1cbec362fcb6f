import { expect, test } from 'vitest';
import { freezeState, thawState } from '../../engine/machine/snapshot.ts';
import { headerOf, LiveRun } from '../../engine/runtime/actor/live-run.ts';
import { manualClock } from '../support/clock.ts';
import { engineWith } from '../support/engine.ts';
import { scratch } from '../support/scratch.ts';
import { randomDiagram } from './random-diagram.ts';
import { randomMove } from './random-move.ts';
import { dice } from './random-net.ts';

const seeds = Number(process.env.PARLEY_ORACLE_SEEDS ?? 60);

test('a run that is thawed after every move goes as it did live, and as its journal replays', async () => {
  const statuses = new Set<string>();
  let moves = 0;
  for (let seed = 1; seed <= seeds; seed++) {
    const roll = dice(seed);
    const xml = randomDiagram(roll);
    const clock = manualClock();
    const diagrams = [scratch({ 'test.bpmn': xml })];
    const { parley, services } = await engineWith({ diagrams, clock, limits: { steps: 100 } });
    let run = await parley.start('P', { input: { n: 0 } });
    const first = await parley.journal(run.id);
    const program = await services.deployments.forRun(headerOf(first));
    let copy = LiveRun.replay(program, first);

    for (let move = 0; move < 60 && run.status === 'waiting' && run.open.length < 50; move++, moves++) {
      const { seq, origin } = copy;
      copy = new LiveRun(
        program,
        thawState(freezeState(copy.state, program.modelIndex), program.modelIndex)!,
      );
      Object.assign(copy, { seq, origin });
      clock.advance(roll(3) * 1_200_000);
      run = await randomMove(parley, run, roll);
      copy.catchUp((await parley.journal(run.id)).slice(seq));
      expect(copy.view(), `seed ${seed}, move ${move}\n${xml}`).toEqual(run);
    }
    const replayed = LiveRun.replay(program, await parley.journal(run.id));
    expect(replayed.view(), `seed ${seed}`).toEqual(run);
    expect(replayed.state.main!.variables.data, `seed ${seed}`).toEqual(copy.state.main!.variables.data);
    if (run.status === 'incident') expect(run.error!.code, `seed ${seed}`).toBe('LIMIT_EXCEEDED');
    statuses.add(run.status);
    await parley.close();
  }
  expect([...statuses]).toEqual(expect.arrayContaining(['ended', 'failed', 'stuck', 'incident']));
  expect(moves).toBeGreaterThan(5 * seeds);
});
