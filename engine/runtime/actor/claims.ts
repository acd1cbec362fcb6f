// A handler that may touch the world runs only under a claim: an `attempted` entry that names this worker and
// has been committed. No lock is held while it works. Its result counts only if that claim still stands.

import type { Move } from '../../api/entry.ts';
import { noCrashes, oneMore, type Crashes } from '../../machine/crashes.ts';
import type { Request } from '../../machine/state.ts';
import type { WorkQueue } from '../../store/contract/queue.ts';
import { ParleyError } from '../../values/errors.ts';
import type { Binding } from '../deployment/deployment.ts';
import type { Command } from './command.ts';
import { faultOf } from './incident.ts';
import type { LiveRun } from './live-run.ts';
import type { Scheduler } from './scheduler.ts';
import { isGuilty, priorityOf, Trials, type Permit } from './trials.ts';

/** One attempt by one worker. A later attempt at the same request is another claim. */
export type Claim = Readonly<Pick<Request, 'id' | 'attempts' | 'worker'>>;

export interface ClaimedStep {
  readonly request: Request;
  readonly binding: Binding;
  readonly permit: Permit;
}

export interface Claimed {
  readonly steps: ClaimedStep[];
  /** If steps have to wait for a trial, their own or another's: the crashes of the one that will go first. */
  readonly waiting?: Crashes;
}

/** Claims steps in this worker's name. It registers with the store only when it first claims one. */
export class Claimant {
  readonly trials = new Trials();
  readonly #queue: WorkQueue;
  #name: string | undefined;

  constructor(queue: WorkQueue) {
    this.#queue = queue;
  }

  /** Appends a claim for each step that is ready, or an incident for one that kills its workers. */
  async claim(scheduler: Scheduler, isActiveHere: (request: Request) => boolean): Promise<Claimed> {
    const { run, claimable } = scheduler;
    const now = run.deployment.settings.clock.now();
    const free = await this.#unclaimed([...claimable.keys()], isActiveHere);
    const ready = free.filter(({ request }) => scheduler.isReady(request, now));
    const bindings = new Map(claimable);
    claimable.clear();
    if (ready.length === 0) return { steps: [] };
    // Asked each time, since the store may have to renew this worker's lease first.
    const worker = (this.#name = await this.#queue.registerWorker());

    const steps: ClaimedStep[] = [];
    let waiting: Crashes | undefined;
    for (const { request, crashes } of ready.sort(byPriority)) {
      const binding = bindings.get(request)!;
      if (isGuilty(crashes)) {
        run.append(crashIncident(request, crashes), now);
        this.trials.hasVerdict = true;
      } else if (waiting === undefined && this.trials.allows(crashes)) {
        const permit = this.trials.permit(crashes);
        const claim = { request: request.id, attempt: request.attempts + 1, worker };
        run.append({ type: 'attempted', ...claim, ...(permit.trial && { trial: permit.trial }) }, now);
        steps.push({ request, binding, permit });
      } else {
        waiting ??= crashes;
        claimable.set(request, binding);
      }
    }
    return { steps, waiting };
  }

  /** Leaves out what a living worker has claimed. The crashes of the rest count that of a dead one. */
  async #unclaimed(
    requests: readonly Request[],
    isActiveHere: (request: Request) => boolean,
  ): Promise<FreeStep[]> {
    const free: FreeStep[] = [];
    const living = new Map<string, boolean>();
    for (const request of requests) {
      const { worker, crashes = noCrashes } = request;
      if (worker !== undefined && (!request.isOpen || isActiveHere(request))) continue;
      if (worker === undefined || worker === this.#name) {
        free.push({ request, crashes });
        continue;
      }
      if (!living.has(worker)) living.set(worker, await this.#queue.isAlive(worker));
      if (!living.get(worker)) free.push({ request, crashes: oneMore(crashes) });
    }
    return free;
  }
}

interface FreeStep {
  readonly request: Request;
  readonly crashes: Crashes;
}

function byPriority(one: FreeStep, other: FreeStep): number {
  return priorityOf(other.crashes) - priorityOf(one.crashes);
}

function crashIncident(request: Request, { count, failedTrials }: Crashes): Move {
  const message = `its worker died ${count} times during this step, the last ${failedTrials.length} while it was the only step that had just begun. Look for what ends the process, such as process.exit, an uncaught exception or a lack of memory; then retry.`;
  return faultOf(request, request.attempts, new ParleyError('HANDLER_CRASHED', message), '');
}

export function claimOn({ id, attempts, worker }: Request): Claim {
  return { id, attempts, worker };
}

/** The request, if this claim on it still stands. */
export function claimedBy({ id, attempts, worker }: Claim, { state }: LiveRun): Request | undefined {
  const request = state.requests.get(id);
  return request?.attempts === attempts && request.worker === worker ? request : undefined;
}

type Mark = { readonly type: 'released' } | { readonly type: 'cleared'; readonly isExcused?: true };

/** The command that appends such an entry for whichever of these claims still stand. */
export function marking(mark: Mark, claims: readonly Claim[]): Command {
  return (run) => {
    for (const claim of claims) {
      if (claimedBy(claim, run))
        run.append({ ...mark, request: claim.id }, run.deployment.settings.clock.now());
    }
  };
}
