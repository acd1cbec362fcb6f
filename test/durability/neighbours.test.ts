// One run's or one call's trouble is not another's.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { wait, type Context } from 'parley-bpmn';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Machine } from '../../engine/machine/interpreter/machine.ts';
import { usePostgres } from '../postgres/server.ts';
import { manualClock } from '../support/clock.ts';
import { definitions, flows, nodes, parleyOn, parleyWith, process } from '../support/diagram.ts';
import { scratch } from '../support/scratch.ts';
import { eventually } from './site.ts';

const hour = 3_600_000;
const untilAborted = ({ signal }: Context) => sleep(hour, {}, { signal });

describe.each(['SQLite', 'PostgreSQL'])('on %s, with every slot taken by a slow handler', (kind) => {
  const server = kind === 'PostgreSQL' ? usePostgres() : undefined;
  const diagram = definitions(
    process(
      'Slow',
      nodes('startEvent', 'S'),
      nodes('task', 'Go A'),
      nodes('endEvent', 'GivenUp'),
      '<boundaryEvent id="T" attachedToRef="A"><timerEventDefinition><timeDuration>PT2H</timeDuration></timerEventDefinition></boundaryEvent>',
      flows('S>Go>A', 'T>GivenUp'),
    ),
    process('Asking', nodes('startEvent', 'S2'), nodes('task', 'Ask'), flows('S2>Ask')),
  );

  async function fullWorker() {
    const folder = scratch({ 'flows.bpmn': diagram });
    const clock = manualClock();
    const store = server ? server().newStore().store : join(folder, 'runs.db');
    const begun: string[] = [];
    const handlers = {
      Slow: { A: (context: Context) => (begun.push(context.runId), untilAborted(context)) },
      Asking: { Ask: { pure: true, handler: () => wait({ prompt: 'Go?', deadline: 'PT1H' }) } },
    };
    const [worker, outsider] = [
      await parleyWith({ store, clock, diagrams: [folder], handlers }),
      await parleyWith({ store, clock }),
    ];
    const ids: string[] = [];
    for (let n = 0; n < 15; n++)
      ids.push((await outsider.complete((await worker.start('Slow')).id, 'Go')).id);
    const statusOf = async (id: string) => (await outsider.get(id)).status;
    return { worker, clock, begun, ids, statusOf };
  }

  test('work fires deadlines, and the timers of steps that still wait for a slot', async () => {
    const { worker, clock, begun, ids, statusOf } = await fullWorker();
    void worker.work({ concurrency: 2 });
    await eventually(() => begun).toHaveLength(2);
    const [late, answered] = [await worker.start('Asking'), await worker.start('Asking')];
    expect((await worker.answer(answered.id, 'yes')).status).toBe('ended');
    clock.advance(hour);
    await eventually(() => statusOf(late.id)).toBe('ended');
    expect(begun).toHaveLength(2);
    clock.advance(hour);
    await eventually(() => Promise.all(ids.map(statusOf))).toEqual(ids.map(() => 'ended'));
    expect(begun).toHaveLength(2);
  });

  test('tick fires deadlines before it begins a step', async () => {
    const { worker, clock, begun, statusOf } = await fullWorker();
    const { id } = await worker.start('Asking');
    clock.advance(hour);
    worker.tick().catch(() => {});
    await eventually(() => begun).toHaveLength(10);
    expect(await statusOf(id)).toBe('ended');
  });
});

describe('an unexpected exception', () => {
  const diagram = definitions(
    process('P', nodes('startEvent', 'S'), nodes('task', 'A B C'), flows('S>A', 'S>B', 'S>C')),
  );

  /** Stands for a bug in the machine, which strikes after the state has been changed. */
  function breakMachineAt(request: string) {
    const apply = Object.getOwnPropertyDescriptor(Machine.prototype, 'apply')!.value;
    const spy = vi.spyOn(Machine.prototype, 'apply').mockImplementation(function (this: Machine, move, at) {
      const consequences = apply.call(this, move, at);
      if (move.type === 'resolved' && move.request === request) throw new RangeError('a bug');
      return consequences;
    });
    onTestFinished(() => spy.mockRestore());
    return spy;
  }

  async function besideSlowStep(handlers = {}) {
    const calls: Context[] = [];
    const A = (context: Context) => (calls.push(context), untilAborted(context));
    const parley = await parleyOn(diagram, { handlers: { P: { A, ...handlers } } });
    const { id } = await parley.start('P', { wait: false });
    await eventually(() => calls).toHaveLength(1);
    return { parley, id, isUndisturbed: () => calls.length === 1 && !calls[0]!.signal.aborted };
  }

  test('in a call fails that call alone', async () => {
    const { parley, id, isUndisturbed } = await besideSlowStep();
    breakMachineAt('B:1');
    const calls = ['C', 'B'].map((step) => parley.complete(id, step, { wait: false }));
    expect(await Promise.allSettled(calls)).toMatchObject([
      { status: 'fulfilled' },
      { reason: { message: 'a bug' } },
    ]);
    expect((await parley.get(id)).open).toMatchObject([{ id: 'B:1' }]);
    expect(isUndisturbed()).toBe(true);
  });

  test("at a handler's result is an incident of that step", async () => {
    const spy = breakMachineAt('B:1');
    const { parley, id, isUndisturbed } = await besideSlowStep({ B: async () => ({}) });
    await eventually(async () => (await parley.get(id)).error).toMatchObject({
      code: 'ENGINE_FAILED',
      element: 'B',
    });
    expect(isUndisturbed()).toBe(true);
    spy.mockRestore();
    await parley.retry(id, { wait: false });
    await eventually(async () => (await parley.get(id)).pending).toMatchObject([{ element: 'A' }]);
  });
});
