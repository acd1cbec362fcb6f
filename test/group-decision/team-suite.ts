import { expect, test } from 'vitest';
import { engineWith } from '../support/engine.ts';
import { manualClock } from '../support/clock.ts';
import { heard } from '../support/notices.ts';
import { askedIn, group, hour, person, ship, vote, votersIn } from './group.ts';

/** Groups, passing, roles and reminders together, on every store. */
export function teamSuite(newStore: () => string | undefined) {
  test('a stand-in finds the question, is reminded, and has their vote go to the next in line', async () => {
    const clock = manualClock();
    const engine = await engineWith({ store: newStore(), clock, roles: { admin: ['root'] } });
    const { parley } = engine;
    const rules = { needs: 2, deadline: 'PT4H', remindEvery: 'PT1H', escalateTo: [person('dee')] };
    const { id, open } = await parley.start(group, { input: { ...ship, ...rules } });
    await parley.pass(id, { request: open[0]!.id, to: person('eve'), by: person('root') });
    await parley.answer(id, { declined: true }, { by: person('cy') });
    const counts = ['ana', 'ben', 'cy', 'dee', 'eve'].map(
      async (name) => (await parley.runs({ openTo: person(name) })).runs.length,
    );
    expect(await Promise.all(counts)).toEqual([0, 1, 0, 0, 1]);
    clock.advance(hour);
    const reminded = (await heard(engine, 'reminder')).map(({ request }) => request.askedOf!.id!);
    expect(reminded.sort()).toEqual(['ben', 'eve']);
    await parley.answer(id, 'ship', { by: person('eve') });
    clock.advance(3 * hour);
    await parley.tick();
    expect(askedIn(await parley.get(id))).toEqual(['dee']);
    expect(votersIn(await parley.answer(id, 'hold', { by: person('dee') }))).toEqual(['eve', 'dee']);
  });

  test("once it is decided, a late or repeated vote is held against the voter's own question", async () => {
    const { parley, run } = await vote({ needs: 2 }, { ana: 'ship' }, { store: newStore() });
    const [ben] = run.open;
    await parley.pass(run.id, { to: person('eve'), by: person('ben') });
    await parley.answer(run.id, 'ship', { by: person('cy') });
    const answer = (name: string, text: string) => parley.answer(run.id, text, { by: person(name) });
    await expect(answer('eve', 'hold')).rejects.toMatchObject({
      code: 'TOO_LATE',
      details: { request: ben!.id },
    });
    await expect(answer('ana', 'hold')).rejects.toThrow(/already answered by the person "ana"/);
    expect(votersIn(await answer('ana', 'ship'))).toEqual(['ana', 'cy']);
  });
}
