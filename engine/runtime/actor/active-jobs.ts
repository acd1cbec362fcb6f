import { isDeepStrictEqual } from 'node:util';
import type { Entry, Move } from '../../api/entry.ts';
import type { Request } from '../../machine/state.ts';
import { ParleyError, type ErrorCode } from '../../values/errors.ts';
import type { Binding } from '../deployment/deployment.ts';
import type { StepSpan } from '../telemetry/telemetry.ts';
import { Attempt } from './attempt.ts';
import { claimedBy, marking, type Claim } from './claims.ts';
import type { Command } from './command.ts';
import { confined } from './confinement.ts';
import type { LiveRun } from './live-run.ts';
import type { Services } from './services.ts';

interface Job extends Claim {
  readonly attempt: Attempt;
  readonly span: StepSpan | undefined;
  readonly onEnd: (() => void) | undefined;
  timer: NodeJS.Timeout | undefined;
  /** Its outcome is on the way to the store. */
  hasOutcome: boolean;
}

type Needs = Pick<Services, 'telemetry'> & {
  readonly runs: Pick<Services['runs'], 'entry'> & Partial<Pick<Services['runs'], 'pages'>>;
};
type Post = (command: Command) => void;

/** The handlers and judges that are at work for one run in this worker. What they send is posted as commands. */
export class ActiveJobs {
  readonly #jobs = new Map<string, Job>();
  readonly #services: Needs;
  readonly #post: Post;

  constructor(services: Needs, post: Post) {
    this.#services = services;
    this.#post = post;
  }

  get size(): number {
    return this.#jobs.size;
  }

  has({ id, attempts }: Request): boolean {
    return this.#jobs.get(id)?.attempts === attempts;
  }

  /**
   * The attempt's `now` is the time of its claim, which a replay can give it again. `onEnd` is called once the run no
   * longer counts on the attempt.
   */
  launch(run: LiveRun, request: Request, binding: Binding, onEnd?: () => void): void {
    const { deployment, state, origin } = run;
    const { clock } = deployment.settings;
    const { id, attempts, worker } = request;
    const isActive = (): boolean => this.#jobs.get(id) === job && !job.hasOutcome;
    // Whatever an attempt sends after it was withdrawn, timed out or taken over is dropped.
    const send = (move: Move, isLast: boolean): void => {
      if (!isActive()) return;
      if (isLast) clearTimeout(job.timer);
      if (isLast) span?.end(move);
      job.hasOutcome = isLast;
      let note: Entry | undefined;
      const append = (run: LiveRun): void => {
        const current = claimedBy(job, run);
        if (current) run.appendOutcome(move, clock.now());
        if (current && !isLast) note = run.unsaved.at(-1);
        if (current && move.type === 'faulted') run.fresh.push(current);
      };
      // A commit can go through and still report a failure, and then this command is run again. An outcome ends
      // the claim, so it cannot be stored twice. A note does not, so the store is asked whether it has it.
      const appendAgain = async (run: LiveRun, sent: Entry): Promise<void> => {
        const stored = await this.#services.runs.entry(state.id, sent.seq);
        if (!isDeepStrictEqual(stored, sent)) append(run);
      };
      this.#post((run) => (note ? appendAgain(run, note) : append(run)));
    };
    const attempt = new Attempt(
      deployment,
      state.id,
      request,
      confined(binding, run, request, this.#services.runs),
      request.attempts,
      state.updatedAt,
      (note) => send(note, false),
    );
    const span = this.#services.telemetry?.beginStep(state.id, request, origin.traceparent);
    const job: Job = { id, attempts, worker, attempt, span, onEnd, timer: undefined, hasOutcome: false };
    this.#jobs.set(id, job);

    const { timeout } = binding;
    if (timeout !== undefined) {
      job.timer = setTimeout(() => {
        const error = new ParleyError(
          'HANDLER_TIMED_OUT',
          `expected a result within ${timeout} ms, but none came.`,
        );
        send(attempt.failed(error), true);
        attempt.abort(error);
      }, timeout);
    }
    const outcome = span ? span.within(() => attempt.run()) : attempt.run();
    if ('type' in outcome) send(outcome, true);
    else void outcome.then((move) => send(move, true));
  }

  /**
   * Forgets attempts that the stored run no longer counts on, and aborts those that are still at work.
   * Given all the `entries` since it was last called, it looks only at the requests that they name.
   */
  abortLost(run: LiveRun, entries?: readonly Entry[]): void {
    const jobs =
      entries && entries.length < this.#jobs.size
        ? entries.map((entry) => ('request' in entry ? this.#jobs.get(entry.request) : undefined))
        : this.#jobs.values();
    for (const job of jobs) {
      if (job && !claimedBy(job, run)) this.#end(job, 'TOO_LATE', 'the request was withdrawn.');
    }
  }

  /** Aborts all that are at work, and gives the command that frees their requests for another worker. */
  abandon(): Command {
    const jobs = [...this.#jobs.values()];
    for (const job of jobs) this.#end(job, 'CLOSED', 'Parley is stopping.');
    return marking({ type: 'released' }, jobs);
  }

  #end(job: Job, code: ErrorCode, reason: string): void {
    if (!this.#jobs.delete(job.id)) return;
    clearTimeout(job.timer);
    job.onEnd?.();
    if (job.hasOutcome) return;
    job.span?.end(undefined);
    job.attempt.abort(new ParleyError(code, reason));
  }
}
