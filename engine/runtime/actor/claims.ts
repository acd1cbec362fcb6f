// A handler that may touch the world runs only under a claim: an `attempted` entry that names this worker and
// has been committed. No lock is held while it works. Its result counts only if that claim still stands.

import type { Request } from '../../machine/state.ts';
import type { WorkQueue } from '../../store/contract/queue.ts';
import type { Binding } from '../deployment/deployment.ts';
import type { Command } from './command.ts';
import type { LiveRun } from './live-run.ts';
import type { Scheduler } from './scheduler.ts';

/** One attempt by one worker. A later attempt at the same request is another claim. */
export type Claim = Readonly<Pick<Request, 'id' | 'attempts' | 'worker'>>;

export type ClaimedStep = readonly [Request, Binding];

/** Claims steps in this worker's name. It registers with the store only when it first claims one. */
export class Claimant {
  readonly #queue: WorkQueue;
  #name: string | undefined;

  constructor(queue: WorkQueue) {
    this.#queue = queue;
  }

  /** Appends a claim for each step that is ready. One that a living worker has claimed is left to it. */
  async claim(scheduler: Scheduler, isActiveHere: (request: Request) => boolean): Promise<ClaimedStep[]> {
    const { run, claimable } = scheduler;
    const claimed: ClaimedStep[] = [];
    const living = new Map<string, boolean>();
    const now = run.deployment.settings.clock.now();
    let worker: string | undefined;
    for (const [request, binding] of claimable) {
      const holder = request.worker;
      if (holder !== undefined && (!request.isOpen || isActiveHere(request))) continue;
      if (holder !== undefined && holder !== this.#name) {
        if (!living.has(holder)) living.set(holder, await this.#queue.isAlive(holder));
        if (living.get(holder)) continue;
      }
      if (!scheduler.isReady(request, now)) continue;
      // Asked each time, since a worker that has lost its lease comes back under a new name.
      worker ??= this.#name = await this.#queue.registerWorker();
      run.append({ type: 'attempted', request: request.id, attempt: request.attempts + 1, worker }, now);
      claimed.push([request, binding]);
    }
    claimable.clear();
    return claimed;
  }
}

export function claimOn({ id, attempts, worker }: Request): Claim {
  return { id, attempts, worker };
}

/** The request, if this claim on it still stands. */
export function claimedBy({ id, attempts, worker }: Claim, { state }: LiveRun): Request | undefined {
  const request = state.requests.get(id);
  return request?.attempts === attempts && request.worker === worker ? request : undefined;
}

/** The command that gives up whichever of these claims still stand. */
export function releasing(claims: readonly Claim[]): Command {
  return (run) => {
    for (const claim of claims) {
      if (claimedBy(claim, run))
        run.append({ type: 'released', request: claim.id }, run.deployment.settings.clock.now());
    }
  };
}
