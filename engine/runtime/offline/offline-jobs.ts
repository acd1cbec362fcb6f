import type { Request } from '../../machine/state.ts';
import { ActiveJobs } from '../actor/active-jobs.ts';
import type { LiveRun } from '../actor/live-run.ts';
import type { Scheduler } from '../actor/scheduler.ts';
import type { Binding } from '../deployment/deployment.ts';

interface Held {
  readonly jobs: ActiveJobs;
  readonly sent: ((run: LiveRun) => void | Promise<void>)[];
  wake: (() => void) | undefined;
}

const noStore = { journal: async (): Promise<never[]> => [], telemetry: undefined };

/** Handlers and judges that really run, side by side, while what they send waits until it is asked for. */
export class OfflineJobs {
  readonly #run: LiveRun;
  readonly #held = new Map<Request, Held>();

  constructor(run: LiveRun) {
    this.#run = run;
  }

  has(request: Request): boolean {
    return this.#held.has(request);
  }

  launch(request: Request, binding: Binding): void {
    const run = this.#run;
    run.append(
      { type: 'attempted', request: request.id, attempt: request.attempts + 1, worker: 'replay' },
      run.deployment.settings.clock.now(),
    );
    const jobs = new ActiveJobs(noStore, (command) => {
      held.sent.push(command);
      held.wake?.();
    });
    const held: Held = { jobs, sent: [], wake: undefined };
    this.#held.set(request, held);
    jobs.launch(run, request, binding);
  }

  /** Appends the next thing that a step sends: a note, or its outcome. */
  async takeNext(request: Request): Promise<void> {
    const held = this.#held.get(request)!;
    if (held.sent.length === 0) await new Promise<void>((resolve) => (held.wake = resolve));
    await held.sent.shift()!(this.#run);
    if (!request.isOpen || request.worker === undefined) this.#held.delete(request);
  }

  async runToOutcome(request: Request): Promise<void> {
    while (this.has(request)) await this.takeNext(request);
  }

  /** Runs the steps that wait to be claimed, one after another. False if there were none. */
  async runClaimable(scheduler: Scheduler, now: number): Promise<boolean> {
    let hasRun = false;
    for (const [request, binding] of scheduler.claimable) {
      scheduler.claimable.delete(request);
      if (!scheduler.isReady(request, now)) continue;
      this.launch(request, binding);
      await this.runToOutcome(request);
      hasRun = true;
    }
    return hasRun;
  }

  abort(): void {
    for (const { jobs } of this.#held.values()) jobs.abandon();
  }
}
