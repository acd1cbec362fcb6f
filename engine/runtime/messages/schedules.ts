// Timer starts. The store has a mark for each, which the commit that creates a run moves on, or fails. So each time
// starts one run, however many workers there are and whichever runs have been pruned since.

import { drawnNode, partsOf } from '../../model/event-parts.ts';
import { dueOf, skipThrough } from '../../model/schedule.ts';
import { digest } from '../../values/digest.ts';
import { isoTime } from '../../values/iso-time.ts';
import type { CommandResult } from '../actor/command.ts';
import type { Runner } from '../actor/runner.ts';
import { parseMark, scheduleSpace, type Mark } from '../operations/schedule-marks.ts';
import { acceptStart, beginUnlessBeaten, newRun } from '../operations/start.ts';
import type { TimerStart } from './timer-starts.ts';

export class Schedules {
  readonly #runner: Runner;
  /** With the time before which each cannot be due. Marks only move on, so until then the store is not asked. */
  readonly #notBefore: Map<TimerStart, number>;

  constructor(runner: Runner, starts: readonly TimerStart[]) {
    this.#runner = runner;
    this.#notBefore = new Map(starts.map((start) => [start, -Infinity]));
  }

  /** Sets the timers that the store has not seen. It throws if a process would refuse to start without input. */
  async set(): Promise<void> {
    for (const start of this.#notBefore.keys()) {
      const deployment = await this.#runner.services.deployments.forNewRun(start.node.process.id);
      acceptStart(deployment, { startAt: start.node.id });
      await this.#markOf(start);
    }
  }

  /** Stores a run for each schedule that is due, and begins none of its steps. */
  async startDue(onStarted: (result: CommandResult) => void): Promise<void> {
    const { services } = this.#runner;
    for (const [start, notBefore] of this.#notBefore) {
      const now = services.settings.clock.now();
      if (now < notBefore) continue;
      const { text, mark } = await this.#markOf(start);
      const schedule = start.scheduleFrom(mark.since[digest(start.timer)]!);
      const due = dueOf(mark.last === undefined ? schedule : skipThrough(schedule, mark.last)) ?? Infinity;
      this.#notBefore.set(start, due);
      if (due > now) continue;

      const deployment = await services.deployments.forNewRun(start.node.process.id);
      const run = newRun(services, deployment, {
        ...acceptStart(deployment, { startAt: start.node.id }),
        due: isoTime(due),
      });
      run.mark = {
        space: scheduleSpace,
        key: idOf(start),
        from: text,
        to: JSON.stringify({ ...mark, last: now } satisfies Mark),
      };
      const result = await beginUnlessBeaten(this.#runner, run, false);
      if (result) onStarted(result);
    }
  }

  /** A mark that has this version of the timer, which is set now if the store has not seen it. */
  async #markOf(start: TimerStart): Promise<{ text: string; mark: Mark }> {
    const { store, settings } = this.#runner.services;
    const version = digest(start.timer);
    for (;;) {
      const text = (await store.values.get(scheduleSpace, idOf(start)))?.text;
      const mark = parseMark(text);
      if (text !== undefined && Object.hasOwn(mark.since, version)) return { text, mark };
      const since = { ...mark.since, [version]: settings.clock.now() };
      const set = JSON.stringify({ ...mark, since } satisfies Mark);
      await store.values.set(scheduleSpace, idOf(start), text, { text: set });
    }
  }
}

function idOf({ node }: TimerStart): string {
  return digest(node.process.id, node.id, String(partsOf(drawnNode(node)).indexOf(node)));
}
