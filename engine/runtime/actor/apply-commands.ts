import { messageOf, ParleyError } from '../../values/errors.ts';
import type { QueuedCommand } from './command.ts';
import { remind } from './remind.ts';
import { recall } from './recall.ts';
import type { Scheduler } from './scheduler.ts';
import type { Services } from './services.ts';

export interface Applied {
  /** False if the scheduler stopped only to give other runs a turn. */
  readonly isAtRest: boolean;
  /** What commands threw. Their callers hear of it only after the commit, which journals the refusal. */
  readonly refusals: ReadonlyMap<QueuedCommand, ParleyError> | undefined;
}

/** A call threw something other than a refusal, which is its `cause`. */
export class BrokenCall extends Error {
  readonly queued: QueuedCommand;

  constructor(queued: QueuedCommand, cause: unknown) {
    super(messageOf(cause), { cause });
    this.queued = queued;
  }
}

/** Applies commands in memory, in their order, and after each does all that needs no waiting. */
export async function applyCommands(
  scheduler: Scheduler,
  queue: readonly QueuedCommand[],
  services: Services,
): Promise<Applied> {
  const { run } = scheduler;
  scheduler.firesUntil = queue.length > 0 ? 0 : Infinity;
  for (const { command } of queue) {
    command?.aim?.(run);
    scheduler.firesUntil = Math.max(scheduler.firesUntil, command?.asOf ?? Infinity);
  }
  let isAtRest = scheduler.toRest();
  let refusals: Map<QueuedCommand, ParleyError> | undefined;
  for (const queued of queue) {
    if (queued.command === undefined) continue;
    if (queued.waiter) {
      // Overdue timers come first, however many there are. A call from outside then resets the limit on steps.
      while (!isAtRest) isAtRest = scheduler.toRest();
      scheduler.restedAt = run.machine.steps;
    }
    try {
      const pending = queued.command(run);
      if (pending) await pending;
    } catch (error) {
      if (!(error instanceof ParleyError)) throw queued.waiter ? new BrokenCall(queued, error) : error;
      if (error.code.startsWith('STORE_')) throw error;
      (refusals ??= new Map()).set(queued, error);
    }
    isAtRest = scheduler.toRest();
  }
  if (isAtRest && !scheduler.isBehind) remind(run);
  const { clock } = run.deployment.settings;
  // The set grows meanwhile, if what was recalled leads on to another question.
  for (const request of scheduler.recalls) {
    if (!isAtRest) break;
    scheduler.recalls.delete(request);
    if (!scheduler.isReady(request, clock.now())) continue;
    run.append(await recall(services, run, request), clock.now());
    isAtRest = scheduler.toRest();
  }
  return { isAtRest, refusals };
}
