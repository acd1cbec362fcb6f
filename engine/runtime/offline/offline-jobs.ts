import type { Request } from '../../machine/state.ts';
import { ActiveJobs } from '../actor/active-jobs.ts';
import type { LiveRun } from '../actor/live-run.ts';
import type { Binding } from '../deployment/deployment.ts';

interface Job {
  readonly jobs: ActiveJobs;
  /** What the function has sent and the run has not been given: its notes, and last its outcome. */
  readonly sent: ((run: LiveRun) => void | Promise<void>)[];
  /** Set while `takeNext` waits for it to send something. */
  wake: (() => void) | undefined;
}

const noStore = { runs: { entry: async (): Promise<undefined> => undefined }, telemetry: undefined };

/**
 * Runs the handlers and judges that are not pure. What they send is kept back until the caller takes it, so the
 * caller decides the order of the journal, however long each function takes.
 */
export class OfflineJobs {
  readonly #run: LiveRun;
  readonly #running = new Map<Request, Job>();

  constructor(run: LiveRun) {
    this.#run = run;
  }

  has(request: Request): boolean {
    return this.#running.has(request);
  }

  launch(request: Request, binding: Binding): void {
    const run = this.#run;
    run.append(
      { type: 'attempted', request: request.id, attempt: request.attempts + 1, worker: 'replay' },
      run.deployment.settings.clock.now(),
    );
    const jobs = new ActiveJobs(noStore, (command) => {
      job.sent.push(command);
      job.wake?.();
    });
    const job: Job = { jobs, sent: [], wake: undefined };
    this.#running.set(request, job);
    jobs.launch(run, request, binding);
  }

  /** Appends the next thing that a step sends: a note, or its outcome. */
  async takeNext(request: Request): Promise<void> {
    const job = this.#running.get(request)!;
    if (job.sent.length === 0) await new Promise<void>((resolve) => (job.wake = resolve));
    await job.sent.shift()!(this.#run);
    if (!request.isOpen || request.worker === undefined) this.#running.delete(request);
  }

  async runToOutcome(request: Request): Promise<void> {
    while (this.has(request)) await this.takeNext(request);
  }

  abort(): void {
    for (const { jobs } of this.#running.values()) jobs.abandon();
  }
}
