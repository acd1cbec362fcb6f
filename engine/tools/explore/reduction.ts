import type { Request, State } from '../../machine/state.ts';
import type { Flow, Node } from '../../model/model.ts';
import { timesLeft } from '../../model/schedule.ts';
import { resolverOf } from '../../runtime/actor/resolver.ts';
import type { Deployment } from '../../runtime/deployment/deployment.ts';
import type { InvariantCheck } from './invariant-check.ts';
import type { Arrival, SavedPosition, PathRunner } from './path-runner.ts';
import { idleReminders, mayIgnoreTimes } from './reducible.ts';

/** What the search leaves out of one state's key, and of the steps that it tries from there. */
export interface Ignored {
  readonly requests: ReadonlySet<Request>;
  /** How long the timers have left. */
  readonly times: boolean;
  /** An end that only a side path has reached so far. */
  readonly sideEnd: boolean;
}

interface Conditions {
  /** False for the full search. */
  readonly reduces: boolean;
  readonly needsTimes: () => boolean;
}

/** A cycle that is ignored still fires as time passes, and each firing leaves a token. */
const mostFirings = 10;

/**
 * Keeps reminders from multiplying the states, in two ways. Each is an assumption that the search checks as it goes.
 * Every path that it walks is a real one, and up to the first state that refutes an assumption it sees all that the
 * full search would, so it comes to that state too. It then begins again without the assumption.
 *
 * **Times.** States that differ only in the time that their timers have left are merged. Those times decide nothing
 * but which timer fires next. So wherever several run at once, each is afterwards made to fire first, whether it
 * could or not. If that leads to no new state, element or flow, then no times whatever can lead to one.
 *
 * **Idle reminders.** Once the path of one has been walked, its tasks are ignored for as long as the run has anything
 * else to do, and with the times so is its timer. Such a path cannot fail and moves no other token. It delays the end
 * of the run, but no event can fire in that delay. That leaves three ways to notice it, which are watched for: its end
 * is the run's, as no other token reaches one; an invariant sees its elements, or sees the run wait when all else is
 * done; or its task brings made-up data that no other step could bring.
 */
export class Reduction {
  #ignoresTimes: boolean;
  #reminders: readonly (readonly (Node | Flow)[])[];
  /** The nodes of the reminders that had been walked when the search began. */
  #walked = new Set<Node | Flow>();
  #isRefuted = false;
  #races: { readonly from: SavedPosition; readonly timers: readonly string[] }[] = [];
  readonly #deployment: Deployment;
  readonly #runner: PathRunner;
  readonly #needsTimes: () => boolean;
  readonly #invariants: InvariantCheck;

  constructor(
    deployment: Deployment,
    runner: PathRunner,
    invariants: InvariantCheck,
    { reduces, needsTimes }: Conditions,
  ) {
    this.#deployment = deployment;
    this.#runner = runner;
    this.#needsTimes = needsTimes;
    this.#invariants = invariants;
    this.#ignoresTimes = reduces && !needsTimes() && mayIgnoreTimes(deployment);
    this.#reminders = reduces ? idleReminders(deployment) : [];
  }

  /** What is ignored stays the same from here until the search begins again. */
  begin(): void {
    this.#walked = new Set(this.#reminders.filter((path) => this.#isWalked(path)).flat());
    this.#isRefuted = false;
    this.#races = [];
  }

  /** Whether the search has to begin again, because it may now ignore less, or more. */
  isOutdated(): boolean {
    const { readsOpen, readsJournal, passed } = this.#invariants;
    const isSeen = this.#reminders.some((path) => path.some(({ id }) => passed.has(id)));
    if (isSeen || readsOpen || readsJournal || this.#runner.generator.lacksCarrier) this.#keepReminders();
    if (readsJournal || this.#needsTimes()) this.keepTimes();
    return (
      this.#isRefuted || this.#reminders.some((path) => !this.#walked.has(path[0]!) && this.#isWalked(path))
    );
  }

  /** Has to be shown every state that the search reaches. */
  ignoredAt(arrival: Arrival): Ignored {
    const { state, row } = arrival.run;
    if (row.status !== 'waiting' && this.#reminders.length > 0) {
      const lacksEnd = row.status === 'ended' && !state.main!.hasMainEnd;
      if (lacksEnd || !this.#invariants.holdWhileWaiting(arrival)) this.#keepReminders();
    }
    const open = this.#walked.size > 0 && row.status === 'waiting' ? [...state.requests.values()] : [];
    const idle = new Set(open.filter((request) => this.#isIdle(request, state)));
    const hasElse = open.some(
      (request) =>
        !idle.has(request) &&
        (state.timed.has(request) || resolverOf(this.#deployment, request) === 'outside'),
    );
    if (!hasElse) idle.clear();
    return { requests: idle, times: this.#ignoresTimes, sideEnd: hasElse };
  }

  /** Whether the times that were ignored decide which timer fires next. If so, the state is kept for `confirm`. */
  noteRace(from: SavedPosition, { timed }: State, ignored: Ignored): boolean {
    const timers = ignored.times ? [...timed].filter((request) => !ignored.requests.has(request)) : [];
    if (timers.length < 2) return false;
    if (timers.some(({ retryAt }) => retryAt !== undefined)) this.keepTimes();
    this.#races.push({ from, timers: timers.map(({ id }) => id) });
    return true;
  }

  get hasRaces(): boolean {
    return this.#races.length > 0;
  }

  /** Fires each timer of each race first. These paths may be impossible, so they leave no trace in the report. */
  async confirm(isKnown: (arrival: Arrival) => boolean): Promise<void> {
    if (!this.hasRaces) return;
    const trial = this.#runner.withOwnAccounts();
    for (const { from, timers } of this.#races) {
      for (const timer of timers) {
        const arrivals = await trial.arrivals(from, { move: {}, fires: timer });
        if (!arrivals.every((arrival) => arrival !== undefined && isKnown(arrival))) return this.keepTimes();
      }
    }
    if (!this.#runner.hasSeenAllOf(trial)) this.keepTimes();
  }

  keepTimes(): void {
    this.#isRefuted ||= this.#ignoresTimes;
    this.#ignoresTimes = false;
  }

  #keepReminders(): void {
    this.#isRefuted ||= this.#walked.size > 0;
    this.#reminders = [];
  }

  #isWalked(path: readonly (Node | Flow)[]): boolean {
    return path.every((part) => this.#runner.coverageTracker.hasPassed(part));
  }

  #isIdle({ node, purpose, schedule, flowScope }: Request, { main }: State): boolean {
    if (flowScope.instance !== main || !this.#walked.has(node)) return false;
    return (
      purpose === 'task' ||
      (this.#ignoresTimes && schedule !== undefined && timesLeft(schedule) <= mostFirings)
    );
  }
}
