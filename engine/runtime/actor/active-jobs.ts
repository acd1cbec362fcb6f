import { isDeepStrictEqual } from 'node:util';
import { ParleyError, type ErrorCode } from '../../values/errors.ts';
import type { Entry, Move } from '../../api/entry.ts';
import type { Binding } from '../deployment/deployment.ts';
import type { Request } from '../../machine/state.ts';
import type { StepSpan } from '../telemetry/telemetry.ts';
import { Attempt } from './attempt.ts';
import type { LiveRun } from './live-run.ts';
import type { RunShelf } from './run-repository.ts';

type Claim = Readonly<Pick<Request, 'id' | 'attempts' | 'worker'>>;

interface Flight extends Claim {
  readonly attempt: Attempt;
  readonly span: StepSpan | undefined;
  timer: NodeJS.Timeout | undefined;
  /** Its outcome is on the way to the store. */
  hasLanded: boolean;
}

type Shelf = Pick<RunShelf, 'journal' | 'telemetry'>;
type Post = (command: (run: LiveRun) => void | Promise<void>) => void;

/** The handlers and judges that are at work for one run in this program. */
export class Flights {
  readonly #flights = new Map<string, Flight>();
  readonly #shelf: Shelf;
  readonly #post: Post;

  constructor(shelf: Shelf, post: Post) {
    this.#shelf = shelf;
    this.#post = post;
  }

  get size(): number {
    return this.#flights.size;
  }

  has({ id, attempts }: Request): boolean {
    return this.#flights.get(id)?.attempts === attempts;
  }

  /** The attempt's `now` is the time of its claim, which a replay can give it again. */
  launch({ program, state }: LiveRun, request: Request, binding: Binding): void {
    const { clock } = program.settings;
    const { id, attempts, worker } = request;
    const isFlying = (): boolean => this.#flights.get(id) === flight && !flight.hasLanded;
    // Whatever an attempt sends after it was withdrawn, timed out or taken over is dropped.
    const send = (move: Move, isLast: boolean): void => {
      if (!isFlying()) return;
      if (isLast) clearTimeout(flight.timer);
      if (isLast) span?.end(move);
      flight.hasLanded = isLast;
      let note: Entry | undefined;
      const append = (run: LiveRun): void => {
        const current = claimedBy(flight, run);
        if (current) run.appendOutcome(move, clock.now());
        if (current && !isLast) note = run.unsaved.at(-1);
        if (current && move.type === 'faulted') run.fresh.push(current);
      };
      // An outcome ends the claim, and so is stored once. A note may be in a commit that only seemed to fail.
      const appendAgain = async (run: LiveRun, sent: Entry): Promise<void> => {
        const [stored] = await this.#shelf.journal(state.id, sent.seq - 1);
        if (!isDeepStrictEqual(stored, sent)) append(run);
      };
      this.#post((run) => (note ? appendAgain(run, note) : append(run)));
    };
    const attempt = new Attempt(
      program,
      state.id,
      request,
      binding,
      request.attempts,
      state.updatedAt,
      (note) => send(note, false),
    );
    const span = this.#shelf.telemetry?.beginStep(state.id, request);
    const flight: Flight = { id, attempts, worker, attempt, span, timer: undefined, hasLanded: false };
    this.#flights.set(id, flight);

    const { timeout } = binding;
    if (timeout !== undefined) {
      flight.timer = setTimeout(() => {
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
    const flights =
      entries && entries.length < this.#flights.size
        ? entries.map((entry) => ('request' in entry ? this.#flights.get(entry.request) : undefined))
        : this.#flights.values();
    for (const flight of flights) {
      if (flight && !claimedBy(flight, run)) this.#end(flight, 'TOO_LATE', 'the request was withdrawn.');
    }
  }

  /** Aborts all that are at work, and gives the command that frees their requests for another program. */
  abandon(): (run: LiveRun) => void {
    const flights = [...this.#flights.values()];
    for (const flight of flights) this.#end(flight, 'CLOSED', 'Parley is stopping.');
    return releasing(flights);
  }

  #end(flight: Flight, code: ErrorCode, reason: string): void {
    if (!this.#flights.delete(flight.id)) return;
    clearTimeout(flight.timer);
    if (flight.hasLanded) return;
    flight.span?.end(undefined);
    flight.attempt.abort(new ParleyError(code, reason));
  }
}

export function claimOn({ id, attempts, worker }: Request): Claim {
  return { id, attempts, worker };
}

/** The command that frees whichever of these requests are still so claimed. */
export function releasing(claims: readonly Claim[]): (run: LiveRun) => void {
  return (run) => {
    for (const claim of claims) {
      if (claimedBy(claim, run))
        run.append({ type: 'released', request: claim.id }, run.program.settings.clock.now());
    }
  };
}

function claimedBy({ id, attempts, worker }: Claim, { state }: LiveRun): Request | undefined {
  const request = state.requests.get(id);
  return request?.attempts === attempts && request.worker === worker ? request : undefined;
}
