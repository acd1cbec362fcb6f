import { pause } from '../../values/pause.ts';
import type { Intake } from '../operations/work.ts';
import type { Dispatcher } from './dispatcher.ts';
import type { Schedules } from './schedules.ts';

const pollMilliseconds = 250;
const failureMilliseconds = 5_000;
/** Looking for messages that were left reads all that are kept, so a worker gives that this share of its time at most. */
const shareOfTime = 0.02;

export function intakeOf(dispatcher: Dispatcher, schedules: Schedules): Intake {
  const { store, settings, logFailure } = dispatcher.runner.services;
  const unheard = (): void => undefined;

  /** `round` gives the milliseconds until the next. */
  async function repeat(stop: AbortSignal, round: () => Promise<number>): Promise<void> {
    while (!stop.aborted) {
      const wait = await round().catch((thrown: unknown) => {
        if (!stop.aborted) logFailure(thrown);
        return failureMilliseconds;
      });
      await pause(wait, stop);
    }
  }

  async function deliver(stop: AbortSignal, onMoved: Parameters<Intake['once']>[0]): Promise<number> {
    await dispatcher.clearExpired();
    const began = performance.now();
    const ids = await store.messages.deliverable(settings.clock.now());
    const wait = (performance.now() - began) / shareOfTime;
    await dispatcher.deliverLeft(ids, onMoved, stop);
    return Math.min(Math.max(pollMilliseconds, wait), failureMilliseconds);
  }

  return {
    async once(onMoved) {
      await schedules.startDue(onMoved);
      await deliver(dispatcher.runner.closed, onMoved);
    },
    async untilStopped(stop) {
      await Promise.all([
        repeat(stop, () => schedules.startDue(unheard).then(() => pollMilliseconds)),
        repeat(stop, () => deliver(stop, unheard)),
      ]);
    },
  };
}
