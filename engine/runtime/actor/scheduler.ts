import type { Move, Resolution, Resolved } from '../../api/entry.ts';
import { stepsAllowed } from '../../machine/most-instances.ts';
import { purposeTraits } from '../../machine/purposes.ts';
import { wakeOf, type Request } from '../../machine/state.ts';
import { latestData } from '../../machine/variables.ts';
import { afterFiring, dueOf } from '../../model/schedule.ts';
import { firstIndexWhere } from '../../values/collections.ts';
import { ParleyError } from '../../values/errors.ts';
import type { JsonObject } from '../../values/json.ts';
import type { Binding } from '../deployment/deployment.ts';
import { Attempt } from './attempt.ts';
import { hasTurned } from './computed.ts';
import { demandOf, mayBeDue } from './demand.ts';
import { faultOf } from './incident.ts';
import { deliverKept } from './kept-messages.ts';
import type { LiveRun } from './live-run.ts';
import { computesData } from './mapped.ts';
import { compute, resolverOf } from './resolver.ts';

/** After this many steps the run is saved and other work gets a turn. */
const stepsPerSlice = 2_000;
/** So it is after moves of this size, as whoever wants one entry has to read its whole commit. */
const charactersPerSlice = 250_000;

const silence: JsonObject = Object.freeze({ silent: true });

/** A queue that is read from the front without moving its items. */
class Queue<T> {
  #items: T[] = [];
  #next = 0;

  push(item: T): void {
    this.#items.push(item);
  }

  shift(): T | undefined {
    if (this.#next < this.#items.length) return this.#items[this.#next++];
    if (this.#next > 0) [this.#items, this.#next] = [[], 0];
    return undefined;
  }
}

/**
 * Does for a run all that needs no waiting, one move at a time. The first of these that has something to do goes
 * next: conditional events, what the engine computes (conditions, decisions, calls), pure functions, kept
 * messages, and timers that are due. Steps that may touch the world are only collected, in `claimable`.
 */
export class Scheduler {
  readonly run: LiveRun;
  /** Steps for handlers and judges that may touch the world, and so must be claimed in the store first. */
  readonly claimable = new Map<Request, Binding>();
  /** Requests for what the store remembers. Only a stored run has any: the engine resolves the others, with nothing. */
  readonly recalls = new Set<Request>();
  /** `machine.steps` when the run last waited for somebody. */
  restedAt: number;
  /** No timer fires that is due after this time. */
  firesUntil = Infinity;
  readonly #computedFirst = new Queue<Request>();
  readonly #computed = new Queue<Request>();
  readonly #pure = new Queue<readonly [Request, Binding]>();
  /** What was found due since `toRest` began, the earliest last, so that firing many takes one search. */
  #overdue: Request[] = [];
  /** For each conditional event, the data on which it was last evaluated. */
  #watched: Map<Request, JsonObject> | undefined;

  readonly #now: () => number;
  readonly #holds: ((request: Request) => boolean) | undefined;

  /** A request that `holds` keeps back is passed over, until it is among the run's `fresh` ones again. */
  constructor(
    run: LiveRun,
    holds?: (request: Request) => boolean,
    now = (): number => run.deployment.settings.clock.now(),
  ) {
    this.run = run;
    this.#now = now;
    this.#holds = holds;
    this.restedAt = run.machine.steps;
    this.reconsider();
  }

  /** Looks at the open requests anew, as is needed after somebody else has moved the run. */
  reconsider(): void {
    this.run.fresh = [...this.run.groups.candidates(demandOf, ({ hasWork }) => hasWork)];
  }

  /** False if it stopped only to give other work a turn. */
  toRest(): boolean {
    const { machine, state } = this.run;
    const until = machine.steps + stepsPerSlice;
    const mostCharacters = this.run.characters + charactersPerSlice;
    const now = this.#now();
    if (this.#overdue.length > 0) this.#overdue = [];
    while (state.outcome === undefined) {
      if (machine.steps > until || this.run.characters > mostCharacters) return false;
      this.#dispatchOpened();
      if (!(
        this.#watch(now) ||
        this.#compute(now) ||
        this.#runPure(now) ||
        this.#deliver(now) ||
        this.#fire(now)
      ))
        break;
    }
    if (state.outcome === undefined && state.watching.size === state.requests.size && this.#onlyWatches()) {
      this.run.append({ type: 'stopped', status: 'stuck' }, now);
    }
    return true;
  }

  /** Puts each request that has opened since the last look where its resolver will find it. */
  #dispatchOpened(): void {
    const { fresh, deployment } = this.run;
    if (fresh.length === 0) return;
    this.run.fresh = [];
    for (const request of fresh) {
      const resolver = resolverOf(deployment, request);
      if (resolver === 'clock' && request.due !== undefined) this.#noteIfOverdue(request);
      if (request.purpose === 'recall' && this.#holds === undefined) this.recalls.add(request);
      else if (resolver === 'engine')
        (purposeTraits[request.purpose].goesFirst ? this.#computedFirst : this.#computed).push(request);
      else if (typeof resolver === 'string' || resolver.call === undefined) continue;
      else if (resolver.pure) this.#pure.push([request, resolver]);
      else this.claimable.set(request, resolver);
    }
  }

  /** A timer that an overdue one opens may be due before those that wait their turn. */
  #noteIfOverdue(timer: Request): void {
    const overdue = this.#overdue;
    if (overdue.length === 0 || timer.due! >= wakeOf(overdue[0]!)) return;
    const place = firstIndexWhere(overdue, (other) => wakeOf(other) <= timer.due!);
    overdue.splice(place, 0, timer);
  }

  /** Whether a request is still to be worked on. Past the limit on steps, it becomes an incident instead. */
  isReady(request: Request, now: number): boolean {
    if (!request.isOpen || request.incident || request.question || (request.retryAt ?? 0) > now) return false;
    return !this.#holds?.(request) && !this.#haltsAtLimit(request, now);
  }

  #haltsAtLimit(request: Request, now: number): boolean {
    const steps = stepsAllowed(this.run.deployment.settings.limits, this.run.state.mostInstances);
    if (this.run.machine.steps - this.restedAt <= steps) return false;
    const message = `the run has taken ${steps} steps without waiting for anybody (a large result counts as several), which looks like an endless loop. Mend the loop, or raise limits.steps; a retry allows as many again.`;
    this.run.append(faultOf(request, request.attempts, new ParleyError('LIMIT_EXCEEDED', message), ''), now);
    return true;
  }

  #resolveBy(request: Request, now: number, resolution: () => Resolution | undefined): boolean {
    let move: Move;
    try {
      const found = resolution();
      if (found === undefined) return false;
      move = { type: 'resolved', request: request.id, resolver: 'engine', ...found };
    } catch (thrown) {
      move = faultOf(request, request.attempts + 1, thrown, 'a check threw');
    }
    if (computesData(request)) this.run.appendOutcome(move, now);
    else this.run.append(move, now);
    return true;
  }

  #watch(now: number): boolean {
    const { state, deployment } = this.run;
    for (const request of state.watching) {
      const watched = (this.#watched ??= new Map());
      const data = latestData(request);
      if (
        watched.get(request) === data ||
        resolverOf(deployment, request) !== 'watch' ||
        !this.isReady(request, now)
      )
        continue;
      // A condition that has not turned makes no move, unless its activity or scope waits to hear of that.
      const otherwise = request.blocksCompletion ? { choice: ['no'] } : undefined;
      if (this.#resolveBy(request, now, () => (hasTurned(deployment, request, now) ? {} : otherwise))) {
        watched.delete(request);
        return true;
      }
      watched.set(request, data);
    }
    return false;
  }

  /** Conditions that do not hold, with nothing left that could change the data. */
  #onlyWatches(): boolean {
    return [...this.run.state.watching].every(
      (request) =>
        !request.incident && resolverOf(this.run.deployment, request) === 'watch' && !this.#holds?.(request),
    );
  }

  #compute(now: number): boolean {
    const request = this.#computedFirst.shift() ?? this.#computed.shift();
    if (request && this.isReady(request, now))
      this.#resolveBy(request, now, () => compute(this.run.deployment, request, now));
    return request !== undefined;
  }

  #runPure(now: number): boolean {
    const next = this.#pure.shift();
    if (next === undefined) return false;
    const [request, binding] = next;
    const { run } = this;
    if (this.isReady(request, now)) {
      let isOver = false;
      const tell = (note: Move): void => (isOver ? undefined : run.append(note, now));
      const attempt = new Attempt(
        run.deployment,
        run.state.id,
        request,
        binding,
        request.attempts + 1,
        now,
        tell,
      );
      if (binding.isBundled) run.append(attempt.run() as Move, now);
      else run.appendOutcome(attempt.run() as Move, now);
      isOver = true;
    }
    return true;
  }

  /** A run that is played back gets its kept messages where the recording has them. */
  #deliver(now: number): boolean {
    return this.#holds === undefined && deliverKept(this.run, now);
  }

  /** The earliest of the timers, deadlines and retries that are due. */
  #fire(now: number): boolean {
    const canFire = (request: Request): boolean =>
      request.isOpen &&
      wakeOf(request) <= Math.min(now, this.firesUntil) &&
      !request.incident &&
      !this.#isQueued(request) &&
      !this.#holds?.(request);
    let first = this.#overdue.pop();
    while (first && !canFire(first)) first = this.#overdue.pop();
    if (first === undefined && mayBeDue(this.run, now)) {
      for (const request of this.run.state.timed) if (canFire(request)) this.#overdue.push(request);
      first = this.#overdue
        .reverse()
        .sort((one, other) => wakeOf(other) - wakeOf(one))
        .pop();
    }
    if (first === undefined) return false;
    if (first.retryAt !== undefined) {
      this.run.fresh.push(first);
    } else if (!this.#haltsAtLimit(first, now)) {
      const skipsMissed = this.run.deployment.settings.missedCycles === 'once' && isDueAgain(first, now);
      this.run.append({ ...timeoutOf(first), ...(skipsMissed && { skipsMissed }) }, now);
    }
    return true;
  }

  /** Whether `firesUntil` keeps back a timer that is due. Nothing may then begin, as that timer might have prevented it. */
  get isBehind(): boolean {
    if (this.firesUntil === Infinity) return false;
    const now = this.#now();
    return [...this.run.state.timed].some((each) => wakeOf(each) > this.firesUntil && wakeOf(each) <= now);
  }

  /** A retry that is due stays among the timed until it is claimed, here or by a worker with its binding. */
  #isQueued(request: Request): boolean {
    if (request.retryAt === undefined) return false;
    return (
      this.claimable.has(request) || (resolverOf(this.run.deployment, request) as Binding).call === undefined
    );
  }
}

/** The move with which a timer fires, or a question's deadline passes. */
export function timeoutOf({ id, question }: Request): Resolved {
  const output = question && (question.onDeadline ?? silence);
  return { type: 'resolved', request: id, resolver: 'clock', ...(output && { output }) };
}

/** Whether it is a cycle that will wait again after it fires, for a repetition that is overdue too. */
function isDueAgain({ node, schedule }: Request, now: number): boolean {
  return schedule !== undefined && !node.interrupting && (dueOf(afterFiring(schedule)) ?? Infinity) <= now;
}
